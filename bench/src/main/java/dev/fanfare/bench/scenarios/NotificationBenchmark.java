package dev.fanfare.bench.scenarios;

import static dev.fanfare.bench.rig.BenchmarkAssertions.checkEqual;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.bench.input.NotificationWorkload;
import dev.fanfare.bench.input.Workloads;
import dev.fanfare.bench.scenarios.HttpBenchmark.PageLoad;
import dev.fanfare.testkit.http.ApiClient;
import java.util.List;
import java.util.function.IntFunction;

/** Compares pages of notifications with timeline pages, under the same traffic. */
final class NotificationBenchmark {
  static final String TIMELINE_PAGE = "a timeline page beside notifications";
  static final String AUTHOR_PAGE = "a notifications page";
  static final String CELEBRITY_PAGE = "a notifications page after a million likes and followers";

  private static final int PAGE_SIZE = 25;

  private NotificationBenchmark() {}

  static void measureNotifications(ScenarioRun run) {
    Workloads workloads = run.workloads();
    NotificationWorkload workload = new NotificationWorkload(workloads.scaleSize(1_000_000));
    List<PageLoad> pages =
        List.of(
            createLoad(TIMELINE_PAGE, workloads.scaleSize(8), index -> "u" + index + "/timeline"),
            createLoad(
                AUTHOR_PAGE,
                workloads.scaleSize(8),
                index ->
                    NotificationWorkload.getAuthor(index % NotificationWorkload.AUTHOR_COUNT)
                        + "/notifications"),
            createLoad(
                CELEBRITY_PAGE,
                workloads.scaleSize(2),
                index -> NotificationWorkload.CELEBRITY + "/notifications"));
    int timedSeconds = workloads.scaleSize(3);
    run.runTrials(
        workload
            .extendSite(workloads.createSite())
            .withCounts(0, HttpBenchmark.computeEventCount(run, pages, timedSeconds)),
        trial -> {
          // All warm-ups come first, since each also warms the code that the pages share.
          pages.forEach(page -> HttpBenchmark.readPages(run, trial, page, page.warmUpSeconds()));
          ApiClient api = trial.contender.getApi();
          for (PageLoad page : pages) {
            HttpBenchmark.recordPages(run, trial, page, timedSeconds);
            checkEqual(
                "the size of " + page.operation(),
                PAGE_SIZE,
                api.getJson(page.paths().get(0)).path("items").size());
          }
          checkCelebrityPage(api.getJson(pages.get(2).paths().get(0)), workload.fanCount());
        });
  }

  private static PageLoad createLoad(
      String operation, int warmUpSeconds, IntFunction<String> route) {
    return new PageLoad(
        operation,
        warmUpSeconds,
        HttpBenchmark.listUncachedPaths(index -> "/v1/users/" + route.apply(index)));
  }

  /** Checks that {@code page} has the follow and then the like of each of the newest fans. */
  private static void checkCelebrityPage(JsonNode page, int fanCount) {
    checkEqual("the celebrity's unread count", 100, page.path("unread").asLong());
    for (int index = 0; index < PAGE_SIZE; index++) {
      JsonNode item = page.path("items").path(index);
      int fanIndex = fanCount - 1 - index / 2;
      checkEqual(
          "the match of the newest user in " + item,
          1,
          item.at("/users/0").asText().equals(NotificationWorkload.getFan(fanIndex)) ? 1 : 0);
      checkEqual(
          "the count of " + item,
          index % 2 == 0 ? 1 : fanIndex / NotificationWorkload.CELEBRITY_POST_COUNT + 1,
          item.path("count").asLong());
    }
  }
}
