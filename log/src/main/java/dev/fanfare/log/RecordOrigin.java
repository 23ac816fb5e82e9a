package dev.fanfare.log;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fanfare.events.Topic;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * The position and log append time at which a record was first written to Kafka.
 *
 * @param offset the record offset; for an effect, its sequence number among those sent from this
 *     partition to its target shard
 * @param arrivalMillis the log append time in epoch milliseconds
 */
public record RecordOrigin(Topic topic, int partition, long offset, long arrivalMillis) {
  /**
   * The name of the header on a record that a processor produced: a forwarded event or an effect.
   */
  public static final String FROM_HEADER = "ff-from";

  /**
   * The name of the header that holds the Kafka id of a forwarded event's source topic. Copies in
   * log format 1 lack it.
   */
  public static final String FROM_TOPIC_ID_HEADER = "ff-from-topic-id";

  /** The name of the header on a rejected event that is being redriven. */
  public static final String REDRIVE_HEADER = "ff-redrive";

  /** Returns the topic and partition, such as {@code votes-3}. */
  public String formatSourcePartition() {
    return topic + "-" + partition;
  }

  /** Returns the topic, partition and offset, such as {@code votes-3-1742}. */
  public String formatPosition() {
    return formatSourcePartition() + "-" + offset;
  }

  public Header toHeader(String name) {
    return new RecordHeader(name, (formatPosition() + "-" + arrivalMillis).getBytes(US_ASCII));
  }

  /** Parses the header {@code name}. Returns null if it is absent or malformed. */
  public static @Nullable RecordOrigin fromHeaders(Headers headers, String name) {
    Header header = headers.lastHeader(name);
    if (header == null || header.value() == null) {
      return null;
    }
    String[] parts = new String(header.value(), US_ASCII).split("-", 4);
    try {
      return parts.length < 4
          ? null
          : new RecordOrigin(
              Topic.fromLabel(parts[0]),
              Integer.parseInt(parts[1]),
              Long.parseLong(parts[2]),
              Long.parseLong(parts[3]));
    } catch (IllegalArgumentException malformed) {
      return null;
    }
  }
}
