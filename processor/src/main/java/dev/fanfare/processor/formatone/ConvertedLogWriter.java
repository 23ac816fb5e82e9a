package dev.fanfare.processor.formatone;

import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.CompactedLog;
import dev.fanfare.log.CompactedLogWriter;
import dev.fanfare.log.CompactedLogWriter.CompactedPartitionWriter;
import dev.fanfare.log.ConvertedEvent;
import dev.fanfare.log.Manifest;
import dev.fanfare.processor.Removal;
import dev.fanfare.store.Checkpoint;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.Header;

/**
 * Appends converted records to the partitions of a compacted log. They take the offsets below 0.1's
 * checkpoints, which suffice because each stands for at least one record of its partition.
 */
final class ConvertedLogWriter {
  private static final int RECORDS_PER_PROGRESS_REPORT = 4096;

  private final CompactedLogWriter writer;
  private final Manifest manifest;
  private final List<Checkpoint> checkpoints;
  private final LongConsumer progressListener;
  private final Map<Topic, List<CompactedPartitionWriter>> partitions = new EnumMap<>(Topic.class);
  private final Map<Topic, long[]> nextOffsets = new EnumMap<>(Topic.class);
  private long recordCount;

  /**
   * Opens every partition of {@code writer}.
   *
   * @param manifest has 0.1's checkpoints as its start offsets
   * @param progressListener receives the number of written records
   */
  ConvertedLogWriter(
      CompactedLogWriter writer,
      Manifest manifest,
      List<Checkpoint> checkpoints,
      LongConsumer progressListener) {
    this.writer = writer;
    this.manifest = manifest;
    this.checkpoints = checkpoints;
    this.progressListener = progressListener;
    for (Topic topic : Topic.INPUTS) {
      partitions.put(
          topic,
          IntStream.range(0, checkpoints.size())
              .mapToObj(shard -> writer.openPartition(topic, shard))
              .toList());
      nextOffsets.put(topic, new long[checkpoints.size()]);
    }
  }

  /** Returns the offset of the first record that 0.1's view does not include. */
  long getEndOffset(Topic topic, int shard) {
    return manifest.getStartOffset(topic, shard);
  }

  /**
   * Returns the default timestamp of a partition's records: its stream time in 0.1. Posts and votes
   * share theirs, so that no post's voters expire before its votes are applied.
   */
  long getTimestampMillis(Topic topic, int shard) {
    return topic == Topic.POSTS || topic == Topic.VOTES
        ? Math.max(getStreamTimeMillis(Topic.POSTS, shard), getStreamTimeMillis(Topic.VOTES, shard))
        : getStreamTimeMillis(topic, shard);
  }

  private long getStreamTimeMillis(Topic topic, int shard) {
    Checkpoint.Position position = checkpoints.get(shard).positions().get(topic);
    return position == null ? 0 : position.clockMillis();
  }

  void appendEvent(int shard, Event event) {
    appendRecord(
        event.action().type().getTopic(),
        shard,
        ConvertedEvent.PLAIN.toHeader(),
        EventJson.write(event));
  }

  void appendPlaceholder(int shard, Removal removal, Event event) {
    appendRecord(
        event.action().type().getTopic(), shard, removal.toHeader(), EventJson.write(event));
  }

  void appendRecord(Topic topic, int shard, Header header, byte[] value) {
    appendRecord(topic, shard, getTimestampMillis(topic, shard), header, value);
  }

  void appendRecord(Topic topic, int shard, long timestampMillis, Header header, byte[] value) {
    long offset = Objects.requireNonNull(nextOffsets.get(topic))[shard]++;
    if (offset >= getEndOffset(topic, shard)) {
      throw new Unusable(
          "nothing was changed: the view has more entries than the %d records of %s that it was computed from; check that 0.1's processors are stopped, and run the command again"
              .formatted(offset, manifest.formatPartitionName(topic, shard)));
    }
    Objects.requireNonNull(partitions.get(topic))
        .get(shard)
        .appendRecord(offset, timestampMillis, List.of(header), value);
    if (++recordCount % RECORDS_PER_PROGRESS_REPORT == 0) {
      progressListener.accept(recordCount);
    }
  }

  /** Waits until Kafka has acknowledged every record, and returns the log's description. */
  CompactedLog finishLog() {
    Map<String, Long> endOffsets = new TreeMap<>();
    partitions.forEach(
        (topic, writers) -> {
          for (int shard = 0; shard < writers.size(); shard++) {
            writers.get(shard).close();
            endOffsets.put(CompactedLog.formatKey(topic, shard), getEndOffset(topic, shard));
          }
        });
    return writer.finishLog(endOffsets);
  }
}
