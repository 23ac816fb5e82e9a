package dev.fanfare.log;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.fanfare.events.Generation;
import dev.fanfare.events.LogFormat;
import dev.fanfare.events.StoredFormat;
import dev.fanfare.events.Topic;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The configuration of a generation, as stored in the manifests topic. It is a processor's only
 * input besides the events.
 *
 * @param format the version of the log's format
 * @param revision starts at 1 and increases by 1 with each rebuild
 * @param secret the key from which lottery seeds are derived
 * @param topicIds the Kafka id of each consumed topic by name, used to detect a recreated topic
 * @param starts the nonzero start offsets by partition name ({@code fanfare.votes-3}); empty unless
 *     the log was compacted, or a rebuild accepted a truncated log
 * @param forwarded by partition name, the offset below which an earlier generation has forwarded
 *     every mispartitioned record, so that this generation does not append it again
 * @param upgrade the part of the log that is in format 1; null if the namespace was created in
 *     format 2
 * @param compacted replaces the records below {@code starts}; null if the log was never compacted
 * @param removals what the generation omits from the log
 */
public record Manifest(
    int format,
    int revision,
    String secret,
    Generation active,
    Map<String, String> topicIds,
    Map<String, Long> starts,
    Map<String, Long> forwarded,
    @Nullable UpgradeBoundary upgrade,
    @Nullable CompactedLog compacted,
    Removals removals) {
  public Manifest {
    // The manifests of 0.1 lack it.
    removals = Objects.requireNonNullElse(removals, Removals.NONE);
  }

  public Manifest withRemovals(Removals newRemovals) {
    return new Manifest(
        format,
        revision,
        secret,
        active,
        topicIds,
        starts,
        forwarded,
        upgrade,
        compacted,
        newRemovals);
  }

  /** Returns the key of a partition in {@link #starts} and {@link #forwarded}. */
  public String formatPartitionName(Topic topic, int shard) {
    return active.topicName(topic) + "-" + shard;
  }

  public long getForwardedOffset(Topic topic, int shard) {
    return forwarded.getOrDefault(formatPartitionName(topic, shard), 0L);
  }

  public Manifest withOffsets(Map<String, Long> newStarts, Map<String, Long> newForwarded) {
    return new Manifest(
        format,
        revision,
        secret,
        active,
        topicIds,
        newStarts,
        newForwarded,
        upgrade,
        compacted,
        removals);
  }

  /** Returns true for a manifest that 0.1 wrote, which only {@code fanfare upgrade} may use. */
  public boolean requiresUpgrade() {
    return format < StoredFormat.KAFKA_LOG.getVersion();
  }

  public Manifest withUpgrade(@Nullable UpgradeBoundary newUpgrade) {
    return new Manifest(
        format,
        revision,
        secret,
        active,
        topicIds,
        starts,
        forwarded,
        newUpgrade,
        compacted,
        removals);
  }

  /**
   * Returns the key from which the seed of a draw that was written in {@code recordFormat} is
   * derived.
   */
  public String getDrawSecret(LogFormat recordFormat) {
    return recordFormat == LogFormat.V1 && upgrade != null ? upgrade.secret() : secret;
  }

  public long getStartOffset(Topic topic, int shard) {
    return starts.getOrDefault(formatPartitionName(topic, shard), 0L);
  }

  /** Omits {@code secret}, so that the result is safe to log. */
  @Override
  public String toString() {
    return "revision " + revision + " of " + active;
  }

  public Manifest withCompacted(@Nullable CompactedLog newCompacted) {
    return new Manifest(
        format,
        revision,
        secret,
        active,
        topicIds,
        starts,
        forwarded,
        upgrade,
        newCompacted,
        removals);
  }

  /** Returns the offset below which the records of an input partition are in the compacted log. */
  public long getCompactedEndOffset(Topic topic, int partition) {
    return compacted == null ? 0 : compacted.getEndOffset(topic, partition);
  }

  /**
   * Returns true if Fanfare wrote the record at {@code offset}, in a compaction, an upgrade or a
   * copy. Only such a record can be a placeholder or a {@link ConvertedEvent}, whatever header a
   * sender writes.
   */
  public boolean isInternalRange(Topic topic, int partition, long offset) {
    return compacted != null && offset < compacted.getInternalEndOffset(topic, partition);
  }

  /** Returns the deduplication state of a converted 0.1 view, or null if there is none. */
  public @Nullable DedupLog findDedupLog() {
    return upgrade == null ? null : upgrade.dedupLog();
  }

  /**
   * Returns the key of the hashes of event ids. Converted hashes can be compared only under 0.1's
   * key.
   */
  @JsonIgnore
  public String getIdSecret() {
    return upgrade != null && upgrade.dedupLog() != null ? upgrade.secret() : secret;
  }
}
