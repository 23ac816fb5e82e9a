package dev.fanfare.log;

import dev.fanfare.events.Event;
import dev.fanfare.events.Topic;
import java.util.Map;
import java.util.TreeMap;

/**
 * Selects the events that one {@code fanfare retract} removed. The component names are stored as
 * JSON.
 *
 * @param endOffsets by source partition ({@code votes-3}), the log's end when the filter was
 *     created; later records never match
 * @param maxArrivalMillis the highest log append time of a match. It excludes later records that
 *     reuse an offset, as in a recreated topic
 * @param matchCount the number of events that matched and that no earlier filter had retracted
 */
public record RetractionFilter(
    String id,
    long createdMillis,
    RetractionConditions conditions,
    Map<String, Long> endOffsets,
    long maxArrivalMillis,
    long matchCount) {

  /**
   * Converts {@code offsets}, which are indexed by partition, to the form of {@link #endOffsets}.
   */
  public static Map<String, Long> toEndOffsets(Map<Topic, long[]> offsets) {
    Map<String, Long> offsetsByPartition = new TreeMap<>();
    offsets.forEach(
        (topic, topicOffsets) -> {
          for (int partition = 0; partition < topicOffsets.length; partition++) {
            if (topicOffsets[partition] > 0) {
              offsetsByPartition.put(topic + "-" + partition, topicOffsets[partition]);
            }
          }
        });
    return offsetsByPartition;
  }

  /**
   * Returns true if this filter retracts {@code event}, which was first appended at {@code origin}.
   */
  public boolean matchesEvent(Event event, RecordOrigin origin) {
    return matchesAtAnyOffset(event, origin.arrivalMillis())
        && origin.offset() < endOffsets.getOrDefault(origin.formatSourcePartition(), 0L);
  }

  /** Like {@link #matchesEvent}, but ignores {@link #endOffsets}. */
  public boolean matchesAtAnyOffset(Event event, long arrivalMillis) {
    return arrivalMillis <= maxArrivalMillis && conditions.matchesEvent(event, arrivalMillis);
  }

  public RetractionFilter withEndOffsets(Map<Topic, long[]> offsets) {
    return new RetractionFilter(
        id, createdMillis, conditions, toEndOffsets(offsets), maxArrivalMillis, matchCount);
  }
}
