package dev.fanfare.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.events.CartAdd;
import dev.fanfare.events.Click;
import dev.fanfare.events.Code;
import dev.fanfare.events.Event;
import dev.fanfare.events.Json;
import dev.fanfare.events.Like;
import dev.fanfare.events.Post;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unlike;
import dev.fanfare.events.Vote;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.status.RequestOutcomeReader;
import dev.fanfare.testkit.servers.SharedServers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Steps of a broker's clock neither lose events nor prevent expiry. */
class ClockStepTest {
  private static final Instant NOON = ProcessorFixture.NOON;
  private static final Instant NEXT_YEAR = NOON.plus(Duration.ofDays(365));

  private static ProcessorFixture startFixture() {
    var fixture = new ProcessorFixture(SharedServers.getRedisUri(), Map.of(Setting.SHARDS, "1"));
    fixture.useManualAppendTime(NOON);
    return fixture.start();
  }

  private static void sendEvents(ProcessorFixture fixture, String id) {
    fixture.send(
        new Click("t0").withId(id).at(NOON),
        new Vote(id, "p").withId(id).at(NOON),
        new CartAdd("ana", "tea").withId(id).at(NOON));
  }

  @Test
  void timestampOneYearAheadExpiresNothingAcrossARestartAndARebuild() {
    try (ProcessorFixture fixture = startFixture()) {
      fixture.send(new Post("ana", "p").at(NOON));
      sendEvents(fixture, "before");
      fixture.appendTime = NEXT_YEAR;
      sendEvents(fixture, "during");
      fixture.send(new Like("bo", "p").event());
      fixture.sync();
      fixture.stop();
      fixture.start().appendTime = NOON.plusSeconds(1);
      sendEvents(fixture, "after");
      sendEvents(fixture, "before");
      fixture.send(new Unlike("bo", "p").event());

      assertThat(fixture.sync()).isEqualTo(new OutcomeTotals(12, 3, 0, Map.of()));
      assertThat(fixture.getClickCount("t0")).isEqualTo(3);
      assertThat(fixture.getValue(PostSchema.STATES, "p").likes()).isZero();
      assertThat(fixture.rebuildAndDiff()).isEmpty();
    }
  }

  @Test
  void eventWithoutTimeSupersedesItsPredecessorAfterABackwardStep() {
    try (ProcessorFixture fixture = startFixture()) {
      fixture.send(new Post("ana", "p").at(NOON));
      fixture.send(new Like("bo", "p").event(), new Vote("bo", "p").event());
      assertThat(fixture.sync().countRejected()).isZero();
      assertThat(fixture.getValue(PostSchema.STATES, "p").likes()).isEqualTo(1);
      fixture.appendTime = NOON.minusSeconds(60);
      fixture.send(new Unlike("bo", "p").event());
      fixture.sync();
      assertThat(fixture.getValue(PostSchema.STATES, "p").likes()).isZero();
    }
  }

  @Test
  void stateExpiresOneDayAfterAnIdleYear() {
    try (ProcessorFixture fixture = startFixture()) {
      fixture.send(new Click("t0").withId("old").at(NOON));
      Event recent = new Click("t1").withId("recent").at(NEXT_YEAR);
      fixture.appendTime = NEXT_YEAR;
      fixture.send(recent);
      fixture.appendTime = NEXT_YEAR.plus(Duration.ofDays(1));
      fixture.send(recent, new Click("t0").withId("old").at(NOON), new Click("t1").at(NEXT_YEAR));

      assertThat(fixture.sync()).isEqualTo(new OutcomeTotals(3, 1, 0, Map.of(Code.TOO_LATE, 1L)));
      await().atMost(ProcessorFixture.TIMEOUT).until(() -> fixture.getClickCount("t0") == 0);
    }
  }

  @Test
  void streamTimeFollowsSparseTrafficButNoSingleOutlier() {
    PartitionClock clock = new PartitionClock();
    List<Long> streamDays = new ArrayList<>();
    for (long day : new long[] {10, 20, 30, 395, 30, 31}) {
      clock.observeTimestamp(Duration.ofDays(day).toMillis());
      Checkpoint.Position stored =
          Json.read(Json.write(clock.toPosition(0, -1)), Checkpoint.Position.class);
      clock = new PartitionClock();
      clock.restoreState(stored);
      streamDays.add(Duration.ofMillis(clock.getStreamTimeMillis()).toDays());
    }
    assertThat(streamDays).containsExactly(0L, 10L, 20L, 30L, 30L, 31L);
  }

  @Test
  void positionOfFormatOneIsReadable() {
    byte[] json =
        "{\"offset\":5,\"leaderEpoch\":0,\"clockMillis\":7}".getBytes(StandardCharsets.UTF_8);
    assertThat(Json.read(json, Checkpoint.Position.class).clockMillis()).isEqualTo(7);
  }

  @Test
  void brokerTenMinutesBehindStillReportsRejections() {
    try (ProcessorFixture fixture = startFixture()) {
      var headers = List.of(new CorrelationHeader(7, Duration.ofSeconds(90), 1).toHeader());
      long timestampMillis = Instant.now().minus(Duration.ofMinutes(10)).toEpochMilli();
      var unused =
          fixture.producer.send(
              new ProducerRecord<>(
                  fixture.generation.topicName(Topic.CLICKS),
                  0,
                  timestampMillis,
                  null,
                  new byte[] {'{'},
                  headers));
      fixture.sync();
      assertThat(new RequestOutcomeReader(fixture.store).fetchAndDelete(7).join().rejections())
          .extracting(RequestOutcomeReader.RejectionDetail::code)
          .containsExactly(Code.MALFORMED);
    }
  }
}
