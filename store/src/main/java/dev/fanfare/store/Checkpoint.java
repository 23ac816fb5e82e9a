package dev.fanfare.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fanfare.events.Topic;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A shard's progress through its partitions. It is committed atomically with the state changes of
 * the records that it covers. The component names are stored as JSON.
 *
 * @param positions the position in each topic that the shard has consumed
 * @param releasing the post whose pending events are partially replayed; null if there is none
 * @param addedOffsets by name ({@code clicks-9}), the next offset in each added partition that the
 *     shard has consumed. An added partition has an index of at least the shard count, and belongs
 *     to the shard {@code index % shardCount}. After the conversion of a 0.1 view, it also has the
 *     offset in the dedup log.
 */
public record Checkpoint(
    Map<Topic, Position> positions,
    OutcomeTotals totals,
    @Nullable String releasing,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Long> addedOffsets) {
  public static final Checkpoint START = new Checkpoint(Map.of(), OutcomeTotals.NONE, null);

  public Checkpoint {
    // The JSON omits an empty map.
    addedOffsets = addedOffsets == null ? Map.of() : addedOffsets;
  }

  public Checkpoint(
      Map<Topic, Position> positions, OutcomeTotals totals, @Nullable String releasing) {
    this(positions, totals, releasing, Map.of());
  }

  /** Returns the key of a partition in {@link #addedOffsets}. */
  public static String formatPartitionName(Topic topic, int partition) {
    return topic + "-" + partition;
  }

  /**
   * A consumer position in one partition.
   *
   * @param offset the offset of the next record
   * @param leaderEpoch the leader epoch of the last record, which Kafka uses to detect log
   *     truncation; -1 if unknown
   * @param clockMillis the stream time, which drives expiry
   * @param arrivalMillis the last record's log append time, without small backward steps
   * @param jumpStartMillis the start of a forward jump that the stream time has not followed yet; 0
   *     if there is none
   */
  public record Position(
      long offset, int leaderEpoch, long clockMillis, long arrivalMillis, long jumpStartMillis) {
    public Position(long offset, int leaderEpoch, long clockMillis) {
      this(offset, leaderEpoch, clockMillis, clockMillis, 0);
    }
  }

  /**
   * Returns true if {@code shard} has completely applied its records below {@code endOffsets},
   * whose arrays are indexed by partition.
   */
  public boolean hasReached(Map<Topic, long[]> endOffsets, int shard, int shardCount) {
    for (var end : endOffsets.entrySet()) {
      for (int partition = shard; partition < end.getValue().length; partition += shardCount) {
        if (getOffset(end.getKey(), partition, shardCount) < end.getValue()[partition]) {
          return false;
        }
      }
    }
    return releasing == null;
  }

  /**
   * Returns the next offset in {@code partition}: the shard's own, or an added one that belongs to
   * it.
   */
  public long getOffset(Topic topic, int partition, int shardCount) {
    return partition < shardCount
        ? getOffset(topic)
        : addedOffsets.getOrDefault(formatPartitionName(topic, partition), 0L);
  }

  public long getOffset(Topic topic) {
    Position position = positions.get(topic);
    return position == null ? 0 : position.offset();
  }
}
