package dev.fanfare.log;

import dev.fanfare.events.Topic;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * The compacted log: the records that replace a prefix of each input partition. They keep their
 * offsets and log append times, so checkpoints, formats and origins are unaffected by a compaction.
 * The component names are stored as JSON.
 *
 * @param topic has one partition for each input partition, after one for the erased users
 * @param revision the revision of the first manifest that has this log
 * @param endOffsets by input partition ({@code votes-3}), the offset after the replaced prefix
 * @param blockCounts the number of records in each partition of {@code topic}
 * @param copiedEndOffsets by input partition, the offset after the records that {@code namespace
 *     copy} wrote to it, which may be placeholders
 */
public record CompactedLog(
    String topic,
    int revision,
    Map<String, Long> endOffsets,
    List<Long> blockCounts,
    Map<String, Long> copiedEndOffsets) {
  /** The header of a record that stands in for a removed one. */
  public static final String PLACEHOLDER_HEADER = "ff-removed";

  static final int ERASED_USERS_PARTITION = 0;

  /** Returns the key of a partition in {@link #endOffsets}. */
  public static String formatKey(Topic input, int partition) {
    return input + "-" + partition;
  }

  static int computePartitionIndex(Topic input, int shard) {
    return 1 + shard * Topic.INPUTS.size() + input.ordinal();
  }

  public long getEndOffset(Topic input, int partition) {
    return endOffsets.getOrDefault(formatKey(input, partition), 0L);
  }

  TopicPartition getPartition(Topic input, int shard) {
    return new TopicPartition(topic, computePartitionIndex(input, shard));
  }

  /** Returns a copy that does not replace any prefix of {@code partition}. */
  public CompactedLog withoutPartition(Topic input, int partition) {
    Map<String, Long> remaining = new TreeMap<>(endOffsets);
    remaining.remove(formatKey(input, partition));
    Map<String, Long> remainingCopied = new TreeMap<>(copiedEndOffsets);
    remainingCopied.remove(formatKey(input, partition));
    return new CompactedLog(topic, revision, remaining, blockCounts, remainingCopied);
  }

  /** Returns the offset after the records of an input partition that no sender wrote. */
  public long getInternalEndOffset(Topic input, int partition) {
    String key = formatKey(input, partition);
    return Math.max(endOffsets.getOrDefault(key, 0L), copiedEndOffsets.getOrDefault(key, 0L));
  }

  CompactedLog withCopiedEndOffsets(Map<String, Long> offsets) {
    return new CompactedLog(topic, revision, endOffsets, blockCounts, offsets);
  }
}
