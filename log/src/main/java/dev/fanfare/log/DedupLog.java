package dev.fanfare.log;

import dev.fanfare.events.Json;
import dev.fanfare.events.Topic;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The topic with the deduplication state of a converted 0.1 view, which no event can express. It
 * has one partition for each shard and no user data, so a compaction leaves it unchanged. The
 * component names are stored as JSON.
 *
 * @param recordCounts the number of records in each partition of {@code topic}
 */
public record DedupLog(String topic, List<Long> recordCounts) {
  /**
   * Some of the event ids of one day.
   *
   * @param lastAppendMillis the stream time of the day's latest event with an id
   * @param expired whether any of the day's ids had expired
   * @param hashes concatenated 8-byte hashes
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared by content.
  public record IdBlock(long epochDay, long lastAppendMillis, boolean expired, byte[] hashes) {}

  /**
   * One record of the topic.
   *
   * @param input the topic whose partition the state belongs to
   * @param lastForwarded for each source partition, the last forwarded event that was received,
   *     with an upper bound of its log append time
   */
  public record DedupEntry(Topic input, @Nullable IdBlock ids, List<RecordOrigin> lastForwarded) {}

  /** Passes the entries of {@code shard} to {@code entryHandler}, from {@code startOffset} on. */
  public void readEntries(
      KafkaAccess access, int shard, long startOffset, Consumer<DedupEntry> entryHandler) {
    if (startOffset < recordCounts.get(shard)) {
      PartitionReader.readRange(
          access,
          new TopicPartition(topic, shard),
          startOffset,
          recordCounts.get(shard),
          record -> entryHandler.accept(Json.read(record.value(), DedupEntry.class)));
    }
  }
}
