package dev.fanfare.bench.scenarios;

import dev.fanfare.bench.contenders.ContenderSpec;
import dev.fanfare.bench.input.GeneratedInput;
import dev.fanfare.bench.input.WorkloadSpec;
import dev.fanfare.bench.input.Workloads;
import dev.fanfare.bench.report.BenchmarkMetric;
import dev.fanfare.bench.rig.RedisInstance;
import dev.fanfare.events.TextFormat;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Measures the rate at which each contender applies a backlog. Runs alternate between contenders,
 * and each has a new JVM, namespace and store.
 *
 * @param unitsPerEvent the number of units, such as deliveries, that one event adds to the rate
 * @param includesRebuild whether the scenario's own figure is that of a subsequent rebuild
 */
record DrainBenchmark(
    Function<Workloads, WorkloadSpec> workloadFactory, int unitsPerEvent, boolean includesRebuild)
    implements BenchmarkScenario.ScenarioProcedure {
  static final String DRAIN_BEFORE_REBUILD = "drain before the rebuild";

  /** Several rounds let the JIT compiler see the start and the end of a backlog more than once. */
  private static final int WARM_UP_ROUND_COUNT = 3;

  static DrainBenchmark of(Function<Workloads, WorkloadSpec> workloadFactory) {
    return new DrainBenchmark(workloadFactory, 1, false);
  }

  DrainBenchmark withUnitsPerEvent(int newUnitsPerEvent) {
    return new DrainBenchmark(workloadFactory, newUnitsPerEvent, includesRebuild);
  }

  DrainBenchmark withRebuild() {
    return new DrainBenchmark(workloadFactory, unitsPerEvent, true);
  }

  @Override
  public void measure(ScenarioRun run) {
    measureOperation(run, run.name());
  }

  /** Drains the same posts in each format, and reports each as an operation. */
  static void measureTextFormats(ScenarioRun run) {
    for (TextFormat format : TextFormat.values()) {
      of(workloads -> workloads.createFormattedPosts(format))
          .measureOperation(run, formatOperationName(format));
    }
  }

  static String formatOperationName(TextFormat format) {
    return format + " posts";
  }

  private void measureOperation(ScenarioRun run, String operation) {
    WorkloadSpec workload = workloadFactory.apply(run.workloads());
    Map<Double, GeneratedInput> inputsByFraction = new HashMap<>();
    for (int runIndex = 0; runIndex < run.runCount(); runIndex++) {
      for (ContenderSpec contender : run.contenders()) {
        if (runIndex == 0 || contender.isRepeated()) {
          GeneratedInput input =
              inputsByFraction.computeIfAbsent(
                  contender.inputFraction(),
                  fraction -> new GeneratedInput(workload.withFraction(fraction)));
          run.runTrial(
              contender,
              input,
              trial -> {
                measureDrain(trial, includesRebuild ? DRAIN_BEFORE_REBUILD : operation);
                if (includesRebuild) {
                  measureRebuild(trial, operation);
                }
              });
        }
      }
    }
  }

  private void measureDrain(ContenderTrial trial, String operation) {
    WorkloadSpec workload = trial.input.getWorkload();
    for (int round = 0; round < WARM_UP_ROUND_COUNT; round++) {
      trial.applyBacklog((workload.warmUpCount() + round) / WARM_UP_ROUND_COUNT);
    }
    trial.producer.appendHiddenBacklog(workload.timedCount());
    // The broker shares this JVM, and must not pause for the producer's garbage while timed.
    System.gc();
    long unitCount = (long) workload.timedCount() * unitsPerEvent;
    trial.recordUsage(
        operation,
        () -> {
          trial.recordValue(
              operation, BenchmarkMetric.RATE, unitCount / trial.drainHiddenBacklog());
          return unitCount;
        });
    trial
        .contender
        .getStore()
        .ifPresent(
            store ->
                trial.recordValue(
                    operation, BenchmarkMetric.STORE_MEGABYTES, store.readSizeBytes() / 1e6));
    trial.verifyResults();
  }

  private static void measureRebuild(ContenderTrial trial, String operation) {
    RedisInstance redis = trial.getFanfare().getRedis();
    redis.pollMaxCallMillis();
    double seconds = trial.getFanfare().measureRebuildSeconds();
    trial.recordValue(operation, BenchmarkMetric.RATE, trial.producer.getSentCount() / seconds);
    trial.recordValue(
        operation, BenchmarkMetric.MAX_CALL_MILLIS, redis.pollMaxCallMillis().orElseThrow());
    trial.awaitApplied();
    trial.verifyResults();
  }
}
