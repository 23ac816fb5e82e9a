package dev.fanfare.processor;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.fanfare.events.Topic;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.store.EffectProgress;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * The sequence of effects from one source partition to one target shard, and those of them that are
 * not yet sent. These are encoded as one record of the relay topic. A header has the first sequence
 * number. The value has the running checksum before that effect (8 bytes), then per effect its type
 * tag (2 bytes), its length, and its CBOR.
 */
final class EffectBatch {
  private static final int TARGET_BYTES = 16 * 1024;
  private static final Hasher64 HASHER = Hashing.komihash5_0();

  /**
   * What a receiver knows about an effect besides its content.
   *
   * @param batchOrigin the source partition, and the first sequence number of the effect's batch
   * @param previousChecksum the running checksum before this effect
   * @param checksum the running checksum that includes this effect
   */
  record EffectEnvelope(
      RecordOrigin batchOrigin, long sequence, short tag, long previousChecksum, long checksum) {}

  private final Topic sourceTopic;
  private final int sourceShard;
  private ByteArrayOutputStream entries = new ByteArrayOutputStream();

  /** The progress before the first effect of {@link #entries}. */
  private EffectProgress start;

  private long count;
  private long checksum;

  /** The awaited request that caused all of {@link #entries}; null if none did. */
  @Nullable CorrelationHeader correlation;

  EffectBatch(Topic sourceTopic, int sourceShard, EffectProgress start) {
    this.sourceTopic = sourceTopic;
    this.sourceShard = sourceShard;
    this.start = start;
    count = start.count();
    checksum = start.checksum();
  }

  void addEffect(short tag, byte[] encoded) {
    entries.write(tag >> Byte.SIZE);
    entries.write(tag);
    // A length is a run of bytes 0xff, each worth 255, and then the remainder.
    int length = encoded.length;
    for (; length >= 0xff; length -= 0xff) {
      entries.write(0xff);
    }
    entries.write(length);
    entries.writeBytes(encoded);
    count++;
    checksum = updateChecksum(checksum, tag, encoded);
  }

  private static long updateChecksum(long checksum, short tag, byte[] encoded) {
    return HASHER.hashLongLongToLong(checksum + tag, HASHER.hashBytesToLong(encoded));
  }

  boolean isEmpty() {
    return count == start.count();
  }

  boolean isFull() {
    return entries.size() >= TARGET_BYTES;
  }

  /** Returns the progress after all added effects. */
  EffectProgress getProgress() {
    return new EffectProgress(count, checksum);
  }

  /** Removes the added effects, and returns them as a record. */
  ProducerRecord<byte[], byte[]> drainToRecord(String topic, int targetShard) {
    byte[] value =
        ByteBuffer.allocate(Long.BYTES + entries.size())
            .putLong(start.checksum())
            .put(entries.toByteArray())
            .array();
    Header origin =
        new RecordOrigin(sourceTopic, sourceShard, start.count(), 0)
            .toHeader(RecordOrigin.FROM_HEADER);
    start = getProgress();
    entries = new ByteArrayOutputStream();

    return new ProducerRecord<>(
        topic,
        targetShard,
        (byte[]) null,
        value,
        correlation == null ? List.of(origin) : List.of(origin, correlation.toHeader()));
  }

  /**
   * Returns one input per effect. A record that is not a batch is returned unchanged, and is
   * rejected later.
   */
  static List<InputRecord> unpackEffects(InputRecord record) {
    RecordOrigin origin =
        record.headers == null
            ? null
            : RecordOrigin.fromHeaders(record.headers, RecordOrigin.FROM_HEADER);
    if (origin == null) {
      return List.of(record);
    }
    try {
      return decodeEffects(record, origin);
    } catch (BufferUnderflowException malformed) {
      return List.of(record);
    }
  }

  private static List<InputRecord> decodeEffects(InputRecord record, RecordOrigin origin) {
    ByteBuffer in = ByteBuffer.wrap(record.value);
    long previousChecksum = in.getLong();
    CorrelationHeader correlation =
        CorrelationHeader.fromHeaders(Objects.requireNonNull(record.headers));
    List<InputRecord> effects = new ArrayList<>();
    do {
      short tag = in.getShort();
      int length = 0;
      for (int part = 0xff; part == 0xff; length += part) {
        part = Byte.toUnsignedInt(in.get());
      }
      if (length > in.remaining()) {
        throw new BufferUnderflowException();
      }
      byte[] encoded = new byte[length];
      in.get(encoded);
      long checksum = updateChecksum(previousChecksum, tag, encoded);
      InputRecord effect = new InputRecord(record, !in.hasRemaining());
      effect.value = encoded;
      effect.correlation = correlation;
      effect.envelope =
          new EffectEnvelope(
              origin, origin.offset() + effects.size(), tag, previousChecksum, checksum);
      effects.add(effect);
      previousChecksum = checksum;
    } while (in.hasRemaining());
    return effects;
  }
}
