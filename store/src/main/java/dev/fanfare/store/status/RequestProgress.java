package dev.fanfare.store.status;

import dev.fanfare.events.Topic;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.schema.Codec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The progress of an awaited request, from the outcomes hashes of the shards that it has reached.
 *
 * <p>A shard counts an event or effect in the same commit as the effects that it sends, and those
 * have a greater depth. So by induction, the request is complete if all events are counted and each
 * depth balances, although the hashes are not read atomically.
 */
public final class RequestProgress {
  private static final String PREFIX = "#";

  /** Counts the events whose result may depend on effects that other requests have caused. */
  public static final String UNTRACKED_FIELD = PREFIX + "untracked";

  private static final String SENT = PREFIX + "sent";
  private static final String APPLIED = PREFIX + "applied";

  private final Map<String, Long> inFlightCountsByDepth = new HashMap<>();
  private final Set<Integer> targetShards = new HashSet<>();
  private final Set<Integer> shardsWithPendingEvents = new HashSet<>();
  private long eventCount;
  private boolean hasUntrackedEffects;

  public static String formatSentField(int depth, int targetShard) {
    return SENT + ":" + depth + ":" + targetShard;
  }

  public static String formatAppliedField(int depth) {
    return APPLIED + ":" + depth;
  }

  static boolean isProgressField(String field) {
    return field.startsWith(PREFIX);
  }

  void addShard(int shard, Map<byte[], byte[]> hash) {
    OutcomeTotals totals = OutcomeCounter.parseTotals(hash);
    eventCount +=
        totals.applied() + totals.duplicates() + totals.waiting() + totals.countRejected();
    if (totals.waiting() > 0) {
      shardsWithPendingEvents.add(shard);
    }
    hash.forEach(
        (field, value) -> {
          String[] parts = Codec.TEXT.decode(field).split(":", -1);
          switch (parts[0]) {
            case SENT -> {
              inFlightCountsByDepth.merge(parts[1], Codec.LONG.decode(value), Long::sum);
              targetShards.add(Integer.parseInt(parts[2]));
            }
            case APPLIED ->
                inFlightCountsByDepth.merge(parts[1], -Codec.LONG.decode(value), Long::sum);
            case UNTRACKED_FIELD -> hasUntrackedEffects = true;
            default -> {}
          }
        });
  }

  boolean isComplete(long expectedEventCount) {
    return eventCount == expectedEventCount
        && inFlightCountsByDepth.values().stream().allMatch(count -> count == 0);
  }

  Set<Integer> getTargetShards() {
    return targetShards;
  }

  /**
   * Returns true if the result may depend on records that do not carry the request's correlation
   * id.
   */
  boolean hasDependencies() {
    return hasUntrackedEffects || !shardsWithPendingEvents.isEmpty();
  }

  /**
   * Returns true if such records may be in a partition: effects, or the post of a pending event.
   */
  boolean dependsOn(Topic topic, int shard) {
    return topic == Topic.RELAY
        || (topic == Topic.POSTS && shardsWithPendingEvents.contains(shard));
  }
}
