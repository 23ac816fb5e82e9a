package dev.fanfare.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.events.Click;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.PostEdit;
import dev.fanfare.events.Setting;
import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BucketUnit;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.testkit.servers.SharedServers;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Checks which events are counted by hour, and when hours and users are purged, with a manual
 * append time.
 */
class BoardHoursTest {
  private static final Duration RETENTION = Duration.ofDays(3);

  /** Half past the hour, so that the hour of an event that is just too late has not expired. */
  private static final Instant START = ProcessorFixture.NOON.plus(Duration.ofMinutes(30));

  private static ProcessorFixture startFixture(String zone, Instant start) {
    ProcessorFixture fixture =
        new ProcessorFixture(
            SharedServers.getRedisUri(),
            Map.of(Setting.SHARDS, "1", Setting.BOARD_DAYS, "5", Setting.ZONE, zone));
    fixture.useManualAppendTime(start);
    return fixture.start();
  }

  private static List<String> listKeys(ProcessorFixture fixture, String prefix) {
    fixture.sync();
    return fixture.keys(fixture.generation).stream()
        .filter(key -> key.startsWith("{0}:" + prefix))
        .toList();
  }

  private static List<String> fetchHour(ProcessorFixture fixture, String board, Instant time) {
    fixture.sync();
    return fetchCounts(
        fixture,
        BoardBucket.of(BucketUnit.HOUR, board, BucketUnit.toEpochHour(time.toEpochMilli())));
  }

  private static List<String> fetchCounts(ProcessorFixture fixture, BoardBucket bucket) {
    return fixture
        .store
        .getConnection()
        .getCommands()
        .zrangeWithScores(
            fixture.keys("").getKey(bucket.unit().getCountsTable(), bucket.entityId()), 0, -1)
        .toCompletableFuture()
        .join()
        .stream()
        .map(entry -> Codec.TEXT.decode(entry.getValue()) + "=" + (long) entry.getScore())
        .toList();
  }

  @Test
  void onlyTimelyEventsAreCountedByHourAndExpiredStateIsPurged() {
    try (ProcessorFixture fixture = startFixture("UTC", START)) {
      for (int ageDays = 4; ageDays < 3 * 365; ageDays += 30) {
        Instant time = START.minus(Duration.ofDays(ageDays));
        fixture.send(
            new Click("old").withUser("ana").at(time),
            new Post("ana", "p" + ageDays).withContent("#old").at(time));
      }
      assertThat(listKeys(fixture, "board-hour")).isEmpty();
      assertThat(listKeys(fixture, "late-posts")).isEmpty();
      assertThat(listKeys(fixture, "board-user")).isNotEmpty();

      Instant earliest = START.minus(RETENTION);
      Instant tooEarly = earliest.minusMillis(1);
      fixture.send(
          new Click("timely").at(earliest),
          new Click("late").at(tooEarly),
          new Post("ana", "timely").withContent("#a #b").at(earliest),
          new Post("ana", "deleted").withContent("#a #b").at(earliest),
          new Post("ana", "late").withContent("#a #late").at(tooEarly));
      assertThat(fetchHour(fixture, "topics", earliest)).containsExactly("timely=1");
      assertThat(fetchHour(fixture, "hashtags", earliest)).containsExactly("a=2", "b=2");

      // A change that arrives after 72 hours still applies to a post that was counted, and to no
      // other.
      fixture.appendTime = START.plus(Duration.ofMinutes(10));
      fixture.send(
          new PostEdit("late", null, "#b", null, null, null).event(),
          new PostDelete("late").event(),
          new PostDelete("deleted").event(),
          new PostEdit("timely", null, "#a #c", null, null, null).event());
      assertThat(fetchHour(fixture, "hashtags", earliest)).containsExactly("a=1", "c=1");

      // Stream time follows steps of less than a day immediately.
      for (int step = 1; step <= 12; step++) {
        fixture.appendTime = START.plus(Duration.ofHours(12L * step));
        fixture.send(
            new Click("t").event(), new Post("ana", "step" + step).withContent("#t").event());
      }
      assertThat(fetchHour(fixture, "topics", fixture.appendTime.minus(RETENTION)))
          .containsExactly("t=1");
      // A purge follows the commit that the sync awaits.
      await()
          .atMost(ProcessorFixture.TIMEOUT)
          .untilAsserted(
              () -> {
                assertThat(listKeys(fixture, "board-hour:")).hasSize(2 * 7);
                assertThat(listKeys(fixture, "board-user")).isEmpty();
                assertThat(listKeys(fixture, "late-posts")).isEmpty();
              });
      assertThat(fixture.rebuildAndDiff()).isEmpty();
    }
  }

  /**
   * Chatham goes from +13:45 to +12:45 at 14:00 UTC, so its 7 April has 25 hours that straddle 26
   * UTC hours.
   */
  @Test
  void hoursAreUtcInAZoneWithA45MinuteOffsetAndADaylightSavingChange() {
    Instant first = Instant.parse("2024-04-06T10:00:00Z");
    int hourCount = 26;
    try (ProcessorFixture fixture =
        startFixture("Pacific/Chatham", first.plus(Duration.ofHours(hourCount)))) {
      for (int quarter = 0; quarter < 4 * hourCount; quarter++) {
        fixture.send(new Click("t").at(first.plus(Duration.ofMinutes(15L * quarter))));
      }
      fixture.sync();
      long firstHour = BucketUnit.toEpochHour(first.toEpochMilli());
      for (int i = 0; i < hourCount; i++) {
        assertThat(fetchCounts(fixture, BoardBucket.of(BucketUnit.HOUR, "topics", firstHour + i)))
            .containsExactly("t=4");
      }
      assertThat(
              Stream.of(6, 7, 8)
                  .flatMap(
                      day ->
                          fetchCounts(
                              fixture,
                              BoardBucket.ofDay("topics", LocalDate.of(2024, 4, day).toEpochDay()))
                              .stream()))
          .containsExactly("t=1", "t=100", "t=3");
    }
  }
}
