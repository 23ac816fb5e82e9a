package dev.fanfare.bench.scenarios;

import static dev.fanfare.bench.rig.BenchmarkAssertions.checkEqual;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.bench.contenders.FanfareResults;
import dev.fanfare.bench.input.WorkloadSpec;
import dev.fanfare.bench.input.Workloads;
import dev.fanfare.bench.input.ZipfSampler;
import dev.fanfare.bench.scenarios.HttpBenchmark.PageLoad;
import dev.fanfare.events.Click;
import dev.fanfare.testkit.http.ApiClient;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Measures uncached pages of a board over 24 hours, and of one with a million topics, while both
 * receive clicks.
 */
final class BoardBenchmark {
  static final String FIRST_PAGE = "a board's first page";
  static final String HOURS = "a board's page over 24 hours";
  static final String AROUND = "a board around a topic";

  /** Enough distinct URLs that no response is served from the result cache. */
  private static final int PATH_COUNT = 5000;

  /**
   * The number of hours that have setup clicks. All of them must stay in the 24-hour range,
   * although the input spans up to half an hour and the run may cross an hour boundary.
   */
  private static final int SETUP_HOUR_COUNT = 22;

  private static final int PAGE_SIZE = 25;

  /** A board, and the clicks that were generated for each of its topics. */
  private static final class GeneratedBoard {
    private final String name;
    private final int[] countsByTopic;

    GeneratedBoard(String name, int topicCount) {
      this.name = name;
      countsByTopic = new int[topicCount];
    }

    Click generateClick(int topic) {
      countsByTopic[topic]++;
      return new Click("t" + topic, name, 1);
    }

    /** Lists the paths whose query is {@code prefix} and a random topic number. */
    List<String> listPaths(String prefix) {
      return new SplittableRandom(1)
          .ints(PATH_COUNT, 0, countsByTopic.length)
          .mapToObj(topic -> "/v1/boards/" + name + "?" + prefix + topic)
          .toList();
    }

    void verifyPage(ApiClient api, String path) {
      JsonNode items = api.getJson(path).required("items");
      checkEqual("the size of " + path, PAGE_SIZE, items.size());
      for (JsonNode item : items) {
        String topic = item.required("topic").asText();
        int count = countsByTopic[Integer.parseInt(topic.substring(1))];
        checkEqual("the count of " + item, count, item.required("count").asLong());
        long precedingCount =
            IntStream.range(0, countsByTopic.length)
                .filter(
                    other ->
                        countsByTopic[other] > count
                            || (countsByTopic[other] == count
                                && ("t" + other).compareTo(topic) > 0))
                .count();
        checkEqual("the rank of " + item, precedingCount + 1, item.required("rank").asLong());
      }
    }
  }

  private BoardBenchmark() {}

  static void measureReads(ScenarioRun run) {
    Workloads workloads = run.workloads();
    int wideTopicCount = Math.max(PAGE_SIZE, workloads.scaleSize(1_000_000));
    int hourlyTopicCount = workloads.scaleSize(Workloads.KEY_COUNT);
    int clicksPerHour = workloads.scaleSize(20_000);
    int hourlyClickCount = SETUP_HOUR_COUNT * clicksPerHour;
    GeneratedBoard wide = new GeneratedBoard("wide", wideTopicCount);
    GeneratedBoard hourly = new GeneratedBoard("hourly", hourlyTopicCount);
    ZipfSampler topics = new ZipfSampler(hourlyTopicCount);
    int timedSeconds = 3;
    // The first warm-up also warms the code that the reads share.
    List<PageLoad> pages =
        List.of(
            new PageLoad(HOURS, workloads.scaleSize(12), hourly.listPaths("hours=24&_=")),
            new PageLoad(AROUND, workloads.scaleSize(5), wide.listPaths("around=t")),
            new PageLoad(FIRST_PAGE, workloads.scaleSize(5), wide.listPaths("_=")));
    run.runTrials(
        new WorkloadSpec(
            hourlyClickCount + wideTopicCount,
            0,
            HttpBenchmark.computeEventCount(run, pages, timedSeconds),
            (index, random) ->
                index < hourlyClickCount
                    ? hourly.generateClick(topics.sample(random))
                    : wide.generateClick(index - hourlyClickCount),
            (index, random) ->
                (index % 2 == 0 ? hourly : wide).generateClick(topics.sample(random)),
            false,
            index -> 3600 * Math.max(0, SETUP_HOUR_COUNT - 1 - index / clicksPerHour)),
        trial -> {
          ApiClient api = trial.contender.getApi();
          checkEqual(
              "today's count of the wide board, whose input must not span midnight in UTC",
              wideTopicCount,
              api.getJson("/v1/boards/wide/summary").required("count").asLong());
          pages.forEach(page -> HttpBenchmark.measurePages(run, trial, page, timedSeconds));
          FanfareResults.verifyTotals(api, trial.input);
          hourly.verifyPage(api, pages.get(0).paths().get(0));
          wide.verifyPage(api, pages.get(1).paths().get(0));
          wide.verifyPage(api, pages.get(2).paths().get(0));
        });
  }
}
