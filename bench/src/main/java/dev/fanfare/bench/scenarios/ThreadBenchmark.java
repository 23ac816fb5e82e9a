package dev.fanfare.bench.scenarios;

import static dev.fanfare.bench.rig.BenchmarkAssertions.checkEqual;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.bench.input.Workloads;
import dev.fanfare.bench.scenarios.HttpBenchmark.PageLoad;
import dev.fanfare.events.Post;
import dev.fanfare.testkit.http.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Measures a nested page of replies against a page of a ranking. The thread consists of chains,
 * which is the shape with the most lists for a given number of replies.
 */
final class ThreadBenchmark {
  static final String PLAIN_PAGE = "a page of posts beside a thread";
  static final String THREAD_PAGE = "200 replies of 50,000, ten levels deep";

  private static final String ROOT_POST = "p0";
  private static final int DEPTH = 10;
  private static final int CHAINS_PER_PAGE = 20;
  private static final List<String> SORTS = List.of("best", "top", "new", "old");

  /** Not scaled, because a cold JVM may complete no thread page in one second. */
  private static final int TIMED_SECONDS = 4;

  private ThreadBenchmark() {}

  static void measureThread(ScenarioRun run) {
    Workloads workloads = run.workloads();
    int chainCount = Math.max(CHAINS_PER_PAGE, workloads.scaleSize(5000));

    List<PageLoad> pages =
        List.of(
            new PageLoad(
                THREAD_PAGE,
                workloads.scaleSize(20),
                HttpBenchmark.listUncachedPaths(
                    index ->
                        "/v1/posts/%s/replies?sort=%s&depth=%d&limit=%d"
                            .formatted(
                                ROOT_POST,
                                SORTS.get(index % SORTS.size()),
                                DEPTH,
                                CHAINS_PER_PAGE))),
            new PageLoad(
                PLAIN_PAGE,
                workloads.scaleSize(6),
                HttpBenchmark.listUncachedPaths(index -> "/v1/posts")));
    run.runTrials(
        workloads
            .createSite()
            .withCounts(0, HttpBenchmark.computeEventCount(run, pages, TIMED_SECONDS)),
        trial -> {
          ApiClient api = trial.contender.getApi();
          HttpBenchmark.sendActions(api, createReplies(chainCount));
          checkEqual(
              "the number of direct replies",
              chainCount,
              api.getJson("/v1/posts/" + ROOT_POST).required("replies").asLong());
          pages.get(0).paths().subList(0, SORTS.size()).forEach(path -> checkThread(api, path));
          checkEqual(
              "the size of " + PLAIN_PAGE, 25, api.getJson("/v1/posts").required("items").size());
          pages.forEach(page -> HttpBenchmark.measurePages(run, trial, page, TIMED_SECONDS));
        });
  }

  private static List<Post> createReplies(int chainCount) {
    SplittableRandom random = new SplittableRandom(1);
    List<Post> replies = new ArrayList<>();
    for (int chain = 0; chain < chainCount; chain++) {
      String parent = ROOT_POST;
      for (int level = 1; level <= DEPTH; level++) {
        String id = "r" + chain + "-" + level;
        replies.add(
            new Post("u" + random.nextInt(Workloads.READER_COUNT), id)
                .withReplyTo(parent)
                .withContent("The text of reply " + id)
                .withTallies(random.nextInt(100), random.nextInt(10)));
        parent = id;
      }
    }
    return replies;
  }

  /** Checks that {@code path} returns whole chains, each reply under its parent. */
  private static void checkThread(ApiClient api, String path) {
    int replyCount = 0;
    for (JsonNode first : api.getJson(path).required("items")) {
      String parent = ROOT_POST;
      for (JsonNode reply = first;
          reply.path("reply_to").asText().equals(parent);
          reply = reply.at("/children/items/0")) {
        parent = reply.required("id").asText();
        replyCount++;
      }
    }
    checkEqual(
        "the number of replies under their parent in " + path, CHAINS_PER_PAGE * DEPTH, replyCount);
  }
}
