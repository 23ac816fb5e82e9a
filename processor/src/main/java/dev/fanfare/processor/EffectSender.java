package dev.fanfare.processor;

import dev.fanfare.events.Topic;
import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.EffectType;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.store.EffectProgress;
import dev.fanfare.store.write.ShardState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Sends one shard's effects, with consecutive sequence numbers per source partition and target
 * shard.
 */
final class EffectSender {
  private final ShardState state;
  private final Outbox outbox;
  private final int shard;
  private final int shardCount;
  private final String relayTopic;

  /** Indexed by source topic and target shard. The element of an unused pair is null. */
  private final @Nullable EffectBatch[] batches;

  /** The indexes of the batches that have had effects since the last commit. */
  private final BitSet changedIndexes = new BitSet();

  /** The batches that the current record has filled. They must not be sent if it fails. */
  private final List<ProducerRecord<byte[], byte[]>> fullBatches = new ArrayList<>();

  /** Per source topic, whether it has ever sent an effect. An unknown topic is absent. */
  private final Map<Topic, Boolean> sentByTopic = new EnumMap<>(Topic.class);

  /** The tracker of the record being applied; null unless its request is awaited. */
  @Nullable EffectTracker tracker;

  EffectSender(ShardState state, Outbox outbox, ShardAssignment assignment) {
    this.state = state;
    this.outbox = outbox;
    shard = assignment.shard();
    shardCount = assignment.getGeneration().settings().getShardCount();
    relayTopic = assignment.getGeneration().topicName(Topic.RELAY);
    batches = new EffectBatch[Topic.ALL.size() * shardCount];
  }

  /** Sends an effect caused by a record of {@code sourceTopic}. */
  void sendEffect(Topic sourceTopic, int targetShard, EffectType type, Effect effect) {
    int index = sourceTopic.ordinal() * shardCount + targetShard;
    EffectBatch batch = batches[index];
    if (batch == null) {
      EffectProgress start =
          state.getOrDefault(
              EffectProgress.SENT,
              sourceTopic.toString(),
              Integer.toString(targetShard),
              EffectProgress.START);
      batch = new EffectBatch(sourceTopic, shard, start);
      batches[index] = batch;
      sentByTopic.put(sourceTopic, true);
    }
    CorrelationHeader correlation = null;
    if (tracker != null) {
      correlation = tracker.correlation;
      tracker.recordSentEffect(type.depth(), targetShard);
    }
    if (!Objects.equals(correlation, batch.correlation)) {
      if (!batch.isEmpty()) {
        fullBatches.add(batch.drainToRecord(relayTopic, targetShard));
      }
      batch.correlation = correlation;
    }
    changedIndexes.set(index);
    batch.addEffect(type.tag(), type.codec().encode(effect));
    if (batch.isFull()) {
      fullBatches.add(batch.drainToRecord(relayTopic, targetShard));
    }
  }

  boolean hasSentEffects(Topic sourceTopic) {
    return sentByTopic.computeIfAbsent(
        sourceTopic, topic -> !state.getAll(EffectProgress.SENT, topic.toString()).isEmpty());
  }

  /** Passes the full batches to the outbox. Call after each record that was applied completely. */
  void sendFullBatches() {
    if (!fullBatches.isEmpty()) {
      fullBatches.forEach(outbox::send);
      fullBatches.clear();
    }
  }

  /** Passes all batched effects to the outbox, and writes the progress for the next commit. */
  void flush() {
    for (int index = changedIndexes.nextSetBit(0);
        index >= 0;
        index = changedIndexes.nextSetBit(index + 1)) {
      EffectBatch batch = Objects.requireNonNull(batches[index]);
      int targetShard = index % shardCount;
      if (!batch.isEmpty()) {
        outbox.send(batch.drainToRecord(relayTopic, targetShard));
      }
      state.put(
          EffectProgress.SENT,
          Topic.ALL.get(index / shardCount).toString(),
          Integer.toString(targetShard),
          batch.getProgress());
    }
    changedIndexes.clear();
  }
}
