package dev.fanfare.bench.scenarios;

import dev.fanfare.bench.contenders.FanfareResults;
import dev.fanfare.bench.input.WorkloadSpec;
import dev.fanfare.bench.report.BenchmarkMetric;
import dev.fanfare.bench.rig.BenchmarkAssertions;
import dev.fanfare.events.UserErase;
import java.util.stream.IntStream;

/** Measures {@code fanfare compact} on a log of clicks with erased users, against its drain. */
final class CompactionBenchmark {
  static final String NAME = "compact";
  static final String DRAIN = "drain before the compaction";
  static final String LOG_BEFORE = "log before the compaction";
  static final String LOG_AFTER = "compacted log";

  private static final int CLICK_COUNT = 3_000_000;
  private static final int MAX_ERASED_USERS = 100_000;
  private static final int CLICKS_PER_ERASED_USER = 30;
  private static final int ERASURES_PER_REQUEST = 1000;

  private CompactionBenchmark() {}

  static void measureCompaction(ScenarioRun run) {
    WorkloadSpec workload = run.workloads().createClicks(CLICK_COUNT);
    run.runTrials(
        workload,
        trial -> {
          trial.applyBacklog(workload.warmUpCount());
          trial.producer.appendHiddenBacklog(workload.timedCount());
          trial.recordValue(
              DRAIN, BenchmarkMetric.RATE, workload.timedCount() / trial.drainHiddenBacklog());
          int erasureCount =
              Math.min(MAX_ERASED_USERS, workload.timedCount() / CLICKS_PER_ERASED_USER);
          for (int from = 0; from < erasureCount; from += ERASURES_PER_REQUEST) {
            trial
                .contender
                .getApi()
                .sendEvents(
                    IntStream.range(from, Math.min(erasureCount, from + ERASURES_PER_REQUEST))
                        .mapToObj(index -> new UserErase("erased-" + index).event())
                        .toList());
          }
          recordLogBytes(run, trial, LOG_BEFORE, ".clicks");
          double seconds = trial.getFanfare().measureCompactSeconds();
          trial.recordValue(
              NAME, BenchmarkMetric.RATE, (trial.producer.getSentCount() + erasureCount) / seconds);
          recordLogBytes(run, trial, LOG_AFTER, ".compacted.");
          long pendingCount =
              trial
                  .contender
                  .getApi()
                  .getJson("/v1/status")
                  .requiredAt("/erasures/pending")
                  .asLong();
          BenchmarkAssertions.checkEqual("pending erasures", 0, pendingCount);
          // The totals differ, because a compaction removes duplicates.
          FanfareResults.verifyValues(trial.contender.getApi(), trial.input);
        });
  }

  /**
   * Records the stored bytes per click of the namespace's topics that start with {@code prefix}.
   */
  private static void recordLogBytes(
      ScenarioRun run, ContenderTrial trial, String operation, String prefix) {
    double bytes = run.environment().readProducedBytes(trial.namespace + prefix);
    trial.recordValue(operation, BenchmarkMetric.BYTES, bytes / trial.producer.getSentCount());
  }
}
