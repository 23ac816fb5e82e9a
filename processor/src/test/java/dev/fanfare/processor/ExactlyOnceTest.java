package dev.fanfare.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fanfare.events.Click;
import dev.fanfare.events.Code;
import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Post;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Vote;
import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.ShardMetadata;
import dev.fanfare.store.write.CpuScheduler;
import dev.fanfare.store.write.FencedException;
import dev.fanfare.store.write.ShardLease;
import dev.fanfare.store.write.ShardState;
import dev.fanfare.testkit.servers.FaultInjectingProxy;
import dev.fanfare.testkit.servers.RedisCluster;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.SharedServers;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class ExactlyOnceTest {
  @Test
  void aCrashBetweenForwardAndCommitCountsOnceEvenWithNoId() {
    try (RedisProcess redis = RedisProcess.start();
        ProcessorFixture fixture = new ProcessorFixture(redis.getUri()).start()) {
      fixture.sendClicks(0, 10);
      fixture.sync();
      // Out of memory, Redis rejects the commit after Kafka has acknowledged the forwarded events.
      redis.execute("CONFIG", "SET", "maxmemory", "1");
      fixture.sendMispartitionedClicks(10);
      await().atMost(ProcessorFixture.TIMEOUT).until(() -> fixture.countRecords(Topic.CLICKS) > 20);
      fixture.awaitNotReadyReason("OOM");
      fixture.stop();
      redis.execute("CONFIG", "SET", "maxmemory", "0");

      assertThat(fixture.start().sync().applied()).isEqualTo(20);
      assertThat(fixture.countRecords(Topic.CLICKS))
          .as("some forwards were written twice")
          .isGreaterThan(30);
      assertThat(fixture.getClickCounts()).containsOnly(2L);
    }
  }

  @Test
  void aZombieOwnerCanNeitherReadNorCommit() {
    try (ProcessorFixture fixture = new ProcessorFixture()) {
      ShardLease zombie =
          new ShardLease(
              fixture.store,
              fixture.generation,
              fixture.generation.settings().computeShard("t0"),
              new CpuScheduler(1).createPermit());
      ShardMetadata claimed = zombie.claim();
      ShardState state =
          new ShardState(
              zombie, ProcessorSchema.REGISTRY.getSchema(), fixture.generation.settings(), 1 << 20);
      state.increment(
          BoardSchema.COUNTS,
          BoardBucket.ofDay("topics", LocalDate.parse("2019-10-22").toEpochDay()).entityId(),
          "t0",
          1000);
      fixture.start().sendClicks(0, 100);
      fixture.sync();

      assertThatThrownBy(() -> state.commit(claimed.checkpoint()))
          .isInstanceOf(FencedException.class);
      assertThatThrownBy(zombie::checkNotFenced).isInstanceOf(FencedException.class);
      assertThat(fixture.getClickCounts()).containsOnly(10L);
    }
  }

  @Test
  void theAssigneeReacquiresAShardThatAZombieClaimed() {
    try (ProcessorFixture fixture = new ProcessorFixture().start()) {
      fixture.sendClicks(0, 100);
      fixture.sync();
      new ShardLease(fixture.store, fixture.generation, 0, new CpuScheduler(1).createPermit())
          .claim();
      fixture.sendClicks(50, 200);

      assertThat(fixture.sync()).isEqualTo(new OutcomeTotals(200, 50, 0, Map.of()));
      assertThat(fixture.getClickCounts()).containsOnly(20L);
    }
  }

  @Test
  void anIdleProcessorRepopulatesAFlushedOrRestoredRedis() {
    try (RedisProcess redis = RedisProcess.start();
        ProcessorFixture fixture = new ProcessorFixture(redis.getUri()).start()) {
      fixture.sendClicks(0, 100);
      fixture.sync();
      byte[] older = redis.takeSnapshot();
      fixture.sendMispartitionedClicks(10);
      fixture.sendClicks(0, 200);
      OutcomeTotals totals = fixture.sync();

      redis.restoreSnapshot(older);
      assertThat(fixture.sync()).isEqualTo(totals);
      assertThat(fixture.getClickCounts()).containsOnly(21L);

      redis.execute("FLUSHALL");
      assertThat(fixture.sync()).isEqualTo(totals);
      assertThat(fixture.getClickCounts()).containsOnly(21L);
    }
  }

  @Test
  void aCommitWithALostReplyIsAppliedOnce() {
    try (FaultInjectingProxy proxy = FaultInjectingProxy.start(SharedServers.getRedisUri());
        ProcessorFixture fixture = new ProcessorFixture(proxy.getUri()).start()) {
      fixture.sendClicks(0, 10);
      fixture.sync();
      proxy.dropReplyTo("ZINCRBY");
      fixture.send(new Click("t0").at(ProcessorFixture.NOON));

      assertThat(fixture.sync().applied()).isEqualTo(11);
      assertThat(proxy.getDroppedReplyCount()).isEqualTo(1);
      assertThat(fixture.getClickCount("t0")).isEqualTo(2);
    }
  }

  @Test
  void aClusterCountsOnceDuringSlotMigration() {
    try (RedisCluster cluster = RedisCluster.start();
        ProcessorFixture fixture = new ProcessorFixture(cluster.getUri()).start()) {
      fixture.sendClicks(0, 1000);
      fixture.sync();
      int slot = cluster.getSlot("{0}");
      RedisProcess from = cluster.getSlotOwner(slot);
      fixture.sendClicks(0, 5000);
      cluster.migrateSlot(
          slot,
          cluster.getPrimaries().stream()
              .filter(node -> !node.equals(from))
              .findFirst()
              .orElseThrow());
      fixture.sendMispartitionedClicks(10);

      assertThat(fixture.sync()).isEqualTo(new OutcomeTotals(5010, 1000, 0, Map.of()));
      assertThat(fixture.getClickCounts()).containsOnly(501L);
    }
  }

  @Test
  void spilledIdsAreStillDeduplicated() {
    try (ProcessorFixture fixture =
        new ProcessorFixture()
            .start(Processor.Options.DEFAULT.withHeapBudget(new HeapBudget(8 * 1024)))) {
      fixture.sendClicks(0, 3000);
      fixture.sync();
      fixture.sendClicks(0, 4000);
      fixture.sendClicks(3500, 4000);
      assertThat(fixture.sync()).isEqualTo(new OutcomeTotals(4000, 3500, 0, Map.of()));

      fixture.stop();
      fixture.start().sendClicks(0, 5000);
      assertThat(fixture.sync()).isEqualTo(new OutcomeTotals(5000, 7500, 0, Map.of()));
      fixture.stop();
      fixture
          .start(Processor.Options.DEFAULT.withHeapBudget(new HeapBudget(1024)))
          .sendClicks(0, 6000);
      assertThat(fixture.sync()).isEqualTo(new OutcomeTotals(6000, 12_500, 0, Map.of()));
      assertThat(fixture.getClickCounts()).containsOnly(600L);
    }
  }

  @Test
  void aDuplicateIsDetectedRegardlessOfItsEventTime() {
    try (ProcessorFixture fixture = new ProcessorFixture().start()) {
      Event click = new Click("t0").withId("c");
      fixture.send(
          click.at(ProcessorFixture.NOON),
          click.at(ProcessorFixture.NOON.plus(Duration.ofDays(30))),
          click);
      fixture.send(new Click("t0", "other", 1).withId("c"), new Count("t0").withId("c"));

      assertThat(fixture.sync()).isEqualTo(new OutcomeTotals(3, 2, 0, Map.of()));
    }
  }

  @Test
  void pendingVotesThatSpanSeveralCommitsAreAllApplied() {
    try (ProcessorFixture fixture = new ProcessorFixture().start()) {
      for (int i = 0; i < 40_000; i++) {
        fixture.send(new Vote("u" + i, "p").withId("v" + i).at(ProcessorFixture.NOON));
      }
      fixture.send(new Vote("u0", "p").withId("v0").at(ProcessorFixture.NOON));
      fixture.send(
          new Vote("late", "p").withId("late").at(ProcessorFixture.NOON.plus(Duration.ofDays(8))));
      assertThat(fixture.sync()).isEqualTo(new OutcomeTotals(0, 1, 40_001, Map.of()));

      fixture.send(new Post("ana", "p").at(ProcessorFixture.NOON));
      assertThat(fixture.sync())
          .isEqualTo(new OutcomeTotals(40_001, 1, 0, Map.of(Code.VOTING_CLOSED, 1L)));
      assertThat(fixture.keys(fixture.generation)).noneMatch(key -> key.contains(":waiting:"));

      fixture.send(new Vote("late", "p").withId("late").at(ProcessorFixture.NOON));
      fixture.sync();
      assertThat(fixture.getValue(PostSchema.STATES, "p").votes())
          .as("a refusal uses up no id")
          .isEqualTo(40_002);
    }
  }

  @Test
  void abortedRecordsAreSkippedAndInvalidRecordsAreRejected() {
    try (ProcessorFixture fixture = new ProcessorFixture().start();
        var transactional =
            fixture.kafka.createProducer(
                Map.of("transactional.id", fixture.log.getNamespace().name()))) {
      var click =
          new ProducerRecord<byte[], byte[]>(
              fixture.generation.topicName(Topic.CLICKS),
              "t0".getBytes(UTF_8),
              EventJson.write(new Click("t0").at(ProcessorFixture.NOON)));
      transactional.initTransactions();
      fixture.send(Topic.CLICKS, 0, null);
      fixture.send(Topic.CLICKS, 1, new byte[] {(byte) 0xff, 0, '{'});
      fixture.send(Topic.CLICKS, 0, new byte[Limits.MAX_EVENT_BYTES + 1]);
      fixture.producer.flush();
      for (boolean commit : new boolean[] {false, true, false}) {
        transactional.beginTransaction();
        var unused = transactional.send(click);
        transactional.flush();
        if (commit) {
          transactional.commitTransaction();
        } else {
          transactional.abortTransaction();
        }
      }

      assertThat(fixture.sync())
          .isEqualTo(new OutcomeTotals(1, 0, 0, Map.of(Code.MALFORMED, 2L, Code.TOO_LARGE, 1L)));
      assertThat(fixture.getClickCount("t0")).isEqualTo(1);
      assertThat(fixture.log.listDeadLetters())
          .hasSize(3)
          .allMatch(each -> each.event().length() <= 1024);
    }
  }

  @Test
  void anIdleProcessorWakesForEveryRecord() throws InterruptedException {
    try (ProcessorFixture fixture = new ProcessorFixture().start()) {
      for (int round = 1; round <= 2; round++) {
        fixture.sync();
        Thread.sleep(4200);
        fixture.sendClicks(10 * round, 10 * round + 10);
        assertThat(fixture.sync().applied()).isEqualTo(10L * round);
      }
    }
  }
}
