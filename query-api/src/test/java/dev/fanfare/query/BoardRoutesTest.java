package dev.fanfare.query;

import static dev.fanfare.query.QueryApiFixture.extractField;
import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.events.Json;
import dev.fanfare.events.Post;
import dev.fanfare.events.Setting;
import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BoardQuery;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.features.boards.BoardSchema.BucketState;
import dev.fanfare.features.boards.BucketRange;
import dev.fanfare.features.boards.BucketUnit;
import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.write.ShardState;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.RedisCluster;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.SharedServers;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BoardRoutesTest {
  private static final LocalDate FIRST_DATE = LocalDate.parse("2019-10-20");
  private static final String THREE_DAY_QUERY = "?date=2019-10-22&days=3";
  private static final Map<Setting, String> ONE_SHARD = Map.of(Setting.SHARDS, "1");
  private static final BucketState EMPTY_DAY = new BucketState(0, 0, 0, false);

  private final Map<String, Long> expectedCounts = new HashMap<>();

  /**
   * Adds {@code counts} to the day {@code dayIndex} days after {@link #FIRST_DATE}, and commits.
   *
   * @param recent true if the log append time of the clicks is now, false if it is the epoch
   */
  private void addClicks(
      QueryApiFixture fixture,
      String board,
      int dayIndex,
      Map<String, Long> counts,
      boolean recent) {
    BoardBucket day = BoardBucket.ofDay(board, FIRST_DATE.toEpochDay() + dayIndex);
    long logAppendTimeMillis = recent ? System.currentTimeMillis() : 0;
    counts.forEach(
        (topic, count) -> {
          ShardState shard = fixture.getShardState(topic);
          BucketState before = shard.getOrDefault(BoardSchema.DAYS, board, day.field(), EMPTY_DAY);
          BucketState after =
              new BucketState(
                  before.total() + count, before.version() + 1, logAppendTimeMillis, false);
          shard.put(BoardSchema.DAYS, board, day.field(), after);
          shard.put(BoardSchema.NAMES, SHARD, board, 0L);
          shard.increment(BoardSchema.COUNTS, day.entityId(), topic, count);
          expectedCounts.merge(topic, count, Long::sum);
        });
    fixture.commit();
  }

  /**
   * Writes three days of mostly tied counts. The last {@code recentDayCount} have recent clicks.
   */
  private void populateBoard(QueryApiFixture fixture, int topicsPerDay, int recentDayCount) {
    Random random = new Random(topicsPerDay);
    for (int dayIndex = 0; dayIndex < 3; dayIndex++) {
      Map<String, Long> counts = new HashMap<>();
      while (counts.size() < topicsPerDay) {
        int topic = random.nextInt(2 * topicsPerDay);
        counts.put("t" + topic, 1L + random.nextInt(1 + 300 / (1 + topic)));
      }
      addClicks(fixture, "b", dayIndex, counts, dayIndex >= 3 - recentDayCount);
    }
  }

  private List<String> computeExpectedRanking() {
    List<String> lines = new ArrayList<>();
    expectedCounts.entrySet().stream()
        .map(sum -> new ScoredMember(sum.getValue(), sum.getKey()))
        .sorted(QueryApiFixture.RANKING_ORDER)
        .forEach(
            topic ->
                lines.add(
                    "{\"rank\":%d,\"topic\":\"%s\",\"count\":%d}"
                        .formatted(lines.size() + 1, topic.member(), topic.score())));
    return lines;
  }

  private void assertExactRanking(QueryApiFixture fixture, int limit) {
    List<String> expected = computeExpectedRanking();
    List<JsonNode> items =
        fixture.fetchAllItems("/v1/boards/b" + THREE_DAY_QUERY + "&limit=" + limit);
    assertThat(items).map(JsonNode::toString).isEqualTo(expected);
    for (int index : new int[] {0, 30, items.size() / 2, items.size() - 1}) {
      String topic = items.get(index).get("topic").asText();
      ObjectNode summary =
          (ObjectNode) fixture.client.getJson("/v1/boards/b/topics/" + topic + THREE_DAY_QUERY);
      assertThat((JsonNode) summary.retain("rank", "topic", "count")).isEqualTo(items.get(index));
    }
    assertThat(fixture.client.getJson("/v1/boards/b" + THREE_DAY_QUERY + "&page=3").get("items"))
        .containsExactlyElementsOf(items.subList(50, 75));
  }

  private static List<byte[]> listMaterializedRollupKeys(QueryApiFixture fixture) {
    List<byte[]> keys = new ArrayList<>();
    fixture.store.scanKeys(
        ShardKeys.getScanPattern(fixture.getGeneration()) + ":disposable:*", keys::addAll);
    return keys;
  }

  @Test
  void rollupIsExactForAnyNumberOfRecentlyUpdatedDays() {
    for (int recentDayCount = 0; recentDayCount <= 3; recentDayCount++) {
      expectedCounts.clear();

      try (QueryApiFixture fixture = new QueryApiFixture()) {
        populateBoard(fixture, 800, recentDayCount);
        assertExactRanking(fixture, 170);
        assertThat(listMaterializedRollupKeys(fixture)).hasSize(recentDayCount < 2 ? 8 : 0);
      }
    }
  }

  @Test
  void topicOutsideEveryDailyTopCanLeadTheRollupAndLateClicksAreCounted() {
    try (QueryApiFixture fixture = new QueryApiFixture(SharedServers.getRedisUri(), ONE_SHARD)) {
      for (int dayIndex = 0; dayIndex < 3; dayIndex++) {
        Map<String, Long> counts = new HashMap<>(Map.of("steady", 40L));
        for (int i = 0; i < 100; i++) {
          counts.put(dayIndex + "-" + i, 100L);
        }
        addClicks(fixture, "b", dayIndex, counts, dayIndex == 2);
      }
      assertThat(
              fixture
                  .client
                  .getJson("/v1/boards/b" + THREE_DAY_QUERY)
                  .at("/items/0/topic")
                  .asText())
          .isEqualTo("steady");
      addClicks(fixture, "b", 0, Map.of("2-7", 21L), false);
      assertThat(
              fixture
                  .client
                  .getJson("/v1/boards/b" + THREE_DAY_QUERY)
                  .at("/items/0/topic")
                  .asText())
          .isEqualTo("2-7");
      assertExactRanking(fixture, 100);
    }
  }

  @Test
  void largeRollupIsMaterializedOnlyForADeepReadAndAgainAfterDeletion() {
    try (QueryApiFixture fixture = new QueryApiFixture(SharedServers.getRedisUri(), ONE_SHARD)) {
      populateBoard(fixture, 20_000, 0);
      assertThat(fixture.client.getJson("/v1/boards/b" + THREE_DAY_QUERY).get("items"))
          .map(JsonNode::toString)
          .isEqualTo(computeExpectedRanking().subList(0, 25));
      assertThat(listMaterializedRollupKeys(fixture)).isEmpty();

      assertExactRanking(fixture, 1000);
      assertThat(listMaterializedRollupKeys(fixture)).hasSize(1);
      fixture.simulateKeyLoss(listMaterializedRollupKeys(fixture).get(0));
      fixture.commit();
      assertExactRanking(fixture, 1000);
    }
  }

  @Test
  void repeatedTopPageReadsOnlyTheBucketThatChanges() {
    try (RedisProcess redis = RedisProcess.start();
        QueryApiFixture fixture = new QueryApiFixture(redis.getUri(), ONE_SHARD)) {
      for (int dayIndex = 0; dayIndex < 3; dayIndex++) {
        addClicks(
            fixture,
            "b",
            dayIndex,
            IntStream.range(1, 300).boxed().collect(Collectors.toMap(i -> "t" + i, i -> (long) i)),
            dayIndex == 2);
      }
      String target = "/v1/boards/b" + THREE_DAY_QUERY;
      fixture.client.getJson(target);
      addClicks(fixture, "b", 2, Map.of("t200", 1000L), true);
      assertThat(
              redis.countCommands(
                  () ->
                      assertThat(fixture.client.getJson(target).get("items"))
                          .map(JsonNode::toString)
                          .isEqualTo(computeExpectedRanking().subList(0, 25))))
          .doesNotContainKey("expire")
          .hasEntrySatisfying("zrevrange", count -> assertThat(count).isLessThanOrEqualTo(2));

      // A topic outside the cached entries is read from the rollup, whose loss is detected.
      fixture.simulateKeyLoss(listMaterializedRollupKeys(fixture).get(0));
      addClicks(fixture, "b", 2, Map.of("t5", 2000L), true);
      assertExactRanking(fixture, 25);
    }
  }

  @Test
  void rollupIsExactWhenRedisIsOutOfMemory() {
    try (RedisProcess redis = RedisProcess.start();
        QueryApiFixture fixture = new QueryApiFixture(redis.getUri(), Map.of())) {
      populateBoard(fixture, 500, 0);
      redis.execute("CONFIG", "SET", "maxmemory", "1");
      assertExactRanking(fixture, 200);
      assertThat(listMaterializedRollupKeys(fixture)).isEmpty();
    }
  }

  @Test
  void concurrentLookupsOfLowRanksShareTheirScan() {
    try (RedisProcess redis = RedisProcess.start();
        QueryApiFixture fixture = new QueryApiFixture(redis.getUri(), ONE_SHARD)) {
      populateBoard(fixture, 8000, 3);
      List<String> ranking = computeExpectedRanking();
      QueryExecutor executor = new QueryExecutor(fixture.store);
      BucketRange range = new BucketRange(BucketUnit.DAY, FIRST_DATE.toEpochDay() + 2, 3);
      IntConsumer lookUpLowest =
          lookupCount ->
              Futures.invokeAll(
                      lookupCount,
                      i -> {
                        String expected = ranking.get(ranking.size() - 1 - 100 * i);
                        String topic = ApiClient.parseJson(expected).get("topic").asText();
                        return executor
                            .execute(
                                queries -> queries.boards().fetchTopicSummary("b", topic, range))
                            .thenApply(BoardQuery.TopicSummary::rank)
                            .thenAccept(
                                rank ->
                                    assertThat(Json.write(rank)).asString().isEqualTo(expected));
                      })
                  .join();

      long singleCalls = redis.countCommands(() -> lookUpLowest.accept(1)).get("zmscore");
      long concurrentCalls = redis.countCommands(() -> lookUpLowest.accept(16)).get("zmscore");

      // Two scans, and per lookup its own counts and two short rounds in each of three days.
      assertThat(singleCalls).isGreaterThan(30);
      assertThat(concurrentCalls).isLessThanOrEqualTo(2 * singleCalls + 16 * 9);
    }
  }

  @Test
  void rollupsAndPostsAreReadOnACluster() {
    try (RedisCluster cluster = RedisCluster.start();
        QueryApiFixture fixture = new QueryApiFixture(cluster.getUri(), Map.of())) {
      IntStream.range(0, 30).forEach(i -> fixture.putPost(new Post("{ana}", "{" + i + "}"), i, 1));
      populateBoard(fixture, 500, 1);
      assertExactRanking(fixture, 200);
      assertThat(listMaterializedRollupKeys(fixture)).hasSize(8);
      assertThat(fixture.fetchAllItems("/v1/posts?limit=7")).hasSize(30);
      assertThat(fixture.fetchAllItems("/v1/users/%7Bana%7D/timeline?limit=7")).hasSize(30);
    }
  }

  @Test
  void dayExpiredInOneShardIsExcludedFromAllShards() {
    try (QueryApiFixture fixture = new QueryApiFixture()) {
      addClicks(fixture, "b", 0, Map.of("x", 1L), false);
      addClicks(fixture, "b", 2, Map.of("x", 2L, "y", 5L), false);
      addClicks(fixture, "gone", 0, Map.of("x", 1L), false);
      addClicks(fixture, BoardSchema.LINKS, 1, Map.of("code", 1L), false);
      ShardState otherShard = fixture.getShardState((fixture.computeShard("x") + 1) % 8);
      for (String board : List.of("b", "gone")) {
        otherShard.put(
            BoardSchema.DAYS, board, "" + FIRST_DATE.toEpochDay(), new BucketState(0, 9, 0, true));
      }
      fixture.commit();

      JsonNode ranking = fixture.client.getJson("/v1/boards/b" + THREE_DAY_QUERY);
      assertThat(extractField(ranking.get("items"), "count")).containsExactly("5", "2");
      assertThat(ranking.get("expired").toString()).isEqualTo("[\"2019-10-20\"]");
      String seriesTarget = "/v1/boards/b/series" + THREE_DAY_QUERY + "&limit=2";
      assertThat(extractField(fixture.fetchAllItems(seriesTarget), "count"))
          .containsExactly("0", "0", "7");
      assertThat(extractField(fixture.fetchAllItems(seriesTarget + "&topic=y&topic=x"), "count"))
          .containsExactly("0", "0", "0", "0", "5", "2");
      assertThat(extractField(fixture.fetchAllItems("/v1/boards?limit=1"), "board"))
          .containsExactly("b", "links");
      assertThat(fixture.client.getJson("/v1/boards", "Public", "1").get("items").toString())
          .isEqualTo("[{\"board\":\"b\",\"first\":\"2019-10-22\",\"last\":\"2019-10-22\"}]");
    }
  }

  @Test
  void cursorRetainsTheRequestedDate() {
    try (QueryApiFixture fixture = new QueryApiFixture()) {
      addClicks(fixture, "b", 0, Map.of("x", 2L, "y", 1L), false);
      String cursor =
          fixture.client.getJson("/v1/boards/b?date=2019-10-20&limit=1").get("next").asText();
      assertThat(fixture.fetchAllItems("/v1/boards/b?limit=1", cursor).toString())
          .isEqualTo("[{\"rank\":2,\"topic\":\"y\",\"count\":1}]");
    }
  }
}
