package dev.fanfare.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.events.Click;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Generation;
import dev.fanfare.events.Like;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.log.Manifest;
import dev.fanfare.log.Removals;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.Outcome;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.Table;
import dev.fanfare.store.write.CpuScheduler;
import dev.fanfare.store.write.CpuScheduler.CpuPermit;
import dev.fanfare.store.write.ShardLease;
import dev.fanfare.testkit.servers.SharedServers;
import dev.fanfare.testkit.workload.Workload;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The two constraints of {@link Effect}, on one shard whose partitions the test interleaves. */
class EffectConstraintsTest {
  private static final Table<Long> TABLE = Table.hash("test-table", Codec.LONG);

  private final Redis redis = Redis.connect(SharedServers.getRedisUri());
  private final NamespaceStore store = new NamespaceStore(redis, SharedServers.newNamespace());

  @AfterEach
  void closeConnections() {
    store.close();
    redis.close();
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void everyInterleavingOfTopicsSendsTheSameEffects(long seed) {
    List<Event> events = Workload.generate(seed, 3000);
    SingleShard first = new SingleShard(ProcessorSchema.REGISTRY, events);
    first.applyInRandomOrder(new Random(seed));
    assertThat(first.getEffectsBySource()).containsKeys(Topic.POSTS, Topic.FOLLOWS, Topic.RELAY);

    // After a crash, a shard finds the relay partition as its predecessor wrote it.
    List<Topic> reversed = new ArrayList<>(Topic.ALL);
    Collections.reverse(reversed);
    for (List<Topic> order : List.of(Topic.ALL, reversed)) {
      SingleShard second = new SingleShard(ProcessorSchema.REGISTRY, events);
      second.applyTopicByTopic(order, first.producer.history());
      assertThat(second.getEffectsBySource()).isEqualTo(first.getEffectsBySource());
    }
  }

  @Test
  void effectThatDependsOnAnotherTopicDiffersBetweenInterleavings() {
    Feature feature =
        registry ->
            registry
                .addTables(TABLE)
                .addEffect("chained", ChainedEffect.class, 1)
                .addRule(
                    Click.class,
                    (event, context) -> {
                      context.put(TABLE, "", "clicked", 1L);
                      return Outcome.APPLIED;
                    })
                .addRule(
                    Like.class,
                    (event, context) -> {
                      if (context.get(TABLE, "", "clicked") != null) {
                        context.send(0, new ChainedEffect(0));
                      }
                      return Outcome.APPLIED;
                    });
    List<Event> events = List.of(new Click("t").event(), new Like("u", "p").event());
    SingleShard first = new SingleShard(ProcessorSchema.createRegistry(List.of(feature)), events);
    SingleShard second = new SingleShard(ProcessorSchema.createRegistry(List.of(feature)), events);
    first.applyTopicByTopic(List.of(Topic.CLICKS, Topic.VOTES), List.of());
    second.applyTopicByTopic(List.of(Topic.VOTES, Topic.CLICKS), List.of());
    assertThat(second.getEffectsBySource()).isNotEqualTo(first.getEffectsBySource());
  }

  @Test
  void effectSentBeyondItsDeclaredDepthThrows() {
    Feature feature =
        registry ->
            registry
                .addEffect("chained", ChainedEffect.class, 1)
                .addRule(
                    Click.class,
                    (event, context) -> {
                      context.send(0, new ChainedEffect(1));
                      return Outcome.APPLIED;
                    });
    SingleShard shard =
        new SingleShard(
            ProcessorSchema.createRegistry(List.of(feature)), List.of(new Click("t").event()));
    assertThatThrownBy(() -> shard.applyInRandomOrder(new Random(1)))
        .hasMessageContaining("the effect chained has depth 1 but was sent at depth 1");
  }

  @Test
  void writeToUnregisteredTableThrows() {
    Feature feature =
        registry ->
            registry.addRule(
                Click.class,
                (event, context) -> {
                  context.put(TABLE, "", "clicked", 1L);
                  return Outcome.APPLIED;
                });
    SingleShard shard =
        new SingleShard(
            ProcessorSchema.createRegistry(List.of(feature)), List.of(new Click("t").event()));
    assertThatThrownBy(() -> shard.applyInRandomOrder(new Random(1)))
        .hasMessageContaining("the key family test-table is not registered");
  }

  record ChainedEffect(int remainingCount) implements Effect {
    @Override
    public void apply(RuleContext context) {
      if (remainingCount > 0) {
        context.send(0, new ChainedEffect(remainingCount - 1));
      }
    }
  }

  /** A generation with one shard in real Redis, whose partitions are in memory. */
  private final class SingleShard {
    private static final long APPEND_TIME_MILLIS = 1_900_000_000_000L;

    final MockProducer<byte[], byte[]> producer =
        new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
    private final Map<Topic, Deque<InputRecord>> partitions = new EnumMap<>(Topic.class);
    private final BatchApplier applier;
    private long nextOffset;

    SingleShard(FeatureRegistry registry, List<Event> events) {
      Settings settings = new Settings(Map.of(Setting.SHARDS, "1", Setting.PUSH_FOLLOWERS, "3"));
      Generation generation =
          new Generation(
              store.getNamespace(), UUID.randomUUID().toString().substring(24), settings);
      Manifest manifest =
          new Manifest(
              2, 1, "secret", generation, Map.of(), Map.of(), Map.of(), null, null, Removals.NONE);
      CpuPermit permit = new CpuScheduler(1).createPermit();
      ShardLease lease = new ShardLease(store, generation, 0, permit);
      applier =
          new BatchApplier(
              new ShardAssignment(
                  manifest, 0, registry, ProcessingListener.NONE, new HeapBudget(64 << 20)),
              lease,
              new Outbox(producer, producer::close, permit),
              new RecordQuarantine(),
              lease.claim().checkpoint(),
              checkpoint -> {});
      applier.resume();
      Topic.ALL.forEach(topic -> partitions.put(topic, new ArrayDeque<>()));
      for (Event event : events) {
        Topic topic = event.action().type().getTopic();
        partitions.get(topic).add(createRecord(topic, EventJson.write(event), new RecordHeaders()));
      }
    }

    private InputRecord createRecord(Topic topic, byte[] value, Headers headers) {
      var record =
          new ConsumerRecord<>(
              topic.toString(),
              0,
              nextOffset++,
              APPEND_TIME_MILLIS,
              TimestampType.LOG_APPEND_TIME,
              0,
              0,
              (byte[]) null,
              value,
              headers,
              Optional.empty());
      PartitionClock clock = new PartitionClock();
      clock.restoreState(new Checkpoint.Position(0, -1, APPEND_TIME_MILLIS));
      return new InputRecord(topic, record, APPEND_TIME_MILLIS, clock);
    }

    private List<InputRecord> unpackEffects(List<ProducerRecord<byte[], byte[]>> sent) {
      return sent.stream()
          .filter(record -> record.topic().contains(".relay."))
          .flatMap(
              record ->
                  EffectBatch.unpackEffects(
                      createRecord(Topic.RELAY, record.value(), record.headers()))
                      .stream())
          .toList();
    }

    /**
     * Applies every partition to its end in short random runs, with its own effects as the relay.
     */
    void applyInRandomOrder(Random random) {
      int relayedCount = 0;
      while (partitions.values().stream().anyMatch(partition -> !partition.isEmpty())) {
        apply(Topic.ALL.get(random.nextInt(Topic.ALL.size())), 1 + random.nextInt(40));
        var sent = producer.history();
        partitions.get(Topic.RELAY).addAll(unpackEffects(sent.subList(relayedCount, sent.size())));
        relayedCount = sent.size();
      }
    }

    void applyTopicByTopic(List<Topic> order, List<ProducerRecord<byte[], byte[]>> relay) {
      partitions.get(Topic.RELAY).addAll(unpackEffects(relay));
      order.forEach(topic -> apply(topic, Integer.MAX_VALUE));
    }

    private void apply(Topic topic, int maxRecords) {
      List<InputRecord> records = new ArrayList<>();
      while (records.size() < maxRecords && !partitions.get(topic).isEmpty()) {
        records.add(partitions.get(topic).remove());
      }
      applier.applyRecords(records);
      applier.commit();
    }

    /** Returns the sequence of encoded effects that each topic sent. */
    Map<Topic, List<String>> getEffectsBySource() {
      Map<Topic, List<String>> effects = new EnumMap<>(Topic.class);
      for (InputRecord effect : unpackEffects(producer.history())) {
        effects
            .computeIfAbsent(effect.envelope.batchOrigin().topic(), unused -> new ArrayList<>())
            .add(effect.envelope.tag() + " " + HexFormat.of().formatHex(effect.value));
      }
      return effects;
    }
  }
}
