package dev.fanfare.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Count;
import dev.fanfare.events.Setting;
import dev.fanfare.features.counters.CounterSchema;
import dev.fanfare.testkit.servers.SharedServers;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The id of an event without a time outlives --dedup-days. */
class UntimedIdTest {
  private static ProcessorFixture startFixture(int untimedIdDays) {
    var fixture =
        new ProcessorFixture(
            SharedServers.getRedisUri(),
            Map.of(
                Setting.SHARDS,
                "1",
                Setting.DEDUP_DAYS,
                "1",
                Setting.UNTIMED_ID_DAYS,
                Integer.toString(untimedIdDays)));
    fixture.useManualAppendTime(ProcessorFixture.NOON);
    return fixture.start();
  }

  private static void sendCounts(ProcessorFixture fixture, int from, int to) {
    IntStream.range(from, to).forEach(i -> fixture.send(new Count("n").withId("c" + i)));
  }

  private static void advanceDays(ProcessorFixture fixture, int dayCount) {
    for (int day = 0; day < dayCount; day++) {
      fixture.appendTime = fixture.appendTime.plus(Duration.ofDays(1));
      fixture.send(new Count("days").event());
    }
    fixture.sync();
  }

  private static long countKeys(ProcessorFixture fixture, String family) {
    return fixture.keys(fixture.generation).stream()
        .filter(key -> key.contains(":" + family + ":"))
        .count();
  }

  @Test
  void idsLeaveTheHeapAndNeverExpireByDefault() {
    try (ProcessorFixture fixture =
        startFixture(Integer.parseInt(Setting.UNTIMED_ID_DAYS.getDefaultValue()))) {
      sendCounts(fixture, 0, 100);
      advanceDays(fixture, 400);
      assertThat(countKeys(fixture, "ids")).isZero();
      sendCounts(fixture, 0, 150);
      assertThat(fixture.sync().duplicates()).isEqualTo(100);
      fixture.stop();
      fixture.start();
      sendCounts(fixture, 0, 200);
      assertThat(fixture.sync().duplicates()).isEqualTo(250);
      assertThat(fixture.getValue(CounterSchema.VALUES, "n")).isEqualTo(200);
      assertThat(fixture.rebuildAndDiff()).isEmpty();
    }
  }

  @Test
  void settingBoundsTheRetentionAndExpiredEntriesAreDeleted() {
    try (ProcessorFixture fixture = startFixture(5)) {
      sendCounts(fixture, 0, 100);
      advanceDays(fixture, 3);
      sendCounts(fixture, 99, 101);
      advanceDays(fixture, 3);
      assertThat(countKeys(fixture, "spilled-ids")).isEqualTo(1);
      sendCounts(fixture, 0, 101);
      assertThat(fixture.sync().duplicates()).isEqualTo(2);
      assertThat(fixture.getValue(CounterSchema.VALUES, "n")).isEqualTo(201);
    }
  }

  @Test
  void filterHasNoFalseNegativesAndFewFalsePositives() {
    long[] hashes = new Random(1).longs(100_000).toArray();
    ScalableBloomFilter filter = new ScalableBloomFilter(1 << 20);
    ScalableBloomFilter saturated = new ScalableBloomFilter(0);
    Arrays.stream(hashes).forEach(filter::addHash);
    Arrays.stream(hashes).forEach(saturated::addHash);
    assertThat(
            Arrays.stream(hashes)
                .allMatch(hash -> filter.mightContain(hash) && saturated.mightContain(hash)))
        .isTrue();
    assertThat(new Random(2).longs(100_000).filter(filter::mightContain).count()).isLessThan(1000);
  }
}
