package dev.fanfare.bench.scenarios;

import static dev.fanfare.bench.rig.BenchmarkAssertions.checkBetween;
import static dev.fanfare.bench.rig.BenchmarkAssertions.checkEqual;

import dev.fanfare.bench.input.Workloads;
import dev.fanfare.bench.report.BenchmarkMetric;
import dev.fanfare.bench.rig.WrkLoad;
import dev.fanfare.bench.rig.WrkLoad.WrkResult;
import dev.fanfare.events.Action;
import dev.fanfare.testkit.http.ApiClient;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Measures request rates under a load from wrk. A contender's runs share one warm JVM. */
final class HttpBenchmark {
  static final String TIMELINE_PAGE = "a timeline page";
  static final String RANKING_PAGE = "a page of ranked posts";

  static final int EVENTS_PER_SECOND = 5000;
  private static final int EVENTS_PER_REQUEST = 10_000;
  private static final int UNCACHED_PATH_COUNT = 1000;
  private static final int READ_CONNECTION_COUNT = 16;
  private static final int WRITE_CONNECTION_COUNT = 64;

  record PageLoad(String operation, int warmUpSeconds, List<String> paths) {}

  private HttpBenchmark() {}

  /** Measures pages of 25 posts while events arrive at a constant rate. */
  static void measureReads(ScenarioRun run) {
    Workloads workloads = run.workloads();
    int timedSeconds = workloads.scaleSize(6);
    // The first warm-up also warms the consumer, the broker and the code that pages share.
    List<PageLoad> pages =
        List.of(
            new PageLoad(
                TIMELINE_PAGE,
                workloads.scaleSize(40),
                IntStream.range(0, Workloads.READER_COUNT)
                    .mapToObj(user -> "/v1/users/u" + user + "/timeline")
                    .toList()),
            new PageLoad(RANKING_PAGE, workloads.scaleSize(8), List.of("/v1/posts")));
    run.runTrials(
        workloads.createSite().withCounts(0, computeEventCount(run, pages, timedSeconds)),
        trial -> {
          for (PageLoad page : pages) {
            measurePages(run, trial, page, timedSeconds);
            checkEqual(
                "the size of " + page.operation(),
                25,
                trial.contender.getApi().getJson(page.paths().get(0)).path("items").size());
          }
          trial.verifyResults();
        });
  }

  /** Sends {@code actions} over HTTP, and waits until reads show them. */
  static void sendActions(ApiClient api, List<? extends Action> actions) {
    for (int start = 0; start < actions.size(); start += EVENTS_PER_REQUEST) {
      api.sendEvents(
          ApiClient.toJsonLines(
              actions.stream().skip(start).limit(EVENTS_PER_REQUEST).map(Action::event).toList()));
    }
  }

  /** Warms up {@code page}, then records its runs of {@code timedSeconds} each. */
  static void measurePages(ScenarioRun run, ContenderTrial trial, PageLoad page, int timedSeconds) {
    readPages(run, trial, page, page.warmUpSeconds());
    recordPages(run, trial, page, timedSeconds);
  }

  /** Records the runs of {@code page}, of {@code timedSeconds} each, without a warm-up. */
  static void recordPages(ScenarioRun run, ContenderTrial trial, PageLoad page, int timedSeconds) {
    recordRuns(run, trial, page.operation(), () -> readPages(run, trial, page, timedSeconds));
  }

  /** Returns the number of events that are sent during the warm-ups and runs of {@code pages}. */
  static int computeEventCount(ScenarioRun run, List<PageLoad> pages, int timedSeconds) {
    return EVENTS_PER_SECOND
        * pages.stream()
            .mapToInt(page -> page.warmUpSeconds() + run.runCount() * timedSeconds)
            .sum();
  }

  /**
   * Lists the paths that {@code pathAt} returns for each index, each with a distinct cache buster,
   * so that no response is served from the result cache.
   */
  static List<String> listUncachedPaths(IntFunction<String> pathAt) {
    return IntStream.range(0, UNCACHED_PATH_COUNT)
        .mapToObj(
            index -> {
              String path = pathAt.apply(index);
              return path + (path.contains("?") ? "&_=" : "?_=") + index;
            })
        .toList();
  }

  static WrkResult readPages(ScenarioRun run, ContenderTrial trial, PageLoad page, int seconds) {
    RateLimitedSender sender =
        new RateLimitedSender(trial.producer, EVENTS_PER_SECOND * seconds, EVENTS_PER_SECOND);
    WrkResult result =
        new WrkLoad("GET", page.paths(), "", READ_CONNECTION_COUNT)
            .start(run.environment(), trial.contender.getApi(), seconds)
            .get();
    sender.awaitCompletion();
    trial.awaitApplied();
    return result;
  }

  /** Measures requests of one click each, which are acknowledged once Kafka has the record. */
  static void measureSingleEvents(ScenarioRun run) {
    WrkLoad load =
        new WrkLoad(
            "POST",
            List.of("/v1/events"),
            "{\"type\":\"click\",\"topic\":\"t1\"}",
            WRITE_CONNECTION_COUNT);
    run.runTrials(
        run.workloads().createClicks(1),
        trial -> {
          IntFunction<WrkResult> sendClicks =
              seconds -> {
                long initialCount = trial.producer.countLoggedRecords();
                WrkResult result =
                    load.start(run.environment(), trial.contender.getApi(), seconds).get();
                // At the end of a load, each connection can have one request without a response.
                checkBetween(
                    "the number of records in Kafka",
                    result.requests(),
                    result.requests() + 2 * WRITE_CONNECTION_COUNT,
                    trial.producer.countLoggedRecords() - initialCount);
                return result;
              };
          var unusedWarmUp = sendClicks.apply(run.workloads().scaleSize(20));
          recordRuns(run, trial, run.name(), () -> sendClicks.apply(run.workloads().scaleSize(4)));
        });
  }

  static void recordRuns(
      ScenarioRun run, ContenderTrial trial, String operation, Supplier<WrkResult> load) {
    for (int runIndex = 0; runIndex < run.runCount(); runIndex++) {
      trial.recordUsage(
          operation,
          () -> {
            WrkResult result = load.get();
            checkBetween(
                "the number of responses in " + operation, 1, Long.MAX_VALUE, result.requests());
            trial.recordValue(
                operation, BenchmarkMetric.RATE, result.requests() / result.seconds());
            trial.recordValue(operation, BenchmarkMetric.P99_MILLIS, result.p99Millis());
            return result.requests();
          });
    }
  }
}
