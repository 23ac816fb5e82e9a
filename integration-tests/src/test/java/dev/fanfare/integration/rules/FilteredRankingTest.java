package dev.fanfare.integration.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Action;
import dev.fanfare.events.Event;
import dev.fanfare.events.Like;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.PostEdit;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Vote;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.http.ApiClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Property test: a filtered ranking equals the complete ranking without the other posts. One shard
 * has enough posts to need every kind of step, and more than one Redis call. {@code -Dseed=N} sets
 * the seed, and {@code -Dqueries=N} the number of queries.
 */
class FilteredRankingTest {
  private static final int POST_COUNT = 5000;
  private static final long START_MILLIS = 1_600_000_000_000L;
  private static final long SPAN_MILLIS = 30 * 86_400_000L;
  private static final int MAX_PAGE_COUNT = 4;

  /** More hashtags than a post's state holds. */
  private static final String MANY_HASHTAGS =
      IntStream.range(0, 33).mapToObj(index -> " #many" + index).collect(Collectors.joining());

  private record RankedPost(
      String id, long timeMillis, List<String> groups, List<String> hashtags) {}

  @ParameterizedTest
  @CsvSource({"linear, 1", "log, 2"})
  void pagesEqualTheFilteredCompleteRanking(String formula, long seedOffset) {
    long seed = Long.getLong("seed", 0) + seedOffset;
    SplittableRandom random = new SplittableRandom(seed);
    try (Pipeline pipeline =
        Pipeline.start(
            new Settings(
                Map.of(
                    Setting.SHARDS,
                    "1",
                    Setting.SCORE_FORMULA,
                    formula,
                    Setting.VOTING_DAYS,
                    "0")))) {
      ApiClient client = pipeline.getClient();
      client.sendEvents(
          IntStream.range(0, POST_COUNT).mapToObj(index -> generatePost(index, random)).toList());
      client.sendEvents(
          IntStream.range(0, POST_COUNT)
              .mapToObj(index -> generateChange(index, random).event())
              .toList());

      for (String sort : List.of("score", "new", "top", "likes")) {
        List<RankedPost> ranking =
            fetchPages(client, "/v1/posts?limit=1000&sort=" + sort, Integer.MAX_VALUE);
        assertThat(ranking).hasSizeGreaterThan(200);
        for (int i = 0; i < Integer.getInteger("queries", 25); i++) {
          checkRandomQuery(client, sort, ranking, random, seed);
        }
      }
    }
  }

  private static void checkRandomQuery(
      ApiClient client, String sort, List<RankedPost> ranking, SplittableRandom random, long seed) {
    String group = random.nextInt(4) == 0 ? "g" + pickSkewed(8, random) : "";
    String tag = random.nextBoolean() ? "t" + pickSkewed(20, random) : "";
    long middle = ranking.get(random.nextInt(ranking.size())).timeMillis();
    long since = random.nextInt(4) == 0 ? 0 : middle - (SPAN_MILLIS >> random.nextInt(40));
    long until =
        random.nextInt(4) == 0 ? 2 * START_MILLIS : middle + (SPAN_MILLIS >> random.nextInt(8));
    int limit = 1 + pickSkewed(300, random);
    String route =
        "/v1/posts?sort=%s&group=%s&tag=%s&since=%d&until=%d&limit=%d"
            .formatted(sort, group, tag, since, until, limit);
    assertThat(fetchPages(client, route, MAX_PAGE_COUNT))
        .as("seed %d: %s", seed, route)
        .isEqualTo(
            ranking.stream()
                .filter(post -> group.isEmpty() || post.groups().contains(group))
                .filter(post -> tag.isEmpty() || post.hashtags().contains(tag))
                .filter(post -> post.timeMillis() >= since && post.timeMillis() < until)
                .limit((long) limit * MAX_PAGE_COUNT)
                .toList());
  }

  private static List<RankedPost> fetchPages(ApiClient client, String route, int maxPageCount) {
    List<RankedPost> posts = new ArrayList<>();
    String cursor = "";
    for (int i = 0; i < maxPageCount && cursor != null; i++) {
      JsonNode page = client.getJson(route + "&cursor=" + cursor);
      for (JsonNode post : page.required("items")) {
        posts.add(
            new RankedPost(
                post.get("id").asText(),
                Instant.parse(post.get("time").asText()).toEpochMilli(),
                post.get("groups").valueStream().map(JsonNode::asText).toList(),
                post.get("hashtags").valueStream().map(JsonNode::asText).toList()));
      }
      cursor = page.get("next").textValue();
    }
    return posts;
  }

  /**
   * Half of the posts are in the same second, and ids increase with time, so that ties are
   * clustered.
   */
  private static Event generatePost(int index, SplittableRandom random) {
    long offsetMillis =
        random.nextBoolean()
            ? SPAN_MILLIS / 2 + random.nextInt(3)
            : SPAN_MILLIS * index / POST_COUNT;
    long votes = random.nextInt(3) == 0 ? pickSkewed(3000, random) : random.nextInt(3);
    boolean isNegative = random.nextInt(10) == 0;
    return new Post("ana", "p" + (POST_COUNT * 10 + index))
        .withTitle(generateTitle(random))
        .withGroups(List.of("g" + pickSkewed(8, random), "g" + pickSkewed(8, random)))
        .withTallies(isNegative ? 0 : votes, isNegative ? votes : 0)
        .at(Instant.ofEpochMilli(START_MILLIS + offsetMillis));
  }

  private static Action generateChange(int index, SplittableRandom random) {
    String post = "p" + (POST_COUNT * 10 + pickSkewed(POST_COUNT, random) * 1237 % POST_COUNT);
    return switch (random.nextInt(10)) {
      case 0 -> new PostEdit(post).withTitle(generateTitle(random));
      case 1 -> new PostEdit(post).withGroups(List.of("g" + pickSkewed(8, random)));
      case 2 -> new PostDelete("p" + (POST_COUNT * 10 + index));
      case 3, 4 -> new Vote("u" + index, post, random.nextBoolean() ? 1 : -1);
      default -> new Like("u" + index, post);
    };
  }

  private static String generateTitle(SplittableRandom random) {
    return "#t"
        + pickSkewed(20, random)
        + " #t"
        + pickSkewed(20, random)
        + (random.nextInt(50) == 0 ? MANY_HASHTAGS : "");
  }

  /** Returns a number below {@code bound} whose logarithm is uniformly distributed. */
  private static int pickSkewed(int bound, SplittableRandom random) {
    return (int) Math.pow(bound + 1, random.nextDouble()) - 1;
  }
}
