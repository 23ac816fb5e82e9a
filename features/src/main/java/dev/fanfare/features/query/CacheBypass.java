package dev.fanfare.features.query;

import java.util.concurrent.TimeUnit;

/**
 * Decides when to skip the check of the commit tokens, which costs a command per shard. Under write
 * traffic, results that few clients share expire before they are used. Without the check, only the
 * queries of one batch share results. Only the one validation in progress uses this class.
 */
final class CacheBypass {
  private static final int MAX_UNUSED_CACHES = 3;
  private static final long BYPASS_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private volatile int unusedCacheCount;
  private volatile long endNanos = System.nanoTime();

  boolean isActive() {
    return System.nanoTime() - endNanos < 0;
  }

  void recordHit() {
    unusedCacheCount = 0;
  }

  void recordInvalidation() {
    int count = (unusedCacheCount + 1) % MAX_UNUSED_CACHES;
    unusedCacheCount = count;
    if (count == 0) {
      endNanos = System.nanoTime() + BYPASS_NANOS;
    }
  }
}
