package dev.fanfare.bench.scenarios;

import static dev.fanfare.bench.rig.BenchmarkAssertions.checkEqual;

import dev.fanfare.bench.input.GeneratedInput;
import dev.fanfare.bench.scenarios.HttpBenchmark.PageLoad;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Post;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Measures the first pages of rankings that are restricted to a time range or a hashtag. */
final class RankingBenchmark {
  static final String PLAIN_PAGE = "an unfiltered page of the top";
  static final String DAY_PAGE = "the top of a day";
  static final String WEEK_PAGE = "the top of a week";
  static final String YEAR_PAGE = "the top of a year";
  static final String TAG_PAGE = "the top of a tag";

  private static final int PAGE_SIZE = 25;
  private static final int QUERY_COUNT = 100;
  private static final int CHECKED_QUERY_COUNT = 4;

  private record ArchivedPost(String id, long timeMillis, long votes, @Nullable String content) {}

  private record TopQuery(String parameters, Predicate<ArchivedPost> filter) {}

  private RankingBenchmark() {}

  static void measureFilters(ScenarioRun run) {
    int warmUpSeconds = run.workloads().scaleSize(8);
    int timedSeconds = run.workloads().scaleSize(2);
    int totalSeconds = warmUpSeconds + 5 * run.runCount() * timedSeconds;
    run.runTrials(
        run.workloads()
            .createPostArchive()
            .withCounts(0, totalSeconds * HttpBenchmark.EVENTS_PER_SECOND),
        trial -> {
          List<ArchivedPost> posts = readPosts(trial.input);
          Map<String, List<TopQuery>> queries = generateQueries(posts);
          List<PageLoad> pages =
              queries.entrySet().stream()
                  .map(entry -> new PageLoad(entry.getKey(), 0, listPaths(entry.getValue())))
                  .toList();
          List<String> allPaths =
              listPaths(queries.values().stream().flatMap(List::stream).toList());
          HttpBenchmark.readPages(run, trial, new PageLoad("warm-up", 0, allPaths), warmUpSeconds);
          pages.forEach(page -> HttpBenchmark.recordPages(run, trial, page, timedSeconds));
          queries.values().stream()
              .flatMap(list -> list.stream().limit(CHECKED_QUERY_COUNT))
              .forEach(query -> checkPage(trial, query, posts));
        });
  }

  /** Returns the posts of {@code input}, oldest first. */
  private static List<ArchivedPost> readPosts(GeneratedInput input) {
    return input
        .streamValues()
        .limit(input.getWorkload().setupCount())
        .map(
            json -> {
              Event event = EventJson.read(json).toEvent(ZoneOffset.UTC);
              Post post = (Post) event.action();
              return new ArchivedPost(
                  post.post(),
                  Objects.requireNonNull(event.time()).toEpochMilli(),
                  Objects.requireNonNull(post.up()) - Objects.requireNonNull(post.down()),
                  post.content());
            })
        .toList();
  }

  private static Map<String, List<TopQuery>> generateQueries(List<ArchivedPost> posts) {
    SplittableRandom random = new SplittableRandom(2);
    Map<String, List<TopQuery>> queries = new LinkedHashMap<>();
    queries.put(PLAIN_PAGE, List.of(new TopQuery("", post -> true)));
    queries.put(DAY_PAGE, generateTimeRanges(posts, Duration.ofDays(1), random));
    queries.put(WEEK_PAGE, generateTimeRanges(posts, Duration.ofDays(7), random));
    queries.put(YEAR_PAGE, generateTimeRanges(posts, Duration.ofDays(365), random));
    // The numbers are log-uniform, so that the hashtags have every order of magnitude of posts.
    queries.put(
        TAG_PAGE,
        random
            .doubles(QUERY_COUNT)
            .mapToObj(exponent -> "tag" + ((int) Math.pow(1000, exponent) - 1))
            .map(
                tag -> {
                  String content = "#" + tag;
                  return new TopQuery("&tag=" + tag, post -> content.equals(post.content()));
                })
            .toList());
    return queries;
  }

  /** Generates ranges of {@code length} that start at any millisecond of the posts' history. */
  private static List<TopQuery> generateTimeRanges(
      List<ArchivedPost> posts, Duration length, SplittableRandom random) {
    long lastStart = posts.get(posts.size() - 1).timeMillis() - length.toMillis();
    return random
        .longs(QUERY_COUNT, posts.get(0).timeMillis(), lastStart)
        .mapToObj(
            since -> {
              long until = since + length.toMillis();
              return new TopQuery(
                  "&since=" + since + "&until=" + until,
                  post -> post.timeMillis() >= since && post.timeMillis() < until);
            })
        .toList();
  }

  private static List<String> listPaths(List<TopQuery> queries) {
    return HttpBenchmark.listUncachedPaths(index -> buildPath(queries.get(index % queries.size())));
  }

  private static String buildPath(TopQuery query) {
    return "/v1/posts?sort=top" + query.parameters();
  }

  private static void checkPage(ContenderTrial trial, TopQuery query, List<ArchivedPost> posts) {
    List<String> expectedIds =
        posts.stream()
            .filter(query.filter())
            .sorted(
                Comparator.comparingLong(ArchivedPost::votes)
                    .thenComparing(ArchivedPost::id)
                    .reversed())
            .limit(PAGE_SIZE)
            .map(ArchivedPost::id)
            .toList();
    List<String> ids =
        trial.contender.getApi().getJson(buildPath(query)).required("items").findValuesAsText("id");
    checkEqual(
        "the checksum of the ids in " + buildPath(query), expectedIds.hashCode(), ids.hashCode());
  }
}
