package dev.fanfare.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.events.Click;
import dev.fanfare.events.Code;
import dev.fanfare.events.Count;
import dev.fanfare.events.Like;
import dev.fanfare.events.Post;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Vote;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.voting.VoteSchema;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.read.PackedTableReader;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.testkit.servers.SharedServers;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetentionEnforcementTest {
  private static final Map<Setting, String> SHORT_RETENTION =
      Map.of(
          Setting.SHARDS,
          "1",
          Setting.DEDUP_DAYS,
          "2",
          Setting.VOTING_DAYS,
          "1",
          Setting.BOARD_DAYS,
          "4");

  /**
   * Sends identical traffic on each day in [{@code from}, {@code to}), appended at its event time.
   */
  private static void sendDailyTraffic(ProcessorFixture fixture, int from, int to) {
    for (int day = from; day < to; day++) {
      fixture.appendTime = ProcessorFixture.NOON.plus(Duration.ofDays(day));
      fixture.send(new Post("ana", "p" + day).at(fixture.appendTime));
      for (int i = 0; i < 20; i++) {
        fixture.send(new Click("t" + i % 10).withId(day + "-" + i).at(fixture.appendTime));
        fixture.send(new Vote("u" + i, "p" + day).withId(day + "-" + i).at(fixture.appendTime));
      }
    }
    fixture.sync();
  }

  private static Map<String, Long> countKeysByFamily(ProcessorFixture fixture) {
    return fixture.keys(fixture.generation).stream()
        .map(key -> key.split(":", -1)[1])
        .filter(Set.of("ids", "board")::contains)
        .collect(Collectors.groupingBy(family -> family, Collectors.counting()));
  }

  private static int countStoredBallots(ProcessorFixture fixture) {
    var reader =
        new PackedTableReader<>(
            fixture.store.getConnection(),
            new ShardKeys(fixture.generation, 0),
            VoteSchema.BALLOTS);
    return IntStream.range(0, 20).map(i -> reader.fetchMembers("u" + i).join().size()).sum();
  }

  @Test
  void keyCountIsBoundedLateDuplicatesAreRejectedAndARebuildMatches() {
    try (ProcessorFixture fixture =
        new ProcessorFixture(SharedServers.getRedisUri(), SHORT_RETENTION)) {
      fixture.useManualAppendTime(ProcessorFixture.NOON);
      fixture.start();
      // ids: 3 days for each of 2 topics; board: 5 days.
      Map<String, Long> steadyState = Map.of("ids", 6L, "board", 5L);
      for (int until : new int[] {10, 20, 40}) {
        sendDailyTraffic(fixture, until == 10 ? 0 : until / 2, until);
        await()
            .atMost(ProcessorFixture.TIMEOUT)
            .untilAsserted(() -> assertThat(countKeysByFamily(fixture)).isEqualTo(steadyState));
        // Ballots: 20 on each of 4 days.
        await()
            .atMost(ProcessorFixture.TIMEOUT)
            .untilAsserted(() -> assertThat(countStoredBallots(fixture)).isEqualTo(80));
      }
      OutcomeTotals before = fixture.sync();
      Instant expiredTime = fixture.appendTime.minus(Duration.ofDays(3));

      fixture.send(new Click("t0").withId("36-0").at(expiredTime));
      fixture.send(new Click("t0").at(ProcessorFixture.NOON));
      fixture.send(new Vote("u0", "p0").withId("0-0").at(ProcessorFixture.NOON));
      OutcomeTotals expectedTotals =
          before.plus(new OutcomeTotals(0, 0, 0, Map.of(Code.TOO_LATE, 3L)));
      assertThat(fixture.sync()).isEqualTo(expectedTotals);
      assertThat(fixture.log.listDeadLetters())
          .hasSize(3)
          .allMatch(each -> each.message().contains("fanfare rebuild"));
      assertThat(fixture.getValue(PostSchema.STATES, "p0").votes()).isEqualTo(21);
      assertThat(fixture.getValue(PostSchema.STATES, "p0").votersPurged()).isTrue();

      // Events that need no dedup are still accepted, and a recent duplicate is still detected.
      fixture.send(
          new Like("u0", "p0").withId("like").at(ProcessorFixture.NOON),
          new Click("t0").at(expiredTime));
      fixture.send(new Click("t0").withId("39-0").at(fixture.appendTime));
      assertThat(fixture.sync())
          .isEqualTo(expectedTotals.plus(new OutcomeTotals(2, 1, 0, Map.of())));

      assertThat(fixture.rebuildAndDiff()).isEmpty();
    }
  }

  @Test
  void spilledIdsExpireAndTheirKeysAreDeleted() {
    try (ProcessorFixture fixture =
        new ProcessorFixture(SharedServers.getRedisUri(), SHORT_RETENTION)) {
      fixture.useManualAppendTime(ProcessorFixture.NOON);
      fixture.start(Processor.Options.DEFAULT.withHeapBudget(new HeapBudget(0))).sendClicks(0, 100);
      fixture.sync();
      long bytes = sumSpilledBytes(fixture);
      assertThat(bytes).isEqualTo(100 * 12);

      for (int day = 1; day <= 3; day++) {
        fixture.appendTime = ProcessorFixture.NOON.plus(Duration.ofDays(day));
        fixture.send(new Count("days").event());
      }
      fixture.sendClicks(0, 100);
      assertThat(fixture.sync())
          .isEqualTo(new OutcomeTotals(103, 0, 0, Map.of(Code.TOO_LATE, 100L)));
      assertThat(sumSpilledBytes(fixture)).isZero();
    }
  }

  private static long sumSpilledBytes(ProcessorFixture fixture) {
    String prefix = fixture.log.getNamespace() + ":" + fixture.generation.id() + ":";
    return fixture.keys(fixture.generation).stream()
        .filter(key -> key.contains(":spilled-ids:"))
        .mapToLong(
            key ->
                fixture
                    .store
                    .getConnection()
                    .getCommands()
                    .strlen(Codec.TEXT.encode(prefix + key))
                    .toCompletableFuture()
                    .join())
        .sum();
  }

  @Test
  void retentionUsesLogAppendTimeNotEventTime() {
    try (ProcessorFixture fixture =
        new ProcessorFixture(SharedServers.getRedisUri(), SHORT_RETENTION)) {
      fixture.useManualAppendTime(ProcessorFixture.NOON.plus(Duration.ofDays(1000)));
      fixture.start();
      for (int day = 0; day < 10; day++) {
        fixture.sendClicks(0, 10 * (day + 1));
        fixture.appendTime = fixture.appendTime.plus(Duration.ofDays(1));
      }

      assertThat(fixture.sync()).isEqualTo(new OutcomeTotals(100, 450, 0, Map.of()));
      assertThat(fixture.getClickCounts()).containsOnly(10L);
    }
  }
}
