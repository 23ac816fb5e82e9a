package dev.fanfare.processor;

import dev.fanfare.log.KafkaAccess;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Waits cheaply for the next record of an idle processor. The processor's own consumer needs short
 * fetches, since one in flight delays the partitions that are resumed meanwhile, and those keep the
 * broker and the client busy. This one sends long fetches, which return as soon as a record
 * arrives.
 */
final class IdleWaiter implements AutoCloseable {
  private static final int FETCH_WAIT_MILLIS = 5000;

  private final KafkaAccess kafka;
  private @Nullable KafkaConsumer<byte[], byte[]> watcher;
  private Map<TopicPartition, Long> positions = Map.of();

  IdleWaiter(KafkaAccess kafka) {
    this.kafka = kafka;
  }

  /**
   * Blocks until a partition of {@code consumer} has a record at its position, or for {@code
   * timeout}.
   *
   * @return true if it timed out, and false if {@code consumer} should poll at once
   */
  boolean awaitRecords(KafkaConsumer<byte[], byte[]> consumer, Duration timeout) {
    try {
      Map<TopicPartition, Long> current = new HashMap<>();
      consumer
          .assignment()
          .forEach(
              partition -> current.put(partition, consumer.position(partition, Duration.ZERO)));
      if (current.isEmpty()) {
        // Only a poll of the consumer itself joins the group.
        return false;
      }
      if (watcher == null) {
        watcher =
            kafka.createConsumer(
                Map.of(),
                Map.of(
                    ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                    FETCH_WAIT_MILLIS,
                    ConsumerConfig.FETCH_MIN_BYTES_CONFIG,
                    1,
                    ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                    1,
                    ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
                    1));
      }
      if (!current.equals(positions)) {
        watcher.assign(current.keySet());
        current.forEach(watcher::seek);
        positions = current;
      }
      if (watcher.poll(timeout).nextOffsets().isEmpty()) {
        return true;
      }
    } catch (KafkaException e) {
      // The processor's own consumer meets the same condition, and handles it.
    }
    positions = Map.of();
    return false;
  }

  @Override
  public void close() {
    if (watcher != null) {
      watcher.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
