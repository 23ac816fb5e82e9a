package dev.fanfare.bench.scenarios;

import static dev.fanfare.bench.rig.BenchmarkAssertions.checkEqual;

import dev.fanfare.bench.input.Workloads;
import dev.fanfare.bench.scenarios.HttpBenchmark.PageLoad;
import dev.fanfare.events.Action;
import dev.fanfare.events.Block;
import dev.fanfare.events.Mute;
import dev.fanfare.events.UserBan;
import dev.fanfare.testkit.http.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Measures pages of posts before and after a tenth of the authors, among many users, are hidden.
 */
final class VisibilityBenchmark {
  static final String WITHOUT_BANS = "a page of posts with no bans";
  static final String WITH_BANS = "a page of posts with 100,000 bans";
  static final String WITHOUT_BLOCKS = "a page of posts with no blocks";
  static final String WITH_BLOCKS = "a page of posts with 10,000 blocks and mutes";

  private static final int VIEWER_COUNT = 10;
  private static final int HIDDEN_AUTHOR_COUNT = 10;

  /** Enough distinct URLs that no response is served from the result cache. */
  private static final int PATH_COUNT = 1000;

  private VisibilityBenchmark() {}

  static void measureBans(ScenarioRun run) {
    List<Action> bans =
        listHiddenUsers(run.workloads().scaleSize(100_000)).stream()
            .<Action>map(UserBan::new)
            .toList();
    comparePages(run, WITHOUT_BANS, WITH_BANS, false, bans);
  }

  static void measureBlocks(ScenarioRun run) {
    List<String> targets = listHiddenUsers(run.workloads().scaleSize(10_000));
    List<Action> exclusions = new ArrayList<>();
    for (int viewer = 0; viewer < VIEWER_COUNT; viewer++) {
      for (int index = 0; index < targets.size(); index++) {
        exclusions.add(
            index % 2 == 0
                ? new Block("u" + viewer, targets.get(index))
                : new Mute("u" + viewer, targets.get(index)));
      }
    }
    comparePages(run, WITHOUT_BLOCKS, WITH_BLOCKS, true, exclusions);
  }

  /** Lists every tenth author of {@link Workloads#createSite}, then users who have no posts. */
  private static List<String> listHiddenUsers(int count) {
    return IntStream.range(0, Math.max(count, HIDDEN_AUTHOR_COUNT))
        .mapToObj(
            index ->
                index < HIDDEN_AUTHOR_COUNT
                    ? "u" + (Workloads.READER_COUNT + 10 * index)
                    : "hidden-" + index)
        .toList();
  }

  /** Lists timeline pages and ranking pages in turn. */
  private static List<String> listPaths(boolean withViewer) {
    List<String> paths = new ArrayList<>();
    for (int index = 0; index < PATH_COUNT; index++) {
      String user = "u" + index / 2 % VIEWER_COUNT;
      String route = index % 2 == 0 ? "/v1/users/" + user + "/timeline" : "/v1/posts";
      paths.add(route + "?_=" + index + (withViewer ? "&viewer=" + user : ""));
    }
    return paths;
  }

  private static void comparePages(
      ScenarioRun run,
      String operationBefore,
      String operationAfter,
      boolean withViewer,
      List<Action> hidingActions) {
    PageLoad before =
        new PageLoad(operationBefore, run.workloads().scaleSize(40), listPaths(withViewer));
    PageLoad after = new PageLoad(operationAfter, run.workloads().scaleSize(15), before.paths());
    int timedSeconds = run.workloads().scaleSize(6);
    int eventCount = HttpBenchmark.computeEventCount(run, List.of(before, after), timedSeconds);
    run.runTrials(
        run.workloads().createSite().withCounts(0, eventCount),
        trial -> {
          ApiClient api = trial.contender.getApi();
          HttpBenchmark.measurePages(run, trial, before, timedSeconds);
          HttpBenchmark.sendActions(api, hidingActions);
          HttpBenchmark.measurePages(run, trial, after, timedSeconds);
          for (String path : after.paths().subList(0, 2)) {
            List<String> authors =
                new ArrayList<>(api.getJson(path).required("items").findValuesAsText("user"));
            authors.removeAll(listHiddenUsers(HIDDEN_AUTHOR_COUNT));
            checkEqual("the number of visible posts in " + path, 25, authors.size());
          }
        });
  }
}
