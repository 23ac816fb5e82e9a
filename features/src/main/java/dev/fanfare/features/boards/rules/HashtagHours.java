package dev.fanfare.features.boards.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.features.boards.BucketUnit;

/**
 * Counts the hashtags board by hour. Its counts come from many partitions, none of whose stream
 * times orders them. Hours are therefore purged by the latest arrival among the counts, which does
 * not depend on how they interleave.
 */
final class HashtagHours {
  private HashtagHours() {}

  static void prefetch(long timeMillis, RuleContext context) {
    context.prefetch(BoardSchema.LATEST_ARRIVAL_HOUR, SHARD, BoardSchema.HASHTAGS);
    BoardHours.prefetchState(resolveHour(timeMillis), context);
  }

  /**
   * Adds {@code amount} in the hour of {@code timeMillis}, for an event with the stream time {@code
   * arrivalHour}.
   */
  static void addCount(
      String tag, long timeMillis, long amount, long arrivalHour, RuleContext context) {
    long latestHour =
        context.getOrDefault(BoardSchema.LATEST_ARRIVAL_HOUR, SHARD, BoardSchema.HASHTAGS, -1L);
    if (arrivalHour > latestHour) {
      latestHour = arrivalHour;
      context.put(BoardSchema.LATEST_ARRIVAL_HOUR, SHARD, BoardSchema.HASHTAGS, latestHour);
      for (String field : context.getAll(BoardSchema.HOURS, BoardSchema.HASHTAGS).keySet()) {
        BoardBucket stored =
            BoardBucket.of(BucketUnit.HOUR, BoardSchema.HASHTAGS, Long.parseLong(field));
        if (isPurged(stored, latestHour)) {
          BoardHours.purgeHour(stored, context);
        }
      }
    }
    BoardBucket hour = resolveHour(timeMillis);
    if (!isPurged(hour, latestHour)) {
      BoardHours.addTotal(hour, amount, context);
      context.increment(BoardSchema.HOUR_COUNTS, hour.entityId(), tag, amount);
    }
  }

  private static boolean isPurged(BoardBucket hour, long latestHour) {
    return latestHour * BucketUnit.HOUR_MILLIS >= BoardHours.computePurgeMillis(hour.index());
  }

  private static BoardBucket resolveHour(long timeMillis) {
    return BoardBucket.of(
        BucketUnit.HOUR, BoardSchema.HASHTAGS, BucketUnit.toEpochHour(timeMillis));
  }
}
