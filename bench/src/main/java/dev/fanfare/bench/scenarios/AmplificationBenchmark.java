package dev.fanfare.bench.scenarios;

import static dev.fanfare.bench.rig.BenchmarkAssertions.checkBetween;
import static dev.fanfare.bench.rig.BenchmarkAssertions.checkEqual;

import dev.fanfare.bench.contenders.FanfareResults;
import dev.fanfare.bench.input.Workloads;
import dev.fanfare.bench.report.BenchmarkMetric;
import dev.fanfare.bench.report.MeasurementSeries;
import dev.fanfare.bench.rig.BenchmarkStopwatch;
import dev.fanfare.bench.rig.RedisInstance;
import dev.fanfare.bench.rig.WrkLoad;
import dev.fanfare.testkit.http.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Measures operations whose cost could grow with the size of the data that they touch. */
final class AmplificationBenchmark {
  static final String RELAY_PER_FOLLOW = "a follow, in the relay";
  static final String PAGE_BEFORE = "a page before the unfollow";
  static final String LATER_PAGE = "a later page after the unfollow";
  static final String WRITE_ALONE = "wait=true alone";
  static final String WRITE_DURING_LOOKUPS = "wait=true during rank lookups";

  private static final int PAGE_SAMPLE_COUNT = 15;
  private static final int LOOKUP_CONNECTION_COUNT = 16;

  /** Events with enough keys to make every shard commit, which invalidates cached responses. */
  private static final String[] EVENTS_FOR_EVERY_SHARD =
      IntStream.range(0, 64)
          .mapToObj("{\"type\":\"count\",\"counter\":\"c%d\"}"::formatted)
          .toArray(String[]::new);

  private AmplificationBenchmark() {}

  /** Measures the bytes that a follow of an author with 1,000 posts writes and leaves behind. */
  static void measureFollows(ScenarioRun run) {
    int followCount = Math.max(50, run.workloads().scaleSize(300));
    run.runTrials(
        run.workloads().createFollowsAndUnfollows(followCount),
        trial -> {
          RedisInstance redis = trial.getFanfare().getRedis();
          String relayPrefix = trial.namespace + ".relay.";
          long initialRedisBytes = redis.readSizeBytes();
          long initialRelayBytes = run.environment().readProducedBytes(relayPrefix);
          trial.recordUsage(
              RELAY_PER_FOLLOW,
              () -> {
                // One at a time, since the relay would compress a batch of equal post lists.
                for (int index = 0; index < followCount; index++) {
                  trial.producer.sendNext();
                  trial.awaitApplied();
                }
                return followCount;
              });
          long relayBytes = run.environment().readProducedBytes(relayPrefix) - initialRelayBytes;
          // A follow changes two shards, so 0 means that the metric's name is wrong.
          checkBetween("the bytes produced to " + relayPrefix + "*", 1, Long.MAX_VALUE, relayBytes);
          trial.recordValue(
              RELAY_PER_FOLLOW, BenchmarkMetric.BYTES, (double) relayBytes / followCount);
          trial.recordValue(
              "a follow, in Redis",
              BenchmarkMetric.BYTES,
              (double) (redis.readSizeBytes() - initialRedisBytes) / followCount);
          checkEqual(
              "the size of a follower's inbox",
              1000,
              trial
                  .contender
                  .getApi()
                  .getJson("/v1/users/u100/inbox?limit=1000")
                  .path("items")
                  .size());
          trial.applyBacklog(followCount);
          trial.recordValue(
              "a follow and its unfollow, in Redis",
              BenchmarkMetric.BYTES,
              (double) (redis.readSizeBytes() - initialRedisBytes) / followCount);
          trial.verifyResults();
        });
  }

  /** Measures timeline pages before and after an unfollow that empties the user's inbox. */
  static void measureUnfollow(ScenarioRun run) {
    run.runTrials(
        run.workloads().createDrainedInbox(),
        trial -> {
          trial.applyBacklog(trial.input.getWorkload().warmUpCount());
          measurePages(trial, PAGE_BEFORE, PAGE_SAMPLE_COUNT);
          trial.applyBacklog(1);
          measurePages(trial, "the first page after the unfollow", 1);
          measurePages(trial, LATER_PAGE, PAGE_SAMPLE_COUNT);
          FanfareResults.verifyValues(trial.contender.getApi(), trial.input);
        });
  }

  /** Records medians, because the command count also includes the processor's periodic calls. */
  private static void measurePages(ContenderTrial trial, String operation, int pageCount) {
    RedisInstance redis = trial.getFanfare().getRedis();
    ApiClient api = trial.contender.getApi();
    List<Double> commandCounts = new ArrayList<>();
    List<Double> durationsMillis = new ArrayList<>();
    trial.recordUsage(
        operation,
        () -> {
          for (int index = 0; index < pageCount; index++) {
            api.sendEvents(EVENTS_FOR_EVERY_SHARD);
            long initialCount = redis.readCommandCount();
            durationsMillis.add(
                BenchmarkStopwatch.measureMillis(
                    () ->
                        checkEqual(
                            "the size of " + operation,
                            25,
                            api.getJson("/v1/users/u0/timeline").path("items").size())));
            // The first INFO is one of the counted commands.
            commandCounts.add(redis.readCommandCount() - initialCount - 1.0);
          }
          return pageCount;
        });
    trial.recordValue(
        operation, BenchmarkMetric.REDIS_COMMANDS, MeasurementSeries.computeMedian(commandCounts));
    trial.recordValue(
        operation, BenchmarkMetric.MILLIS, MeasurementSeries.computeMedian(durationsMillis));
  }

  /** Measures {@code wait=true} on a board, without and with lookups of its lowest topics. */
  static void measureRankLookups(ScenarioRun run) {
    int topicCount = run.workloads().scaleSize(Workloads.KEY_COUNT);
    List<String> paths =
        IntStream.range(topicCount * 9 / 10, topicCount)
            .mapToObj(topic -> "/v1/boards/topics/topics/t" + topic + "?days=3")
            .toList();
    WrkLoad lookups = new WrkLoad("GET", paths, "", LOOKUP_CONNECTION_COUNT);
    int seconds = run.workloads().scaleSize(5);
    run.runTrials(
        run.workloads().createThreeDayBoard(),
        trial -> {
          ApiClient api = trial.contender.getApi();
          trial.verifyResults();
          var unusedWarmUp = lookups.start(run.environment(), api, seconds).get();
          measureWriteMillis(api, 2 * seconds);
          for (int runIndex = 0; runIndex < run.runCount(); runIndex++) {
            trial.recordValue(
                WRITE_ALONE, BenchmarkMetric.MILLIS, measureWriteMillis(api, seconds));
            trial.recordUsage(
                "a rank lookup",
                () -> {
                  Supplier<WrkLoad.WrkResult> load = lookups.start(run.environment(), api, seconds);
                  trial.recordValue(
                      WRITE_DURING_LOOKUPS,
                      BenchmarkMetric.MILLIS,
                      measureWriteMillis(api, seconds));
                  WrkLoad.WrkResult result = load.get();
                  trial.recordValue(
                      "a rank lookup", BenchmarkMetric.RATE, result.requests() / result.seconds());
                  return result.requests();
                });
            // Lookups that wrk abandoned must end before the next measurement.
            api.getJson(paths.get(0));
          }
        });
  }

  /** Sends one click at a time for {@code seconds}, and returns the median duration. */
  private static double measureWriteMillis(ApiClient api, int seconds) {
    List<Double> durationsMillis = new ArrayList<>();
    for (BenchmarkStopwatch stopwatch = new BenchmarkStopwatch();
        stopwatch.getElapsedSeconds() < seconds; ) {
      String click =
          "{\"type\":\"click\",\"topic\":\"t%d\"}".formatted(durationsMillis.size() % 100);
      durationsMillis.add(BenchmarkStopwatch.measureMillis(() -> api.sendEvents(click)));
    }
    return MeasurementSeries.computeMedian(durationsMillis);
  }
}
