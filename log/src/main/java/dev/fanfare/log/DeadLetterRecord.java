package dev.fanfare.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Code;
import dev.fanfare.events.Generation;
import dev.fanfare.events.Json;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Refusal;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * A record of the rejects topic. Its key is the generation id and the origin, so duplicate writes
 * of one rejection collapse. A tombstone marks an event that was accepted after a redrive.
 *
 * @param event the value of the rejected record, truncated if it exceeded the size limit
 */
public record DeadLetterRecord(
    Code code, String message, RecordOrigin origin, String generation, String event)
    implements RejectedRecord {
  private static final int TRUNCATED_EVENT_BYTES = 1024;

  public static ProducerRecord<byte[], byte[]> createRecord(
      Generation generation, RecordOrigin origin, byte[] value, Refusal refusal) {
    return createRecord(generation, origin, "", value, refusal);
  }

  /**
   * Creates the record of a rejection.
   *
   * @param keySuffix distinguishes the effects that share the relay record at {@code origin}
   */
  public static ProducerRecord<byte[], byte[]> createRecord(
      Generation generation, RecordOrigin origin, String keySuffix, byte[] value, Refusal refusal) {
    String event = formatValue(value);
    DeadLetterRecord deadLetter =
        new DeadLetterRecord(refusal.code(), refusal.getMessage(), origin, generation.id(), event);
    return createKeyedRecord(generation, origin, keySuffix, Json.write(deadLetter));
  }

  /** Returns a record that resends the event. Its origin header deduplicates all redrives of it. */
  public ProducerRecord<byte[], byte[]> toRedriveRecord(
      Namespace namespace, CorrelationHeader correlation) {
    List<Header> headers =
        List.of(origin.toHeader(RecordOrigin.REDRIVE_HEADER), correlation.toHeader());
    return new ProducerRecord<>(
        namespace.topic(origin.topic()),
        origin.partition(),
        (byte[]) null,
        event.getBytes(UTF_8),
        headers);
  }

  /** Creates the tombstone that resolves the rejection of the event from {@code origin}. */
  public static ProducerRecord<byte[], byte[]> createTombstone(
      Generation generation, RecordOrigin origin) {
    return createKeyedRecord(generation, origin, "", null);
  }

  private static ProducerRecord<byte[], byte[]> createKeyedRecord(
      Generation generation, RecordOrigin origin, String keySuffix, byte @Nullable [] value) {
    byte[] key = (generation.id() + "/" + origin.formatPosition() + keySuffix).getBytes(UTF_8);
    return new ProducerRecord<>(generation.namespace().rejectsTopic(), 0, key, value);
  }

  static String formatValue(byte[] value) {
    int storedLength = value.length > Limits.MAX_EVENT_BYTES ? TRUNCATED_EVENT_BYTES : value.length;
    return new String(value, 0, storedLength, UTF_8);
  }

  @Override
  public String formatOrigin() {
    return origin.formatPosition();
  }

  @Override
  public long arrivalMillis() {
    return origin.arrivalMillis();
  }
}
