package dev.fanfare.log;

import dev.fanfare.events.Unusable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads a partition up to an end offset. */
final class PartitionReader {
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

  private static final long FIRST_OFFSET = -1;

  private PartitionReader() {}

  static void readFromBeginning(
      KafkaAccess access,
      TopicPartition partition,
      long endOffset,
      Consumer<ConsumerRecord<byte[], byte[]>> recordHandler) {
    readRange(access, partition, FIRST_OFFSET, endOffset, recordHandler);
  }

  /** Reads from {@code startOffset}. The last poll may return records after {@code endOffset}. */
  static void readRange(
      KafkaAccess access,
      TopicPartition partition,
      long startOffset,
      long endOffset,
      Consumer<ConsumerRecord<byte[], byte[]>> recordHandler) {
    // Closing the consumer waits for the in-flight fetch, so keep fetch.max.wait.ms low.
    try (var consumer =
        access.createConsumer(
            Map.of(
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                10,
                ConsumerConfig.RECEIVE_BUFFER_CONFIG,
                -1,
                ConsumerConfig.METRIC_REPORTER_CLASSES_CONFIG,
                List.of()))) {
      consumer.assign(List.of(partition));
      if (startOffset == FIRST_OFFSET) {
        consumer.seekToBeginning(List.of(partition));
      } else {
        consumer.seek(partition, startOffset);
      }
      long lastProgressNanos = System.nanoTime();
      while (consumer.position(partition, EventLog.API_TIMEOUT) < endOffset) {
        ConsumerRecords<byte[], byte[]> records = ConsumerRecords.empty();
        try {
          records = consumer.poll(POLL_TIMEOUT);
        } catch (OffsetOutOfRangeException e) {
          if (startOffset != FIRST_OFFSET
              || consumer.position(partition)
                  >= consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L)) {
            throw e;
          }
          // A compaction has deleted the first records since the seek.
          consumer.seekToBeginning(List.of(partition));
        }
        records.forEach(recordHandler);
        if (!records.isEmpty()) {
          lastProgressNanos = System.nanoTime();
        } else if (System.nanoTime() - lastProgressNanos > EventLog.API_TIMEOUT.toNanos()) {
          throw new TimeoutException(
              "timed out reading " + partition + " up to offset " + endOffset);
        }
      }
    } catch (KafkaException e) {
      throw EventLog.translateException(access, e);
    }
  }

  /** Reads partition 0 of {@code topic} to its high watermark, waiting for open transactions. */
  static void readTopic(
      EventLog log, String topic, Consumer<ConsumerRecord<byte[], byte[]>> recordHandler) {
    TopicPartition partition = new TopicPartition(topic, 0);
    Admin admin = log.getAdmin();
    long endOffset =
        new TopicManager(admin, log.getKafkaAccess(), null)
            .awaitResult(
                admin
                    .listOffsets(Map.of(partition, OffsetSpec.latest()))
                    .partitionResult(partition))
            .orElseThrow(() -> new Unusable("the topic " + topic + " does not exist"))
            .offset();
    readFromBeginning(log.getKafkaAccess(), partition, endOffset, recordHandler);
  }
}
