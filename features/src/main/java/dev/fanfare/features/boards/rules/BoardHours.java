package dev.fanfare.features.boards.rules;

import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.features.boards.BoardSchema.BucketState;
import dev.fanfare.features.boards.BucketUnit;

/** Decides what is counted by hour, and updates the state of board hours. */
final class BoardHours {
  /**
   * Exceeds the interval between retention checks, and tolerates skew between the brokers' and the
   * readers' clocks.
   */
  private static final long PURGE_DELAY_MILLIS = 2 * BucketUnit.HOUR_MILLIS;

  private BoardHours() {}

  /**
   * Returns true if {@code event} arrived within 72 hours of its time, and its hour has not
   * expired.
   */
  static boolean isCountedByHour(TimestampedEvent<?> event) {
    return event.arrivalMillis() - event.timeMillis() <= BucketUnit.HOUR_RETENTION_MILLIS
        && !isExpired(event.timeMillis(), event);
  }

  /**
   * Returns true if the hour of {@code timeMillis} had expired when {@code event} arrived. Stream
   * time alone is not enough, since it trails during a partition's first day.
   */
  static boolean isExpired(long timeMillis, TimestampedEvent<?> event) {
    return event.getRetentionStartMillis()
        >= BucketUnit.computeHourExpiryMillis(BucketUnit.toEpochHour(timeMillis));
  }

  static long computePurgeMillis(long epochHour) {
    return BucketUnit.computeHourExpiryMillis(epochHour) + PURGE_DELAY_MILLIS;
  }

  static void prefetchState(BoardBucket hour, RuleContext context) {
    context.prefetch(BoardSchema.HOURS, hour.board(), hour.field());
  }

  /**
   * Adds {@code amount} to the total, and returns true if {@code hour} is new. The version grows by
   * the magnitude, so it does not depend on how clicks are batched.
   */
  static boolean addTotal(BoardBucket hour, long amount, RuleContext context) {
    BucketState before =
        context.getOrDefault(BoardSchema.HOURS, hour.board(), hour.field(), BucketState.UNSEEN);
    context.put(
        BoardSchema.HOURS,
        hour.board(),
        hour.field(),
        new BucketState(before.total() + amount, before.version() + Math.abs(amount), 0, false));
    return before.version() == 0;
  }

  static void purgeHour(BoardBucket hour, RuleContext context) {
    context.delete(BoardSchema.HOUR_COUNTS, hour.entityId());
    context.put(BoardSchema.HOURS, hour.board(), hour.field(), null);
  }
}
