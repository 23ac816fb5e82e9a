package dev.fanfare.bench.report;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws the rates of some operations as SVG bars. Each operation has its own scale, from zero. */
public final class BarChart {
  private static final int WIDTH = 760;
  private static final int BAR_START_X = 190;
  private static final int MAX_BAR_WIDTH = 480;
  private static final int ROW_HEIGHT = 22;
  private static final Map<String, String> LABELS_BY_CONTENDER =
      Map.of(
          PerformanceGoal.FANFARE,
          "Fanfare",
          "batch-lua",
          "batched Lua",
          "flink",
          "Flink",
          "postgres",
          "PostgreSQL",
          "lua",
          "per-event Lua",
          "streams",
          "Kafka Streams",
          "parse",
          "upper bound: parse only");

  /** An operation, and the heading above its bars. */
  public record ChartPanel(String operation, String heading) {}

  private BarChart() {}

  public static String renderSvg(BenchmarkResults results, List<ChartPanel> panels) {
    StringBuilder body = new StringBuilder();
    int y = 0;
    for (ChartPanel panel : panels) {
      List<MeasurementSeries> rates =
          results
              .streamSeries(BenchmarkMetric.RATE)
              .filter(series -> series.subject().operation().equals(panel.operation()))
              .sorted(Comparator.comparingDouble(MeasurementSeries::computeAggregate).reversed())
              .toList();
      if (!rates.isEmpty()) {
        y += ROW_HEIGHT + 10;
        body.append(
            "<text x='16' y='" + y + "' font-weight='bold'>" + panel.heading() + "</text>\n");
      }
      for (MeasurementSeries rate : rates) {
        y += ROW_HEIGHT;
        body.append(
            renderBar(
                rate,
                Math.round(
                    MAX_BAR_WIDTH * rate.computeAggregate() / rates.get(0).computeAggregate()),
                y));
      }
    }
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' \
        font-family='sans-serif' font-size='13' fill='#222' role='img'>
        <title>Fanfare beside its alternatives</title>
        <rect width='100%%' height='100%%' fill='#fff'/>
        %3$s</svg>
        """,
        WIDTH,
        y + ROW_HEIGHT,
        body);
  }

  private static String renderBar(MeasurementSeries rate, long barWidth, int y) {
    String contender = rate.subject().contender();
    String color =
        contender.equals(PerformanceGoal.FANFARE)
            ? "#d9480f"
            : contender.equals("parse") ? "#dee2e6" : "#868e96";
    return String.format(
        Locale.ROOT,
        """
        <text x='%d' y='%d' text-anchor='end'>%s</text>
        <rect x='%d' y='%d' width='%d' height='16' fill='%s'/>
        <text x='%d' y='%d'>%s</text>
        """,
        BAR_START_X - 8,
        y,
        LABELS_BY_CONTENDER.getOrDefault(contender, contender),
        BAR_START_X,
        y - 13,
        Math.max(1, barWidth),
        color,
        BAR_START_X + barWidth + 6,
        y,
        BenchmarkMetric.formatValue(rate.computeAggregate()));
  }
}
