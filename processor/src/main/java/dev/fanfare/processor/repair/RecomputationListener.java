package dev.fanfare.processor.repair;

import dev.fanfare.store.status.StatusQuery;

/** Receives periodic progress reports while a generation is recomputed from the log. */
public interface RecomputationListener {
  /** Receives the {@code status} of the new generation. */
  void onProgress(StatusQuery.PipelineStatus status);

  /** Reports that the status could not be read from Redis. The recomputation continues. */
  void onStatusUnavailable();

  /** Reports that {@code step} has read {@code doneCount} of {@code totalCount} offsets. */
  default void onScanProgress(String step, long doneCount, long totalCount) {}
}
