package dev.fanfare.bench.scenarios;

import dev.fanfare.bench.contenders.ContenderSpec;
import dev.fanfare.bench.report.BenchmarkMetric;
import dev.fanfare.bench.report.PerformanceGoal;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** A name on the command line, with its procedure, its contenders and Fanfare's goals. */
public record BenchmarkScenario(
    String name,
    ScenarioProcedure procedure,
    List<ContenderSpec> contenders,
    List<PerformanceGoal> goals) {
  /** Measures the contenders of a run, and records the figures in it. */
  public interface ScenarioProcedure {
    void measure(ScenarioRun run) throws IOException;
  }

  static BenchmarkScenario of(
      String name, ScenarioProcedure procedure, ContenderSpec... contenders) {
    return new BenchmarkScenario(name, procedure, List.of(contenders), List.of());
  }

  /** Adds a goal for the ratio to {@code contender}, in the operation that has this name. */
  BenchmarkScenario withGoal(BenchmarkMetric metric, double ratio, ContenderSpec contender) {
    return withGoal(PerformanceGoal.of(name, metric, ratio).relativeToContender(contender.name()));
  }

  BenchmarkScenario withGoal(PerformanceGoal goal) {
    return new BenchmarkScenario(
        name, procedure, contenders, Stream.concat(goals.stream(), Stream.of(goal)).toList());
  }
}
