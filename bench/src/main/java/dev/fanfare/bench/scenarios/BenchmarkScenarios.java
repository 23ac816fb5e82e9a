package dev.fanfare.bench.scenarios;

import static dev.fanfare.bench.contenders.ContenderSpec.BARE;
import static dev.fanfare.bench.contenders.ContenderSpec.BATCH_LUA;
import static dev.fanfare.bench.contenders.ContenderSpec.FANFARE;
import static dev.fanfare.bench.contenders.ContenderSpec.FLINK;
import static dev.fanfare.bench.contenders.ContenderSpec.LUA;
import static dev.fanfare.bench.contenders.ContenderSpec.PARSE;
import static dev.fanfare.bench.contenders.ContenderSpec.POSTGRES;
import static dev.fanfare.bench.contenders.ContenderSpec.STREAMS;
import static dev.fanfare.bench.report.BenchmarkMetric.BYTES;
import static dev.fanfare.bench.report.BenchmarkMetric.CORE_PERCENT;
import static dev.fanfare.bench.report.BenchmarkMetric.MILLIS;
import static dev.fanfare.bench.report.BenchmarkMetric.P99_MILLIS;
import static dev.fanfare.bench.report.BenchmarkMetric.RATE;
import static dev.fanfare.bench.report.BenchmarkMetric.REDIS_COMMANDS;
import static dev.fanfare.bench.report.BenchmarkMetric.STORE_MEGABYTES;

import dev.fanfare.bench.contenders.ContenderSpec;
import dev.fanfare.bench.input.Workloads;
import dev.fanfare.bench.report.BarChart.ChartPanel;
import dev.fanfare.bench.report.PerformanceGoal;
import dev.fanfare.events.TextFormat;
import java.util.List;
import java.util.stream.Stream;

/** Every scenario, with its goals. docs/benchmarks.md describes them. */
public final class BenchmarkScenarios {
  public static final String HEADLINE_GROUP = "headline";
  public static final String WIDE_GROUP = "wide";

  public static final List<ChartPanel> CHART_PANELS =
      List.of(
          new ChartPanel("clicks", "Clicks per second"),
          new ChartPanel("votes", "Votes per second"),
          new ChartPanel("mix", "Events of all types per second"),
          new ChartPanel("carts", "Cart events per second"),
          new ChartPanel("fan-out", "Timeline deliveries per second"));

  private static final DrainBenchmark CLICKS =
      DrainBenchmark.of(workloads -> workloads.createClicks(3_000_000));
  private static final DrainBenchmark VOTES =
      DrainBenchmark.of(workloads -> workloads.createVotes(3_000_000));
  private static final ContenderSpec MANY_SHARDS =
      ContenderSpec.ofFanfare("fanfare-64-shards", "1g", "--shards=64");
  private static final ContenderSpec SMALL_HEAP = ContenderSpec.ofFanfare(FANFARE.name(), "192m");

  private static final List<BenchmarkScenario> HEADLINE =
      List.of(
          BenchmarkScenario.of(
                  "clicks",
                  CLICKS,
                  FANFARE,
                  BATCH_LUA,
                  FLINK,
                  POSTGRES.withSingleRun(),
                  LUA,
                  STREAMS,
                  PARSE)
              .withGoal(RATE, 2, BATCH_LUA)
              .withGoal(RATE, 1.1, FLINK),
          BenchmarkScenario.of("votes", VOTES, FANFARE, BATCH_LUA, FLINK, POSTGRES, LUA, STREAMS)
              .withGoal(RATE, 2.5, BATCH_LUA)
              .withGoal(RATE, 4, POSTGRES)
              .withGoal(RATE, 1, FLINK)
              .withGoal(STORE_MEGABYTES, 0.5, BATCH_LUA),
          BenchmarkScenario.of(
                  "mix", DrainBenchmark.of(Workloads::createMix), FANFARE, BATCH_LUA, LUA)
              .withGoal(RATE, 2, BATCH_LUA),
          BenchmarkScenario.of(
                  "carts", DrainBenchmark.of(Workloads::createCarts), FANFARE, BATCH_LUA)
              .withGoal(RATE, 2, BATCH_LUA),
          BenchmarkScenario.of(
                  "fan-out",
                  DrainBenchmark.of(Workloads::createFanOut)
                      .withUnitsPerEvent(Workloads.FOLLOWERS_PER_AUTHOR),
                  FANFARE,
                  BATCH_LUA)
              .withGoal(RATE, 2, BATCH_LUA));

  private static final List<BenchmarkScenario> WIDE =
      List.of(
          BenchmarkScenario.of("replay", EmbeddedStackBenchmark::measureReplay, FANFARE, LUA)
              .withGoal(RATE, 3, LUA),
          BenchmarkScenario.of(
                  SendingBenchmark.INGEST, SendingBenchmark::measureSending, FANFARE, BARE)
              .withGoal(RATE, 0.6, BARE)
              .withGoal(
                  PerformanceGoal.of(SendingBenchmark.REPLAY, RATE, 0.6)
                      .relativeToContender(BARE.name())),
          BenchmarkScenario.of(
                  CompactionBenchmark.NAME, CompactionBenchmark::measureCompaction, FANFARE)
              .withGoal(
                  PerformanceGoal.of(CompactionBenchmark.NAME, RATE, 0.5)
                      .relativeToOperation(CompactionBenchmark.DRAIN))
              .withGoal(
                  PerformanceGoal.of(CompactionBenchmark.LOG_AFTER, BYTES, 1.0 / 3)
                      .relativeToOperation(CompactionBenchmark.LOG_BEFORE)),
          BenchmarkScenario.of("rebuild", VOTES.withRebuild(), FANFARE)
              .withGoal(
                  PerformanceGoal.of("rebuild", RATE, 0.7)
                      .relativeToOperation(DrainBenchmark.DRAIN_BEFORE_REBUILD)),
          BenchmarkScenario.of(
                  "uniform",
                  DrainBenchmark.of(workloads -> workloads.createUniformVotes(1_000_000, 100_000)),
                  FANFARE,
                  BATCH_LUA)
              .withGoal(RATE, 1.2, BATCH_LUA),
          BenchmarkScenario.of(
                  "big-state",
                  DrainBenchmark.of(workloads -> workloads.createUniformVotes(500_000, 600_000)),
                  SMALL_HEAP,
                  BATCH_LUA)
              .withGoal(RATE, 1.2, BATCH_LUA),
          BenchmarkScenario.of(
                  "million-posts",
                  DrainBenchmark.of(Workloads::createMillionPosts),
                  FANFARE,
                  BATCH_LUA)
              .withGoal(RATE, 1.2, BATCH_LUA)
              .withGoal(STORE_MEGABYTES, 1, BATCH_LUA),
          BenchmarkScenario.of("text-formats", DrainBenchmark::measureTextFormats, FANFARE)
              .withGoal(createMarkupGoal(TextFormat.MARKDOWN))
              .withGoal(createMarkupGoal(TextFormat.HTML)),
          BenchmarkScenario.of("shards", CLICKS, FANFARE, MANY_SHARDS)
              .withGoal(
                  PerformanceGoal.of("shards", RATE, 0.8)
                      .relativeToContender(FANFARE.name())
                      .withContender(MANY_SHARDS.name())),
          BenchmarkScenario.of("reads", HttpBenchmark::measureReads, FANFARE, BARE)
              .withGoal(
                  PerformanceGoal.of(HttpBenchmark.TIMELINE_PAGE, RATE, 2)
                      .relativeToContender(BARE.name()))
              .withGoal(
                  PerformanceGoal.of(HttpBenchmark.RANKING_PAGE, RATE, 2)
                      .relativeToContender(BARE.name())),
          BenchmarkScenario.of("bans", VisibilityBenchmark::measureBans, FANFARE)
              .withGoal(
                  PerformanceGoal.of(VisibilityBenchmark.WITH_BANS, RATE, 0.8)
                      .relativeToOperation(VisibilityBenchmark.WITHOUT_BANS)),
          BenchmarkScenario.of("blocks", VisibilityBenchmark::measureBlocks, FANFARE)
              .withGoal(
                  PerformanceGoal.of(VisibilityBenchmark.WITH_BLOCKS, RATE, 0.5)
                      .relativeToOperation(VisibilityBenchmark.WITHOUT_BLOCKS)),
          BenchmarkScenario.of(
                  "notifications", NotificationBenchmark::measureNotifications, FANFARE)
              .withGoal(
                  PerformanceGoal.ofMaxCost(
                      NotificationBenchmark.AUTHOR_PAGE, 2, NotificationBenchmark.TIMELINE_PAGE))
              .withGoal(
                  PerformanceGoal.ofMaxCost(
                      NotificationBenchmark.CELEBRITY_PAGE,
                      2,
                      NotificationBenchmark.TIMELINE_PAGE)),
          BenchmarkScenario.of("thread", ThreadBenchmark::measureThread, FANFARE)
              .withGoal(
                  PerformanceGoal.ofMaxCost(
                      ThreadBenchmark.THREAD_PAGE, 10, ThreadBenchmark.PLAIN_PAGE)),
          BenchmarkScenario.of(
                  "scores", DrainBenchmark.of(Workloads::createScores), FANFARE, BATCH_LUA)
              .withGoal(RATE, 2, BATCH_LUA),
          BenchmarkScenario.of(
                  "user-clicks", DrainBenchmark.of(Workloads::createUserClicks), FANFARE, BATCH_LUA)
              .withGoal(RATE, 2, BATCH_LUA),
          BenchmarkScenario.of("board-reads", BoardBenchmark::measureReads, FANFARE)
              .withGoal(
                  PerformanceGoal.ofMaxCost(BoardBenchmark.HOURS, 3, BoardBenchmark.FIRST_PAGE))
              .withGoal(
                  PerformanceGoal.ofMaxCost(BoardBenchmark.AROUND, 3, BoardBenchmark.FIRST_PAGE)),
          BenchmarkScenario.of("leaderboard-reads", LeaderboardBenchmark::measureReads, FANFARE)
              .withGoal(
                  PerformanceGoal.ofMaxCost(
                      LeaderboardBenchmark.AROUND, 3, LeaderboardBenchmark.FIRST_PAGE))
              .withGoal(
                  PerformanceGoal.ofMaxCost(
                      LeaderboardBenchmark.AROUND_WITH_TIES, 3, LeaderboardBenchmark.FIRST_PAGE))
              .withGoal(
                  PerformanceGoal.ofMaxCost(
                      LeaderboardBenchmark.RANK, 3, LeaderboardBenchmark.FIRST_PAGE))
              .withGoal(
                  PerformanceGoal.ofMaxCost(
                      LeaderboardBenchmark.RANK_WITH_TIES, 3, LeaderboardBenchmark.FIRST_PAGE)),
          BenchmarkScenario.of("ranking-filters", RankingBenchmark::measureFilters, FANFARE)
              .withGoal(
                  PerformanceGoal.ofMaxCost(
                      RankingBenchmark.DAY_PAGE, 3, RankingBenchmark.PLAIN_PAGE))
              .withGoal(
                  PerformanceGoal.ofMaxCost(
                      RankingBenchmark.WEEK_PAGE, 3, RankingBenchmark.PLAIN_PAGE))
              .withGoal(
                  PerformanceGoal.ofMaxCost(
                      RankingBenchmark.YEAR_PAGE, 3, RankingBenchmark.PLAIN_PAGE))
              .withGoal(
                  PerformanceGoal.ofMaxCost(
                      RankingBenchmark.TAG_PAGE, 3, RankingBenchmark.PLAIN_PAGE)),
          BenchmarkScenario.of("one-event", HttpBenchmark::measureSingleEvents, FANFARE, BARE)
              .withGoal(RATE, 1, BARE),
          BenchmarkScenario.of("latency", LatencyBenchmark::measureLatency, FANFARE)
              .withGoal(PerformanceGoal.of("latency", P99_MILLIS, 25)),
          BenchmarkScenario.of("idle", EmbeddedStackBenchmark::measureIdle, FANFARE)
              .withGoal(PerformanceGoal.of("idle", CORE_PERCENT, 2))
              .withGoal(PerformanceGoal.of(EmbeddedStackBenchmark.STARTUP, MILLIS, 6000))
              .withGoal(PerformanceGoal.of(EmbeddedStackBenchmark.STATUS, MILLIS, 1000)),
          BenchmarkScenario.of("follow", AmplificationBenchmark::measureFollows, FANFARE)
              .withGoal(PerformanceGoal.of(AmplificationBenchmark.RELAY_PER_FOLLOW, BYTES, 1000)),
          BenchmarkScenario.of("unfollow", AmplificationBenchmark::measureUnfollow, FANFARE)
              .withGoal(
                  PerformanceGoal.of(AmplificationBenchmark.LATER_PAGE, REDIS_COMMANDS, 2)
                      .relativeToOperation(AmplificationBenchmark.PAGE_BEFORE)),
          BenchmarkScenario.of("rank-lookups", AmplificationBenchmark::measureRankLookups, FANFARE)
              .withGoal(
                  PerformanceGoal.of(AmplificationBenchmark.WRITE_DURING_LOOKUPS, MILLIS, 2)
                      .relativeToOperation(AmplificationBenchmark.WRITE_ALONE)));

  private BenchmarkScenarios() {}

  /** Returns the names of the groups and of all scenarios. */
  public static List<String> listNames() {
    return Stream.concat(
            Stream.of(HEADLINE_GROUP, WIDE_GROUP),
            selectByNames(List.of()).stream().map(BenchmarkScenario::name))
        .toList();
  }

  /** Returns the scenarios whose name or group is in {@code names}; all if it is empty. */
  public static List<BenchmarkScenario> selectByNames(List<String> names) {
    return Stream.concat(HEADLINE.stream(), WIDE.stream())
        .filter(
            scenario ->
                names.isEmpty()
                    || names.contains(scenario.name())
                    || names.contains(WIDE.contains(scenario) ? WIDE_GROUP : HEADLINE_GROUP))
        .toList();
  }

  /** Creates the goal that a post in {@code format} costs at most three plain ones. */
  private static PerformanceGoal createMarkupGoal(TextFormat format) {
    return PerformanceGoal.of(DrainBenchmark.formatOperationName(format), RATE, 0.34)
        .relativeToOperation(DrainBenchmark.formatOperationName(TextFormat.TEXT));
  }

  /**
   * Returns a run count with which the headline takes under 15 minutes and the wide group under 30.
   */
  public static int getDefaultRunCount(BenchmarkScenario scenario) {
    return HEADLINE.contains(scenario) ? 2 : 1;
  }
}
