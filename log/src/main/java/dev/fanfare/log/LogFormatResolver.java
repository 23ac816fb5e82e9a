package dev.fanfare.log;

import dev.fanfare.events.LogFormat;
import dev.fanfare.events.Topic;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Maps the position of a record to the format in which it was written. */
public final class LogFormatResolver {
  /** Indexed by topic ordinal and partition: the offset of the first record in format 2. */
  private final long[][] boundaryOffsets;

  public LogFormatResolver(Manifest manifest) {
    UpgradeBoundary boundary = manifest.upgrade();
    int shardCount = manifest.active().settings().getShardCount();
    boundaryOffsets = new long[Topic.ALL.size()][shardCount];
    if (boundary != null) {
      for (Topic topic : Topic.INPUTS) {
        Arrays.setAll(
            boundaryOffsets[topic.ordinal()], shard -> boundary.getEndOffset(topic, shard));
      }
    }
  }

  /**
   * Returns the format of a record.
   *
   * @param origin where the event was first appended, if the record is a forwarded or redriven copy
   */
  public LogFormat resolveFormat(
      Topic topic, int partition, long offset, @Nullable RecordOrigin origin) {
    return isBelowBoundary(topic, partition, offset)
            || (origin != null
                && isBelowBoundary(origin.topic(), origin.partition(), origin.offset()))
        ? LogFormat.V1
        : LogFormat.V2;
  }

  private boolean isBelowBoundary(Topic topic, int partition, long offset) {
    long[] offsets = boundaryOffsets[topic.ordinal()];
    return partition < offsets.length && offset < offsets[partition];
  }
}
