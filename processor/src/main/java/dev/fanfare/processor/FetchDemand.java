package dev.fanfare.processor;

import java.util.concurrent.TimeUnit;

/**
 * Decides whether a fetch is worth its cost, which for the broker grows with the number of
 * partitions and not with the records returned. While most backlogged partitions have full queues,
 * a fetch would return little.
 */
final class FetchDemand {
  /** Bounds the added delay of a new record in an idle partition. */
  private static final long MAX_POSTPONEMENT_NANOS = TimeUnit.MILLISECONDS.toNanos(30);

  private static final int PAUSED_PER_FETCHED_PARTITION = 4;

  private int pausedCount;
  private int fetchableCount;

  /**
   * @param lagging true if Kafka has records of the partition that are not yet buffered
   */
  void addPartition(boolean paused, boolean lagging) {
    pausedCount += paused ? 1 : 0;
    fetchableCount += !paused && lagging ? 1 : 0;
  }

  boolean isAnyPaused() {
    return pausedCount > 0;
  }

  boolean shouldPostponePoll(long nanosSincePoll) {
    return nanosSincePoll < MAX_POSTPONEMENT_NANOS
        && fetchableCount * PAUSED_PER_FETCHED_PARTITION < pausedCount;
  }
}
