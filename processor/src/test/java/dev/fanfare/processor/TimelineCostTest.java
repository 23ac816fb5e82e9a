package dev.fanfare.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Follow;
import dev.fanfare.events.Like;
import dev.fanfare.events.Post;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unfollow;
import dev.fanfare.features.posts.RenderedPost;
import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.features.timelines.TimelineSchema;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.testkit.servers.RedisProcess;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Bounds what follows, timeline pages and notification pages cost, in bytes and in Redis commands.
 */
class TimelineCostTest {

  private static RedisProcess redis;
  private static ProcessorFixture fixture;
  private static QueryExecutor executor;

  @BeforeAll
  static void startPipeline() {
    redis = RedisProcess.start();
    fixture = new ProcessorFixture(redis.getUri()).start();
    executor = new QueryExecutor(fixture.store);
  }

  @AfterAll
  static void stopPipeline() {
    fixture.close();
    redis.close();
  }

  private static void sendPost(String author, String post, int second) {
    fixture.send(new Post(author, post).at(ProcessorFixture.NOON.plusSeconds(second)));
  }

  private static Page<String> fetchPage(String user, ScoredMember after) {
    return executor
        .execute(queries -> queries.timelines().listTimeline(user, new PageRequest(after, 0, 25)))
        .join()
        .map(RenderedPost::getId);
  }

  /** Returns the ids {@code prefix + newest} down to {@code prefix + (newest - 24)}. */
  private static List<String> listIds(String prefix, int newest) {
    return IntStream.range(0, 25).mapToObj(i -> prefix + (newest - i)).toList();
  }

  /** Sums the sorted set commands, which an idle processor does not send. */
  private static long sumSortedSetCommands(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .filter(it -> it.getKey().startsWith("z"))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  private static long countInboxBytes(String user) {
    var commands = fixture.store.getConnection().getCommands();
    return Stream.of(TimelineSchema.INBOXES, TimelineSchema.INBOX_SNAPSHOTS)
        .mapToLong(
            family ->
                commands
                    .strlen(fixture.keys(user).getKey(family, user))
                    .toCompletableFuture()
                    .join())
        .sum();
  }

  private static long[] listRelayEndOffsets() {
    return fixture
        .log
        .listEndOffsets(fixture.generation, List.of(Topic.RELAY))
        .join()
        .get(Topic.RELAY);
  }

  private static long countRelayBytes(Runnable action) {
    long[] startOffsets = listRelayEndOffsets();
    action.run();
    long[] endOffsets = listRelayEndOffsets();
    long bytes = 0;
    try (var consumer = fixture.kafka.createConsumer(Map.of(), Map.of())) {
      for (int shard = 0; shard < endOffsets.length; shard++) {
        var partition = new TopicPartition(fixture.generation.topicName(Topic.RELAY), shard);
        consumer.assign(List.of(partition));
        consumer.seek(partition, startOffsets[shard]);
        while (consumer.position(partition) < endOffsets[shard]) {
          for (var record : consumer.poll(ProcessorFixture.TIMEOUT)) {
            bytes += record.value().length;
          }
        }
      }
    }
    return bytes;
  }

  @Test
  void followCopiesNoPostsAndUnfollowFreesWhatReadsCached() {
    IntStream.range(0, 1000).forEach(i -> sendPost("prolific", "prolific-" + i, i));
    fixture.sync();

    long relayBytes =
        countRelayBytes(
            () -> {
              fixture.send(new Follow("ana", "prolific").event());
              fixture.sync();
            });
    assertThat(relayBytes).isBetween(1L, 200L);
    assertThat(countInboxBytes("ana")).isBetween(1L, 50L);

    ScoredMember cursor = null;
    for (int newest = 999; newest > 0; newest -= 25) {
      Page<String> page = fetchPage("ana", cursor);
      assertThat(page.items()).isEqualTo(listIds("prolific-", newest));
      cursor = page.next();
    }
    assertThat(cursor).isNull();

    fixture.send(new Unfollow("ana", "prolific").event());
    fixture.sync();
    assertThat(countInboxBytes("ana")).isLessThan(50);
    assertThat(fetchPage("ana", null).items()).isEmpty();
  }

  @Test
  void followingManyAuthorsAfterTheirPostsSlowsOnlyTheFirstPage() {
    IntStream.range(0, 600).forEach(i -> sendPost("early" + i % 300, "early-" + i, i));
    fixture.sync();
    IntStream.range(0, 300).forEach(i -> fixture.send(new Follow("bo", "early" + i).event()));
    fixture.sync();

    Runnable readFirstPage =
        () -> assertThat(fetchPage("bo", null).items()).isEqualTo(listIds("early-", 599));
    assertThat(sumSortedSetCommands(redis.countCommands(readFirstPage))).isLessThan(150);
    assertThat(sumSortedSetCommands(redis.countCommands(readFirstPage))).isEqualTo(1);

    // The cached backfill hides neither a new post nor the posts of a new followee.
    sendPost("early0", "early-600", 600);
    sendPost("another", "early-601", 601);
    fixture.sync();
    fixture.send(new Follow("bo", "another").event());
    fixture.sync();
    assertThat(
            sumSortedSetCommands(
                redis.countCommands(
                    () ->
                        assertThat(fetchPage("bo", null).items())
                            .isEqualTo(listIds("early-", 601)))))
        .isLessThan(300);
  }

  @Test
  void onlyTheFirstPageAfterAnUnfollowReadsEveryFollowee() {
    int followeeCount = 20_000;
    IntStream.range(0, followeeCount)
        .forEach(i -> fixture.send(new Follow("cy", "rare" + i).event()));
    fixture.send(new Follow("cy", "frequent").event());
    fixture.sync();
    IntStream.range(0, 1200).forEach(i -> sendPost("rare" + i, "rare-" + i, i));
    IntStream.range(0, 2000).forEach(i -> sendPost("frequent", "frequent-" + i, 2000 + i));
    fixture.sync();
    fixture.send(new Unfollow("cy", "frequent").event());
    fixture.sync();

    Map<String, Long> firstPage =
        redis.countCommands(
            () -> assertThat(fetchPage("cy", null).items()).isEqualTo(listIds("rare-", 1199)));
    assertThat(sumSortedSetCommands(firstPage))
        .isBetween((long) followeeCount, followeeCount + 500L);
    // Each script call reads fewer than 200 followees, and most read many.
    assertThat(firstPage.get("evalsha")).isBetween(followeeCount / 200L, followeeCount / 20L);

    AtomicReference<ScoredMember> cursor = new AtomicReference<>();
    for (int newest = 1199; newest >= 200; newest -= 25) {
      List<String> expectedIds = listIds("rare-", newest);
      Map<String, Long> laterPage =
          redis.countCommands(
              () -> {
                Page<String> page = fetchPage("cy", cursor.get());
                assertThat(page.items()).isEqualTo(expectedIds);
                cursor.set(page.next());
              });
      assertThat(sumSortedSetCommands(laterPage)).isLessThan(12);
    }
  }

  @Test
  void notificationPageReadsOnlyItsOwnItems() {
    IntStream.range(0, 300).forEach(i -> sendPost("famous", "famous-" + i, 0));
    for (int fan = 0; fan < 1500; fan++) {
      Instant time = ProcessorFixture.NOON.plusMillis(fan);
      fixture.send(
          new Like("fan" + fan, "famous-" + fan % 300).at(time),
          new Follow("fan" + fan, "famous").at(time));
    }
    fixture.sync();

    Map<String, Long> commands =
        redis.countCommands(
            () -> {
              var result =
                  executor
                      .execute(
                          queries ->
                              queries
                                  .notifications()
                                  .listNotifications("famous", PageRequest.ofFirstPage(25)))
                      .join();
              assertThat(result.unreadCount()).isEqualTo(100);
              assertThat(result.page().items().get(24).users())
                  .containsExactly("fan1487", "fan1187", "fan887");
            });

    // Two indexes per shard, the followers and mentions, and the likers of 13 posts.
    assertThat(sumSortedSetCommands(commands)).isLessThan(30);
  }
}
