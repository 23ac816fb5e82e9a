package dev.fanfare.producer;

import dev.fanfare.events.Topic;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * The buffer size and timeouts of a {@link Producer}.
 *
 * @param bufferBytes the memory for events that Kafka has not yet acknowledged
 * @param block the maximum time that a send blocks on a full buffer; zero never blocks
 * @param delivery the maximum time that an event is retried before its send fails
 * @param linger the time that an event waits to be batched with others
 */
public record Tuning(long bufferBytes, Duration block, Duration delivery, Duration linger) {
  /** Tolerates a broker restart, and applies backpressure instead of failing a send. */
  public static final Tuning DEFAULT =
      new Tuning(32L << 20, Duration.ofMinutes(2), Duration.ofMinutes(2), Duration.ofMillis(5));

  /** For request handlers: a send fails within seconds if Kafka is unavailable. */
  public static final Tuning PROMPT =
      new Tuning(32L << 20, Duration.ofSeconds(2), Duration.ofSeconds(5), Duration.ofMillis(1));

  private static final int BATCH_BYTES = 128 * 1024;
  private static final int MAX_BULK_BATCH_BYTES = 512 * 1024;
  private static final Duration MIN_BULK_LINGER = Duration.ofMillis(20);
  private static final long MAX_REQUEST_TIMEOUT_MILLIS = 30_000;

  public Tuning {
    if (bufferBytes < 2 * BATCH_BYTES) {
      throw new IllegalArgumentException(
          "bufferBytes must be at least " + 2 * BATCH_BYTES + ", not " + bufferBytes);
    }
    if (block.isNegative() || linger.isNegative() || delivery.compareTo(linger) <= 0) {
      throw new IllegalArgumentException(
          "block (%s) and linger (%s) must not be negative, and delivery (%s) must exceed linger"
              .formatted(block, linger, delivery));
    }
  }

  Map<String, Object> toProducerConfig(int shardCount) {
    long requestTimeoutMillis =
        Math.min(MAX_REQUEST_TIMEOUT_MILLIS, delivery.minus(linger).toMillis());
    return Map.of(
        ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
        8 * computeBatchBytes(shardCount),
        ProducerConfig.BUFFER_MEMORY_CONFIG,
        bufferBytes,
        ProducerConfig.BATCH_SIZE_CONFIG,
        computeBatchBytes(shardCount),
        ProducerConfig.MAX_BLOCK_MS_CONFIG,
        block.toMillis(),
        ProducerConfig.LINGER_MS_CONFIG,
        linger.toMillis(),
        ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
        (int) Math.min(Integer.MAX_VALUE, delivery.toMillis()),
        ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
        (int) requestTimeoutMillis,
        // If idle topic metadata expired, the next send to that topic would block.
        ProducerConfig.METADATA_MAX_IDLE_CONFIG,
        Duration.ofDays(36_500).toMillis(),
        // So would the default strategy, which discards all metadata when no broker is reachable.
        CommonClientConfigs.METADATA_RECOVERY_STRATEGY_CONFIG,
        "none");
  }

  /**
   * A long linger indicates a bulk load. Its batches are larger, because a durable broker flushes
   * each one, but every partition's open batch must still fit in the buffer.
   */
  private int computeBatchBytes(int shardCount) {
    long bytesPerPartition = bufferBytes / shardCount / (Topic.INPUTS.size() + 1);
    return linger.compareTo(MIN_BULK_LINGER) < 0
        ? BATCH_BYTES
        : (int) Math.max(BATCH_BYTES, Math.min(MAX_BULK_BATCH_BYTES, bytesPerPartition));
  }
}
