package dev.fanfare.gateway.ingest;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.ProblemMapper;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.status.SyncBarrier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/**
 * Coalesces sync requests, so that the polling load on Kafka and Redis is independent of the number
 * of callers. A caller joins only a sync that starts after its call, which preserves the guarantee.
 */
public final class SyncCoalescer {
  static final Duration MAX_TIMEOUT = Duration.ofMinutes(5);

  private static final int MAX_CONCURRENT_SYNCS = 3;

  private final SyncBarrier syncBarrier;
  private final List<CompletableFuture<Void>> queuedCallers = new ArrayList<>();
  private int runningCount;

  public SyncCoalescer(SyncBarrier syncBarrier) {
    this.syncBarrier = syncBarrier;
  }

  /**
   * Joins the next sync. The future fails with TimeoutException after {@code timeout}, or as {@link
   * SyncBarrier#await} does. Cancel it to stop waiting.
   */
  CompletableFuture<Void> awaitSync(Duration timeout) {
    CompletableFuture<Void> caller = new CompletableFuture<>();
    synchronized (this) {
      queuedCallers.removeIf(CompletableFuture::isDone);
      queuedCallers.add(caller);
    }
    startNextSync();
    return caller.orTimeout(timeout.toMillis(), MILLISECONDS);
  }

  static ProblemException toProblem(Throwable failure, Duration timeout) {
    return Futures.unwrapCause(failure) instanceof TimeoutException
        ? new ProblemException(
            504,
            "timeout",
            "the sync timed out after %s seconds, before all accepted events were readable; see /v1/status"
                .formatted(timeout.toMillis() / 1000.0))
        : ProblemMapper.toProblem(failure);
  }

  private void startNextSync() {
    List<CompletableFuture<Void>> callers;
    synchronized (this) {
      if (runningCount == MAX_CONCURRENT_SYNCS || queuedCallers.isEmpty()) {
        return;
      }
      runningCount++;
      callers = List.copyOf(queuedCallers);
      queuedCallers.clear();
    }
    CompletableFuture<Void> shared = syncBarrier.await(MAX_TIMEOUT);
    var unused =
        shared.whenComplete(
            (done, failure) -> {
              for (CompletableFuture<Void> caller : callers) {
                if (failure == null) {
                  caller.complete(null);
                } else {
                  caller.completeExceptionally(failure);
                }
              }
              synchronized (this) {
                runningCount--;
              }
              startNextSync();
            });
    unused =
        CompletableFuture.allOf(callers.toArray(CompletableFuture<?>[]::new))
            .whenComplete((done, failure) -> shared.cancel(false));
  }
}
