package dev.fanfare.bench.scenarios;

import dev.fanfare.bench.contenders.ContenderSpec;
import dev.fanfare.bench.input.GeneratedInput;
import dev.fanfare.bench.input.WorkloadSpec;
import dev.fanfare.bench.input.Workloads;
import dev.fanfare.bench.report.BenchmarkMetric;
import dev.fanfare.bench.report.BenchmarkResults;
import dev.fanfare.bench.report.MeasurementSubject;
import dev.fanfare.bench.rig.BenchmarkEnvironment;
import java.util.List;
import java.util.function.Consumer;

/**
 * One execution of a scenario.
 *
 * @param contenders those of the scenario's contenders that {@code --only} selects
 */
public record ScenarioRun(
    BenchmarkEnvironment environment,
    String name,
    List<ContenderSpec> contenders,
    Workloads workloads,
    int runCount,
    BenchmarkResults results) {

  /** Starts each contender on {@code workload} in turn, and passes it to {@code measurement}. */
  void runTrials(WorkloadSpec workload, Consumer<ContenderTrial> measurement) {
    if (!contenders.isEmpty()) {
      GeneratedInput input = new GeneratedInput(workload);
      contenders.forEach(contender -> runTrial(contender, input, measurement));
    }
  }

  /** Starts {@code contender}, applies the setup, runs {@code measurement}, and cleans up. */
  void runTrial(
      ContenderSpec contender, GeneratedInput input, Consumer<ContenderTrial> measurement) {
    ContenderTrial trial = new ContenderTrial(this, contender, input);
    trial.applyBacklog(input.getWorkload().setupCount());
    measurement.accept(trial);
    environment.cleanUp();
  }

  void recordValue(String operation, String contender, BenchmarkMetric metric, double value) {
    results.addValue(new MeasurementSubject(operation, contender), metric, value);
    if (metric.isPrimary) {
      System.err.printf(
          "  %s, %s: %s %s%n",
          operation, contender, BenchmarkMetric.formatValue(value), metric.heading);
    }
  }
}
