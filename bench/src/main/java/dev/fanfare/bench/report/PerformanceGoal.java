package dev.fanfare.bench.report;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A bound on one of Fanfare's figures: a minimum for a rate, and otherwise a maximum.
 *
 * @param reference if not null, the bound is on the ratio to this subject's figure
 */
public record PerformanceGoal(
    MeasurementSubject subject,
    BenchmarkMetric metric,
    double bound,
    @Nullable MeasurementSubject reference) {
  /** The name of the contender that goals apply to by default. */
  public static final String FANFARE = "fanfare";

  public static PerformanceGoal of(String operation, BenchmarkMetric metric, double bound) {
    return new PerformanceGoal(new MeasurementSubject(operation, FANFARE), metric, bound, null);
  }

  /** Returns a goal for the ratio to {@code contender} in the same operation. */
  public PerformanceGoal relativeToContender(String contender) {
    return new PerformanceGoal(
        subject, metric, bound, new MeasurementSubject(subject.operation(), contender));
  }

  /** Returns a goal for the ratio to Fanfare in another {@code operation}. */
  public PerformanceGoal relativeToOperation(String operation) {
    return new PerformanceGoal(subject, metric, bound, new MeasurementSubject(operation, FANFARE));
  }

  /** Returns this goal for {@code contender}, a variant of Fanfare. */
  public PerformanceGoal withContender(String contender) {
    return new PerformanceGoal(
        new MeasurementSubject(subject.operation(), contender), metric, bound, reference);
  }

  /** Returns the cells of the goal's row; empty if a figure that it needs was not measured. */
  Optional<List<String>> formatRow(BenchmarkResults results) {
    Optional<Double> divisor =
        reference == null
            ? Optional.of(1.0)
            : results.findSeries(reference, metric).map(MeasurementSeries::computeAggregate);
    return results
        .findSeries(subject, metric)
        .flatMap(series -> divisor.map(value -> formatCells(series.computeAggregate() / value)));
  }

  private List<String> formatCells(double measured) {
    boolean isMinimum = metric == BenchmarkMetric.RATE;
    String suffix = reference == null ? "" : "x";
    return List.of(
        subject.operation()
            + (subject.contender().equals(FANFARE) ? "" : ", " + subject.contender()),
        metric.heading,
        reference == null
            ? ""
            : reference.operation().equals(subject.operation())
                ? reference.contender()
                : reference.operation(),
        (isMinimum ? "≥ " : "≤ ") + BenchmarkMetric.formatValue(bound) + suffix,
        BenchmarkMetric.formatValue(measured) + suffix,
        (isMinimum ? measured >= bound : measured <= bound) ? "met" : "**missed**");
  }

  /**
   * Creates the goal that {@code operation} costs at most {@code factor} times {@code reference}.
   */
  public static PerformanceGoal ofMaxCost(String operation, double factor, String reference) {
    return of(operation, BenchmarkMetric.RATE, 1 / factor).relativeToOperation(reference);
  }
}
