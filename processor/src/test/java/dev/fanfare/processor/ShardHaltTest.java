package dev.fanfare.processor;

import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Like;
import dev.fanfare.events.Post;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.EffectType;
import dev.fanfare.features.posts.PostSortOrder;
import dev.fanfare.features.timelines.rules.MentionIndexEffect;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.Checkpoint.Position;
import dev.fanfare.store.EffectProgress;
import dev.fanfare.store.NotReadyException;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.write.CpuScheduler;
import dev.fanfare.store.write.ShardLease;
import dev.fanfare.store.write.ShardState;
import dev.fanfare.testkit.servers.RedisProcess;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class ShardHaltTest {
  private static void assertHalts(ProcessorFixture fixture, String cause) {
    assertThat(fixture.awaitNotReadyReason(cause)).contains("has halted", "fanfare rebuild");
    assertThatThrownBy(fixture::sync).hasCauseInstanceOf(NotReadyException.class);
  }

  @Test
  void aLogWhoseStartHasPassedTheCheckpointHalts() throws Exception {
    try (ProcessorFixture fixture = new ProcessorFixture().start()) {
      fixture.sendClicks(0, 100);
      fixture.sync();
      fixture.stop();
      fixture.sendClicks(100, 200);
      fixture.producer.flush();
      var partition = new TopicPartition(fixture.generation.topicName(Topic.CLICKS), 0);
      fixture
          .log
          .getAdmin()
          .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(-1)))
          .all()
          .get();

      assertHalts(fixture.start(), partition + " no longer contains offset");
    }
  }

  @Test
  void aLogThatEndsBeforeTheCheckpointHaltsAndStaysHaltedOnceItGrowsBack() {
    try (ProcessorFixture fixture = new ProcessorFixture()) {
      ShardLease lease =
          new ShardLease(fixture.store, fixture.generation, 0, new CpuScheduler(1).createPermit());
      lease.claim();
      new ShardState(lease, ProcessorSchema.REGISTRY.getSchema(), fixture.generation.settings(), 0)
          .commit(
              new Checkpoint(
                  Map.of(Topic.CLICKS, new Position(5, -1, 1)), OutcomeTotals.NONE, null));
      assertHalts(fixture.start(), "no longer contains offset 5");

      fixture.stop();
      fixture.sendClicks(0, 100);
      fixture.producer.flush();
      assertHalts(fixture.start(), "no longer contains offset 5");
    }
  }

  @Test
  void aRecreatedTopicHalts() throws Exception {
    try (ProcessorFixture fixture = new ProcessorFixture().start()) {
      fixture.sync();
      String topic = fixture.generation.topicName(Topic.CARTS);
      fixture.log.getAdmin().deleteTopics(List.of(topic)).all().get();
      fixture.log.getAdmin().createTopics(List.of(new NewTopic(topic, 2, (short) 1))).all().get();

      assertHalts(fixture, topic + " was deleted and recreated");
    }
  }

  /** Sends one mention of each of {@code posts} to shard 0, as if from the partition posts-1. */
  private static void sendMentions(ProcessorFixture fixture, long firstSequence, String... posts) {
    EffectBatch batch = new EffectBatch(Topic.POSTS, 1, new EffectProgress(firstSequence, 0));
    for (String post : posts) {
      Effect effect = new MentionIndexEffect("ana", post, 0, true);
      EffectType type = ProcessorSchema.REGISTRY.getEffectType(effect);
      batch.addEffect(type.tag(), type.codec().encode(effect));
    }
    var unused =
        fixture.producer.send(batch.drainToRecord(fixture.generation.topicName(Topic.RELAY), 0));
  }

  @Test
  void aGapInTheRelayHalts() {
    try (ProcessorFixture fixture = new ProcessorFixture().start()) {
      sendMentions(fixture, 7, "p");
      assertHalts(fixture, "has lost records from posts-1: expected sequence number 0, received 7");
    }
  }

  @Test
  void resentEffectsHaltOnlyIfTheyDifferFromThoseApplied() {
    try (ProcessorFixture fixture = new ProcessorFixture().start()) {
      sendMentions(fixture, 0, "p", "q");
      sendMentions(fixture, 0, "p");
      sendMentions(fixture, 0, "p", "q", "r");
      fixture.sync();
      sendMentions(fixture, 0, "other", "q", "r");
      assertHalts(fixture, "the first 3 effects from posts-1 differ from those already applied");
    }
  }

  @Test
  void aPartiallyAppliedCommitHalts() {
    try (ProcessorFixture fixture = new ProcessorFixture().start()) {
      byte[] likers = fixture.keys("p").getKey(PostSortOrder.LIKES.getTable(), SHARD);
      fixture
          .store
          .getConnection()
          .getCommands()
          .set(likers, new byte[1])
          .toCompletableFuture()
          .join();
      fixture.send(new Post("ana", "p").event(), new Like("bo", "p").event());

      assertHalts(fixture, "a commit was partially applied");
    }
  }

  @Test
  void aRedisWithAnEvictionPolicyIsRejected() {
    try (RedisProcess redis = RedisProcess.start();
        ProcessorFixture fixture = new ProcessorFixture(redis.getUri())) {
      redis.execute("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");

      assertThatThrownBy(fixture::start)
          .isInstanceOf(Unusable.class)
          .hasMessageContaining("noeviction");
    }
  }

  @Test
  void aRedisPopulatedFromAnotherLogIsRejected() {
    try (ProcessorFixture fixture = new ProcessorFixture()) {
      fixture.store.publishGeneration(
          1, new Generation(fixture.log.getNamespace(), "other", Settings.DEFAULTS));

      assertThatThrownBy(fixture::start)
          .isInstanceOf(Unusable.class)
          .hasMessageContaining("another Kafka log");
    }
  }
}
