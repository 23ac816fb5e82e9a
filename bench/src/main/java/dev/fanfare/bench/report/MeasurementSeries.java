package dev.fanfare.bench.report;

import java.util.Collections;
import java.util.List;

/** One metric of one subject, with a value from each run. */
public record MeasurementSeries(
    MeasurementSubject subject, BenchmarkMetric metric, List<Double> values, String machine) {
  public static double computeMedian(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
  }

  /** Returns the median of the runs, or their maximum for the longest call. */
  double computeAggregate() {
    return metric == BenchmarkMetric.MAX_CALL_MILLIS
        ? Collections.max(values)
        : computeMedian(values);
  }

  String formatCell() {
    String aggregate = BenchmarkMetric.formatValue(computeAggregate());
    return values.size() > 1 && metric.isPrimary
        ? "%s (%s–%s)"
            .formatted(
                aggregate,
                BenchmarkMetric.formatValue(Collections.min(values)),
                BenchmarkMetric.formatValue(Collections.max(values)))
        : aggregate;
  }
}
