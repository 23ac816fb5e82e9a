package dev.fanfare.bench.scenarios;

import static dev.fanfare.bench.rig.BenchmarkAssertions.checkEqual;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.bench.contenders.FanfareResults;
import dev.fanfare.bench.input.WorkloadSpec;
import dev.fanfare.bench.input.Workloads;
import dev.fanfare.bench.scenarios.HttpBenchmark.PageLoad;
import dev.fanfare.events.Score;
import dev.fanfare.testkit.http.ApiClient;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Measures uncached reads of two leaderboards of a million users, while both receive scores. */
final class LeaderboardBenchmark {
  static final String FIRST_PAGE = "a leaderboard's first page";
  static final String AROUND = "a leaderboard around a user";
  static final String AROUND_WITH_TIES = "a leaderboard of 3 values around a user";
  static final String RANK = "a user's rank";
  static final String RANK_WITH_TIES = "a user's rank among 3 values";

  /** Enough distinct URLs that no response is served from the result cache. */
  private static final int PATH_COUNT = 5000;

  private static final int CHECKED_USER_COUNT = 4;
  private static final int PAGE_SIZE = 25;

  /** A leaderboard, and the highest value that was generated for each of its users. */
  private static final class GeneratedLeaderboard {
    private final String name;
    private final int valueBound;
    private final int[] valuesByUser;

    GeneratedLeaderboard(String name, int valueBound, int userCount) {
      this.name = name;
      this.valueBound = valueBound;
      valuesByUser = new int[userCount];
    }

    Score generateScore(int user, SplittableRandom random) {
      int value = random.nextInt(valueBound);
      valuesByUser[user] = Math.max(valuesByUser[user], value);
      return new Score(name, "u" + user, value);
    }

    /** Lists the paths that end in {@code suffix} and a random user. */
    List<String> listPaths(String suffix) {
      return new SplittableRandom(1)
          .ints(PATH_COUNT, 0, valuesByUser.length)
          .mapToObj(user -> "/v1/leaderboards/" + name + suffix + "u" + user)
          .toList();
    }

    void verifyResponses(ApiClient api) {
      for (int index = 0; index < CHECKED_USER_COUNT; index++) {
        JsonNode entry = api.getJson(listPaths("/users/").get(index));
        verifyEntry(entry);
        JsonNode items = api.getJson(listPaths("?around=").get(index)).required("items");
        items.forEach(this::verifyEntry);
        checkEqual("the size of the page around " + entry, PAGE_SIZE, items.size());
        checkEqual(
            "the occurrences in its page of " + entry,
            1,
            items.valueStream().filter(entry::equals).count());
      }
    }

    private void verifyEntry(JsonNode entry) {
      int value = valuesByUser[Integer.parseInt(entry.required("user").asText().substring(1))];
      checkEqual("the value of " + entry, value, entry.required("value").asLong());
      checkEqual(
          "the rank of " + entry,
          1 + Arrays.stream(valuesByUser).filter(other -> other > value).count(),
          entry.required("rank").asLong());
    }
  }

  private LeaderboardBenchmark() {}

  static void measureReads(ScenarioRun run) {
    Workloads workloads = run.workloads();
    int userCount = Math.max(PAGE_SIZE, workloads.scaleSize(1_000_000));
    GeneratedLeaderboard distinct = new GeneratedLeaderboard("distinct", 1_000_000_000, userCount);
    GeneratedLeaderboard tied = new GeneratedLeaderboard("tied", 3, userCount);
    int timedSeconds = workloads.scaleSize(2);
    // The first warm-up also warms the code that the reads share.
    List<PageLoad> pages =
        List.of(
            new PageLoad(AROUND_WITH_TIES, workloads.scaleSize(8), tied.listPaths("?around=")),
            new PageLoad(AROUND, 1, distinct.listPaths("?around=")),
            new PageLoad(RANK_WITH_TIES, workloads.scaleSize(2), tied.listPaths("/users/")),
            new PageLoad(RANK, 1, distinct.listPaths("/users/")),
            new PageLoad(FIRST_PAGE, workloads.scaleSize(3), distinct.listPaths("?_=")));
    run.runTrials(
        new WorkloadSpec(
            2 * userCount,
            0,
            HttpBenchmark.computeEventCount(run, pages, timedSeconds),
            (index, random) -> (index % 2 == 0 ? distinct : tied).generateScore(index / 2, random),
            (index, random) ->
                (index % 2 == 0 ? distinct : tied).generateScore(random.nextInt(userCount), random),
            false,
            index -> 0),
        trial -> {
          pages.forEach(page -> HttpBenchmark.measurePages(run, trial, page, timedSeconds));
          ApiClient api = trial.contender.getApi();
          FanfareResults.verifyTotals(api, trial.input);
          distinct.verifyResponses(api);
          tied.verifyResponses(api);
        });
  }
}
