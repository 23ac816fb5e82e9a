package dev.fanfare.log;

import dev.fanfare.events.Topic;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * The fetched records of one input partition, during a merge by log append time. It starts with the
 * compacted prefix.
 */
final class InputCursor implements AutoCloseable {
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(1);

  final Deque<ConsumerRecord<byte[], byte[]>> records = new ArrayDeque<>();

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final CompactedLogReader compactedLog;
  private final Topic topic;
  private final TopicPartition partition;
  private final long compactedEndOffset;
  private final long endOffset;
  private long nextOffset;

  /**
   * {@code consumer} must have the partition assigned, paused and positioned at its first record.
   */
  InputCursor(
      KafkaAccess access,
      Manifest manifest,
      KafkaConsumer<byte[], byte[]> consumer,
      Topic topic,
      int index,
      long endOffset) {
    this.consumer = consumer;
    this.topic = topic;
    this.endOffset = endOffset;
    partition = new TopicPartition(manifest.active().topicName(topic), index);
    compactedEndOffset = manifest.getCompactedEndOffset(topic, index);
    compactedLog = new CompactedLogReader(access, manifest, index);
    if (index < manifest.active().settings().getShardCount()) {
      compactedLog.seekToOffset(topic, 0);
    }
  }

  /** Fetches records if there are none. Returns false at the end offset. */
  boolean fetchRecords() {
    if (!records.isEmpty()) {
      return true;
    }
    long deadlineNanos = System.nanoTime() + IDLE_TIMEOUT.toNanos();
    while (records.isEmpty()
        && (compactedLog.isReading(topic)
            || consumer.position(partition, EventLog.API_TIMEOUT) < endOffset)) {
      if (System.nanoTime() - deadlineNanos > 0) {
        throw new TimeoutException("timed out reading " + partition + " up to offset " + endOffset);
      }
      if (compactedLog.isReading(topic)) {
        compactedLog.pollBlock(
            POLL_TIMEOUT, topic::equals, (unused, block) -> records.addAll(block));
      } else {
        pollInputTopic();
      }
    }
    return !records.isEmpty();
  }

  private void pollInputTopic() {
    // An upgrade or an interrupted compaction leaves the records that it has replaced.
    if (consumer.position(partition, EventLog.API_TIMEOUT) < compactedEndOffset) {
      consumer.seek(partition, compactedEndOffset);
      return;
    }
    consumer.resume(List.of(partition));
    for (var record : consumer.poll(POLL_TIMEOUT)) {
      if (record.offset() < endOffset) {
        records.add(record);
      }
    }
    consumer.pause(List.of(partition));
  }

  /** Returns the number of offsets that {@code record}, the next one, advances this cursor by. */
  long advancePast(ConsumerRecord<byte[], byte[]> record) {
    long offsetCount = record.offset() + 1 - nextOffset;
    nextOffset = record.offset() + 1;
    return offsetCount;
  }

  @Override
  public void close() {
    compactedLog.close();
  }
}
