package dev.fanfare.processor;

import java.util.concurrent.TimeUnit;

/**
 * Decides how long one shard's batch grows. A commit writes each changed member once, so longer
 * batches cost Redis less per event, and shorter ones make events readable sooner.
 */
final class CommitPacer {
  /** The duration of a batch under a backlog. */
  private static final long MAX_BATCH_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** The minimum time from one batch to the next, since each costs a load and a commit. */
  private static final long MIN_BATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /**
   * At the head of a fast stream, a batch lasts this long for each event per second in the
   * namespace.
   */
  private static final long LINGER_NANOS_PER_RATE = 300;

  private static final long MAX_LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final int shardCount;
  private long startNanos;
  private long recordCount;
  private long lingerNanos;

  CommitPacer(int shardCount) {
    this.shardCount = shardCount;
  }

  /** Starts a batch. The rate since the start of the previous one sets how long it lingers. */
  void startBatch(long nowNanos) {
    double eventsPerSecond =
        recordCount * shardCount * 1e9 / Math.max(MIN_BATCH_NANOS, nowNanos - startNanos);
    lingerNanos = Math.min(MAX_LINGER_NANOS, (long) (eventsPerSecond * LINGER_NANOS_PER_RATE));
    startNanos = nowNanos;
    recordCount = 0;
  }

  void addRecords(int count) {
    recordCount += count;
  }

  /**
   * Returns true if the batch should take more records before its commit.
   *
   * @param behind true if a backlog remains
   * @param flowing true if the latest poll returned records
   */
  boolean shouldContinue(long nowNanos, boolean behind, boolean flowing) {
    long elapsedNanos = nowNanos - startNanos;
    return behind
        ? elapsedNanos < MAX_BATCH_NANOS
        : flowing && lingerNanos > MIN_BATCH_NANOS && elapsedNanos < lingerNanos;
  }

  /** Returns the time until the next batch may start, which may be negative. */
  long getDelayNanos(long nowNanos) {
    return startNanos + MIN_BATCH_NANOS - nowNanos;
  }
}
