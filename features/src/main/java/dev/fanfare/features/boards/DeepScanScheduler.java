package dev.fanfare.features.boards;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.fanfare.store.read.RequestCoalescer;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SerialExecutor;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Limits the load that deep scans put on Redis, where it would delay commits. Their calls run one
 * at a time, and concurrent rank lookups in the same sorted sets share one scan.
 */
final class DeepScanScheduler {
  private static final int MAX_TRACKED_SUMS = 256;

  private final SerialExecutor callExecutor;
  private final Cache<ThresholdTopK, RequestCoalescer<ScoredMember, Map<ScoredMember, Long>>>
      rankScans =
          Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_TRACKED_SUMS).build();

  DeepScanScheduler(Executor workers) {
    callExecutor = new SerialExecutor(workers);
  }

  <T> CompletableFuture<T> submitCall(Supplier<CompletableFuture<T>> call) {
    return callExecutor.submit(call);
  }

  /**
   * Counts the topics of {@code sum} at or before {@code position}, in a scan that starts after
   * this call.
   */
  CompletableFuture<Long> countThrough(ThresholdTopK sum, ScoredMember position) {
    return rankScans
        .get(sum, key -> new RequestCoalescer<>(key::countThroughEach))
        .submit(position)
        .thenApply(counts -> Objects.requireNonNull(counts.get(position)));
  }
}
