package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.CompactedLog;
import dev.fanfare.log.DedupLog;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.LogTruncator;
import dev.fanfare.log.Manifest;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.ShardMetadata;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.OffsetSpec;

/**
 * Resolves the start offsets of a new generation. Fails if the log has lost records, unless {@code
 * acceptLoss} is set.
 */
public final class StartOffsetResolver {
  private StartOffsetResolver() {}

  public static Manifest resolveStartOffsets(
      Manifest next, Manifest current, EventLog log, NamespaceStore store, boolean acceptLoss) {
    Generation generation = next.active();
    int shardCount = generation.settings().getShardCount();
    // Read the checkpoints first. Under traffic, a later checkpoint would exceed an earlier end
    // offset.
    List<ShardMetadata> shards =
        ShardMetadata.fetchAll(store.getConnection(), current.active()).join();
    Map<Topic, long[]> earliestOffsets =
        log.listOffsets(generation, Topic.INPUTS, OffsetSpec.earliest()).join();
    Map<Topic, long[]> endOffsets = log.listEndOffsets(generation, Topic.INPUTS).join();
    CompactedLog compacted = next.compacted();
    if (compacted != null && !new LogTruncator(log).hasTopic(compacted.topic())) {
      if (!acceptLoss) {
        throw new Unusable(
            "the topic " + compacted.topic() + " was deleted; " + EventLog.RECOVERY_HINT);
      }
      compacted = null;
    }
    DedupLog dedupLog = next.findDedupLog();
    boolean isDedupLogLost = dedupLog != null && !new LogTruncator(log).hasTopic(dedupLog.topic());
    if (isDedupLogLost && !acceptLoss) {
      throw new Unusable(
          "the topic "
              + Objects.requireNonNull(dedupLog).topic()
              + " was deleted; "
              + EventLog.RECOVERY_HINT);
    }
    Map<String, Long> startOffsets = new TreeMap<>();
    Map<String, Long> forwardedOffsets = new TreeMap<>();
    for (Topic topic : Topic.INPUTS) {
      String topicName = generation.topicName(topic);
      boolean isRecreated =
          !Objects.equals(next.topicIds().get(topicName), current.topicIds().get(topicName));
      if (!acceptLoss && isRecreated) {
        throw new Unusable(EventLog.describeRecreatedTopic(topicName));
      }
      long[] topicEarliestOffsets = Objects.requireNonNull(earliestOffsets.get(topic));
      for (int partition = 0; partition < topicEarliestOffsets.length; partition++) {
        String partitionName = next.formatPartitionName(topic, partition);
        long earliestOffset = topicEarliestOffsets[partition];
        long endOffset = Objects.requireNonNull(endOffsets.get(topic))[partition];
        long startOffset = current.getStartOffset(topic, partition);
        long consumedOffset =
            Math.max(
                current.getForwardedOffset(topic, partition),
                shards
                    .get(partition % shardCount)
                    .checkpoint()
                    .getOffset(topic, partition, shardCount));
        if (!acceptLoss && (earliestOffset > startOffset || endOffset < consumedOffset)) {
          throw new Unusable(
              "%s holds offsets %d to %d, and had %d to %d; %s"
                  .formatted(
                      partitionName,
                      earliestOffset,
                      endOffset,
                      startOffset,
                      Math.max(consumedOffset, endOffset),
                      EventLog.RECOVERY_HINT));
        }
        if (compacted != null
            && (isRecreated || endOffset < compacted.getInternalEndOffset(topic, partition))) {
          // The partition reuses the offsets of its compacted records.
          compacted = compacted.withoutPartition(topic, partition);
        }
        long nextStartOffset =
            Math.max(
                earliestOffset, compacted == null ? 0 : compacted.getEndOffset(topic, partition));
        if (nextStartOffset > 0) {
          startOffsets.put(partitionName, nextStartOffset);
        }
        // After a loss, the forwarded copies may be among the lost records.
        if (consumedOffset > 0 && !acceptLoss) {
          forwardedOffsets.put(partitionName, consumedOffset);
        }
      }
    }
    return next.withOffsets(startOffsets, forwardedOffsets)
        .withCompacted(compacted)
        .withUpgrade(
            isDedupLogLost
                ? Objects.requireNonNull(next.upgrade()).withDedupLog(null)
                : next.upgrade());
  }
}
