package dev.fanfare.features.boards.rules;

import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BucketUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Reuses the {@link ClickBuckets} of recent clicks, so that their strings are built and hashed
 * once. Thread-safe.
 */
final class ClickBucketsCache {
  static final long NO_HOUR = Long.MIN_VALUE;

  private static final int SLOT_COUNT = 1024;

  private final AtomicReferenceArray<@Nullable ClickBuckets> slots =
      new AtomicReferenceArray<>(SLOT_COUNT);

  ClickBuckets resolveBuckets(String board, long epochDay, long epochHour) {
    int slot = (board.hashCode() + (int) epochDay + (int) epochHour) & (SLOT_COUNT - 1);
    ClickBuckets buckets = slots.get(slot);
    if (buckets == null
        || buckets.day().index() != epochDay
        || (buckets.hour() == null ? NO_HOUR : buckets.hour().index()) != epochHour
        || !buckets.day().board().equals(board)) {
      buckets =
          new ClickBuckets(
              BoardBucket.ofDay(board, epochDay),
              epochHour == NO_HOUR ? null : BoardBucket.of(BucketUnit.HOUR, board, epochHour));
      slots.lazySet(slot, buckets);
    }
    return buckets;
  }
}
