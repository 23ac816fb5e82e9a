package dev.fanfare.log;

import dev.fanfare.events.Topic;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a log that was written in format 1, as {@code fanfare upgrade} recorded it. The
 * component names are stored as JSON.
 *
 * @param endOffsets by source partition ({@code votes-3}), the offset of the first record in format
 *     2; 0 if absent
 * @param secret the key from which the seeds of format 1 draws are derived. Senders could read it,
 *     so its only other use is {@link Manifest#getIdSecret}
 * @param generationIds the ids of the log's format 1 generations, which identify their Redis views
 * @param dedupLog the event ids of the converted view; null if the upgrade had the whole log
 */
public record UpgradeBoundary(
    Map<String, Long> endOffsets,
    String secret,
    List<String> generationIds,
    @Nullable DedupLog dedupLog) {
  /** Returns the boundary of an upgrade in progress, below which 0.1 may apply any record. */
  static UpgradeBoundary ofWholeLog(Manifest formatOneManifest, List<String> generationIds) {
    long[] offsets = new long[formatOneManifest.active().settings().getShardCount()];
    Arrays.fill(offsets, Long.MAX_VALUE);
    Map<Topic, long[]> offsetsByTopic = new EnumMap<>(Topic.class);
    Topic.INPUTS.forEach(topic -> offsetsByTopic.put(topic, offsets));
    return new UpgradeBoundary(Map.of(), formatOneManifest.secret(), generationIds, null)
        .withEndOffsets(offsetsByTopic);
  }

  /** Returns a copy with no offset above {@code maxOffsets}. A topic that is absent has only 0. */
  public UpgradeBoundary limitTo(Map<Topic, long[]> maxOffsets) {
    Map<Topic, long[]> limited = new EnumMap<>(Topic.class);
    maxOffsets.forEach(
        (topic, offsets) ->
            limited.put(
                topic,
                IntStream.range(0, offsets.length)
                    .mapToLong(
                        partition -> Math.min(offsets[partition], getEndOffset(topic, partition)))
                    .toArray()));
    return withEndOffsets(limited);
  }

  public UpgradeBoundary withDedupLog(@Nullable DedupLog newDedupLog) {
    return new UpgradeBoundary(endOffsets, secret, generationIds, newDedupLog);
  }

  public long getEndOffset(Topic topic, int partition) {
    return endOffsets.getOrDefault(formatKey(topic, partition), 0L);
  }

  /** Returns a copy whose end offsets are {@code offsets}, which are indexed by partition. */
  private UpgradeBoundary withEndOffsets(Map<Topic, long[]> offsets) {
    Map<String, Long> offsetsByKey = new TreeMap<>();
    offsets.forEach(
        (topic, topicOffsets) -> {
          for (int partition = 0; partition < topicOffsets.length; partition++) {
            if (topicOffsets[partition] > 0) {
              offsetsByKey.put(formatKey(topic, partition), topicOffsets[partition]);
            }
          }
        });
    return new UpgradeBoundary(offsetsByKey, secret, generationIds, dedupLog);
  }

  private static String formatKey(Topic topic, int partition) {
    return topic + "-" + partition;
  }

  /** Omits {@code secret}, so that the result is safe to log. */
  @Override
  public String toString() {
    return "format 1 below " + endOffsets;
  }
}
