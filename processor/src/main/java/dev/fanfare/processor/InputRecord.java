package dev.fanfare.processor;

import dev.fanfare.events.Action;
import dev.fanfare.events.Event;
import dev.fanfare.events.LogFormat;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Topic;
import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.log.ConvertedEvent;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.log.LogFormatResolver;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.store.Checkpoint.Position;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A record that a shard is processing, with the result of decoding it. */
final class InputRecord {
  private static final byte[] NO_VALUE = {};

  final Topic topic;

  /** The shard's offset in this topic after the record is applied. */
  final long nextOffset;

  final int leaderEpoch;
  final long streamTimeMillis;
  private final long jumpStartMillis;

  /** The time by which {@link RecordBuffer} orders this record among those of other topics. */
  long mergeTimeMillis;

  /** True if the record was fetched before the shard first reached the end of the partition. */
  boolean historical;

  /** True if {@link RecordBuffer} serves this record ahead of the backlog of other topics. */
  boolean prioritized;

  // The ConsumerRecord is not retained, because buffering many of them increases GC cost.
  private final int partition;

  /** The log append time, as corrected by the {@link PartitionClock}. */
  final long arrivalMillis;

  final @Nullable Headers headers;

  EffectBatch.@Nullable EffectEnvelope envelope;

  byte[] value = NO_VALUE;
  @Nullable CorrelationHeader correlation;

  /** The source partition and sequence number of a forwarded event. */
  @Nullable RecordOrigin relayOrigin;

  /**
   * The origin of the record that was first rejected or buffered, for a redriven or replayed event.
   */
  @Nullable RecordOrigin firstOrigin;

  boolean redriven;

  /** Not null for a placeholder of the compacted log, and for an erased user's event. */
  @Nullable Removal removal;

  /** Not null for a record that was converted from 0.1's view. */
  @Nullable ConvertedEvent converted;

  /**
   * The index of the added partition that this input is from, or -1 if it is from the shard's own.
   */
  int addedPartition = -1;

  /** The format in which {@code value} is parsed. */
  LogFormat format = LogFormat.CURRENT;

  /** At most one of {@code decoded}, {@code effect} and {@code refusal} is non-null. */
  @Nullable DecodedEvent decoded;

  @Nullable Effect effect;
  @Nullable Refusal refusal;

  /**
   * A valid event with its rule.
   *
   * @param idHash the dedup hash; 0 if the event has no dedup id
   * @param targetShard the shard that the event's key maps to
   */
  record DecodedEvent(
      Event parsed,
      TimestampedEvent<Action> event,
      Rule<Action> rule,
      long idHash,
      int targetShard,
      Topic targetTopic) {}

  InputRecord(
      Topic topic,
      ConsumerRecord<byte[], byte[]> record,
      long arrivalMillis,
      PartitionClock clock) {
    this.topic = topic;

    partition = record.partition();
    this.arrivalMillis = arrivalMillis;
    headers = record.headers().toArray().length == 0 ? null : record.headers();

    streamTimeMillis = clock.getStreamTimeMillis();
    jumpStartMillis = clock.getJumpStartMillis();
    nextOffset = record.offset() + 1;
    leaderEpoch = record.leaderEpoch().orElse(-1);
    if (record.value() != null) {
      value = record.value();
    }
  }

  /**
   * Creates the input for one effect of an {@link EffectBatch}. Only the {@code last} effect
   * advances the shard's offset past the record.
   */
  InputRecord(InputRecord batchRecord, boolean last) {
    topic = batchRecord.topic;
    partition = batchRecord.partition;
    arrivalMillis = batchRecord.arrivalMillis;
    headers = null;
    streamTimeMillis = batchRecord.streamTimeMillis;
    jumpStartMillis = batchRecord.jumpStartMillis;
    historical = batchRecord.historical;
    nextOffset = last ? batchRecord.nextOffset : batchRecord.nextOffset - 1;
    leaderEpoch = batchRecord.leaderEpoch;
  }

  /** Creates an input that has a position but no Kafka record. */
  InputRecord(Topic topic, Position position) {
    this.topic = topic;
    headers = null;
    partition = -1;
    arrivalMillis = position.arrivalMillis();
    jumpStartMillis = position.jumpStartMillis();
    nextOffset = position.offset();
    leaderEpoch = position.leaderEpoch();
    streamTimeMillis = position.clockMillis();
  }

  /**
   * Returns false for a skip over transaction markers or aborted records, and for a replayed event.
   */
  boolean isKafkaRecord() {
    return partition >= 0;
  }

  Position getNextPosition() {
    return new Position(nextOffset, leaderEpoch, streamTimeMillis, arrivalMillis, jumpStartMillis);
  }

  /** Returns the partition, offset and timestamp of this record. */
  RecordOrigin getLocation() {
    return new RecordOrigin(topic, partition, nextOffset - 1, arrivalMillis);
  }

  /** Returns the location at which the event was first appended to Kafka. */
  RecordOrigin getOrigin() {
    return firstOrigin != null ? firstOrigin : relayOrigin != null ? relayOrigin : getLocation();
  }

  /** Sets {@code format} from this record's position and origin headers. */
  void resolveFormat(LogFormatResolver resolver) {
    format =
        resolver.resolveFormat(
            topic, partition, nextOffset - 1, firstOrigin != null ? firstOrigin : relayOrigin);
  }

  /** Returns the log append time of this delivery: before forwarding, but after any redrive. */
  long getAppendTimeMillis() {
    return relayOrigin != null ? relayOrigin.arrivalMillis() : arrivalMillis;
  }
}
