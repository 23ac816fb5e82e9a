package dev.fanfare.bench.scenarios;

import dev.fanfare.bench.contenders.Contender;
import dev.fanfare.bench.contenders.ContenderSpec;
import dev.fanfare.bench.contenders.FanfareContender;
import dev.fanfare.bench.input.GeneratedInput;
import dev.fanfare.bench.report.BenchmarkMetric;
import dev.fanfare.bench.rig.BenchmarkEnvironment;
import dev.fanfare.bench.rig.BenchmarkStopwatch;
import dev.fanfare.bench.rig.InputProducer;
import dev.fanfare.bench.rig.StoreInstance;
import java.util.Optional;
import java.util.function.LongSupplier;

/** One running contender, with a new namespace and store, and the producer of its input. */
final class ContenderTrial {
  final String namespace;
  final Contender contender;
  final InputProducer producer;
  final GeneratedInput input;

  private final ScenarioRun run;
  private final String contenderName;

  ContenderTrial(ScenarioRun run, ContenderSpec spec, GeneratedInput input) {
    this.run = run;
    this.input = input;
    contenderName = spec.name();
    namespace = run.environment().createUniqueName("bench");
    contender = spec.factory().start(run.environment(), namespace, input);
    producer = new InputProducer(run.environment(), namespace, input);
  }

  /** Returns the contender of a scenario that only Fanfare runs. */
  FanfareContender getFanfare() {
    return (FanfareContender) contender;
  }

  /**
   * Appends the next {@code recordCount} records, and has the contender apply them as a backlog.
   */
  void applyBacklog(int recordCount) {
    if (recordCount > 0) {
      producer.appendHiddenBacklog(recordCount);
      drainHiddenBacklog();
    }
  }

  /** Releases the hidden backlog, and returns the seconds until all of it is readable. */
  double drainHiddenBacklog() {
    producer.releaseBacklog();
    BenchmarkStopwatch stopwatch = new BenchmarkStopwatch();
    // Until the abort markers are written, a sync could return without the backlog.
    BenchmarkStopwatch.waitUntil("the backlog to be visible", 2, producer::isBacklogVisible);
    awaitApplied();
    return stopwatch.getElapsedSeconds();
  }

  void awaitApplied() {
    contender.awaitApplied(producer.flush());
  }

  void verifyResults() {
    contender.verifyResults(input);
  }

  void recordValue(String operation, BenchmarkMetric metric, double value) {
    run.recordValue(operation, contenderName, metric, value);
  }

  /**
   * Runs {@code action}, which returns the number of events or requests that it covered. Records
   * the CPU time for each of them and the longest Redis call, and profiles it under --profile.
   */
  void recordUsage(String operation, LongSupplier action) {
    Optional<StoreInstance> store = contender.getStore();
    Runnable stopProfile = contender.startProfile(operation);
    store.ifPresent(StoreInstance::pollMaxCallMillis);
    double initialJvmSeconds = BenchmarkEnvironment.readCpuSeconds(contender.getProcess());
    double initialStoreSeconds = readStoreCpuSeconds();
    double microsPerUnit = 1e6 / Math.max(1, action.getAsLong());
    recordValue(
        operation,
        BenchmarkMetric.JVM_CPU_MICROS,
        (BenchmarkEnvironment.readCpuSeconds(contender.getProcess()) - initialJvmSeconds)
            * microsPerUnit);
    if (store.isPresent()) {
      recordValue(
          operation,
          BenchmarkMetric.STORE_CPU_MICROS,
          (readStoreCpuSeconds() - initialStoreSeconds) * microsPerUnit);
      store
          .get()
          .pollMaxCallMillis()
          .ifPresent(millis -> recordValue(operation, BenchmarkMetric.MAX_CALL_MILLIS, millis));
    }
    stopProfile.run();
  }

  private double readStoreCpuSeconds() {
    return contender
        .getStore()
        .map(store -> BenchmarkEnvironment.readCpuSeconds(store.getProcess()))
        .orElse(0.0);
  }
}
