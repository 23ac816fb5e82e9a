package dev.fanfare.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Formats goals and figures as Markdown. */
public final class MarkdownTables {
  private static final String END_MARKER = "<!-- to here -->";
  private static final double MAX_REDIS_CALL_MILLIS = 100;

  private MarkdownTables() {}

  /** Returns a table of {@code goals} and of the longest Redis call, and a table of all figures. */
  public static String formatReport(BenchmarkResults results, List<PerformanceGoal> goals) {
    List<List<String>> goalRows = new ArrayList<>();
    goalRows.add(List.of("operation", "figure", "against", "goal", "Fanfare", ""));
    Stream.concat(goals.stream(), createMaxCallGoal(results).stream())
        .forEach(goal -> goal.formatRow(results).ifPresent(goalRows::add));

    List<BenchmarkMetric> metrics =
        Arrays.stream(BenchmarkMetric.values())
            .filter(metric -> results.streamSeries(metric).findAny().isPresent())
            .toList();
    List<List<String>> figureRows = new ArrayList<>();
    figureRows.add(
        Stream.concat(
                Stream.of("operation", "contender", "runs"),
                metrics.stream().map(metric -> metric.heading))
            .toList());
    results
        .listSubjects()
        .forEach(subject -> figureRows.add(formatFigureRow(results, subject, metrics)));
    return "Measured on %s.\n\n%s\n%s"
        .formatted(
            String.join("; ", results.listMachines()),
            formatTable(goalRows),
            formatTable(figureRows));
  }

  /** Returns the goal for whichever of Fanfare's operations had the longest call. */
  private static Optional<PerformanceGoal> createMaxCallGoal(BenchmarkResults results) {
    return results
        .streamSeries(BenchmarkMetric.MAX_CALL_MILLIS)
        .filter(series -> series.subject().contender().startsWith(PerformanceGoal.FANFARE))
        .max(Comparator.comparingDouble(MeasurementSeries::computeAggregate))
        .map(
            series ->
                new PerformanceGoal(
                    series.subject(), series.metric(), MAX_REDIS_CALL_MILLIS, null));
  }

  private static List<String> formatFigureRow(
      BenchmarkResults results, MeasurementSubject subject, List<BenchmarkMetric> metrics) {
    List<Optional<MeasurementSeries>> cells =
        metrics.stream().map(metric -> results.findSeries(subject, metric)).toList();
    int runCount =
        cells.stream().flatMap(Optional::stream).findFirst().orElseThrow().values().size();
    List<String> row =
        new ArrayList<>(
            List.of(subject.operation(), subject.contender(), Integer.toString(runCount)));
    cells.forEach(cell -> row.add(cell.map(MeasurementSeries::formatCell).orElse("")));
    return row;
  }

  private static String formatTable(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    Arrays.setAll(
        widths,
        column -> rows.stream().mapToInt(row -> row.get(column).length()).reduce(3, Math::max));
    List<List<String>> rowsWithDelimiter = new ArrayList<>(rows);
    rowsWithDelimiter.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    StringBuilder text = new StringBuilder();
    for (List<String> row : rowsWithDelimiter) {
      for (int column = 0; column < widths.length; column++) {
        text.append("| ")
            .append(row.get(column))
            .append(" ".repeat(widths[column] - row.get(column).length() + 1));
      }
      text.append("|\n");
    }
    return text.toString();
  }

  /** Replaces the text between the markers of {@code group} in {@code page} with {@code tables}. */
  public static void replaceInPage(Path page, String group, String tables) throws IOException {
    String startMarker = "<!-- scripts/bench " + group + " writes from here -->";
    String text = Files.readString(page);
    int startIndex = text.indexOf(startMarker);
    int endIndex = text.indexOf(END_MARKER, startIndex);
    if (startIndex < 0 || endIndex < 0) {
      throw new IOException(page + " must contain the lines " + startMarker + " and " + END_MARKER);
    }
    Files.writeString(
        page,
        text.substring(0, startIndex)
            + startMarker
            + "\n\n"
            + tables
            + "\n"
            + text.substring(endIndex));
  }
}
