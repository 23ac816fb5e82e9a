package dev.fanfare.store.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs one batch call at a time. Requests submitted during a call are batched into the next one. A
 * request never receives the response of a call that started before it was submitted, so responses
 * are never stale. There is no linger timer.
 */
public final class RequestCoalescer<Q, A> {
  private final Function<List<Q>, CompletableFuture<A>> batchCall;
  private final ToIntFunction<Q> weigher;
  private final int maxBatchWeight;
  private final Deque<PendingBatch> pendingBatches = new ArrayDeque<>();
  private boolean dispatching;

  private final class PendingBatch {
    final List<Q> requests = new ArrayList<>();
    final CompletableFuture<CompletableFuture<A>> reply = new CompletableFuture<>();
    int weight;
  }

  public RequestCoalescer(Function<List<Q>, CompletableFuture<A>> batchCall) {
    this(batchCall, request -> 0, 1);
  }

  /**
   * Creates a coalescer that closes a batch once the sum of {@code weigher} over its requests
   * reaches {@code maxBatchWeight}.
   */
  public RequestCoalescer(
      Function<List<Q>, CompletableFuture<A>> batchCall,
      ToIntFunction<Q> weigher,
      int maxBatchWeight) {
    this.batchCall = batchCall;
    this.weigher = weigher;
    this.maxBatchWeight = maxBatchWeight;
  }

  public CompletableFuture<A> submit(Q request) {
    CompletableFuture<A> response;
    synchronized (this) {
      if (pendingBatches.isEmpty() || pendingBatches.getLast().weight >= maxBatchWeight) {
        pendingBatches.add(new PendingBatch());
      }
      PendingBatch batch = pendingBatches.getLast();
      batch.requests.add(request);
      batch.weight += weigher.applyAsInt(request);
      response = batch.reply.thenCompose(reply -> reply);
      if (dispatching) {
        return response;
      }
      dispatching = true;
    }
    DispatchScope.execute(this::dispatchBatch);
    return response;
  }

  private synchronized @Nullable PendingBatch pollBatch() {
    dispatching = !pendingBatches.isEmpty();
    return pendingBatches.poll();
  }

  /**
   * Dispatches the next pending batch, if any. The scope iterates over its tasks, so the stack does
   * not grow if calls fail immediately, as when Redis is unavailable.
   */
  private void dispatchBatch() {
    PendingBatch batch = pollBatch();
    if (batch == null) {
      return;
    }
    CompletableFuture<A> reply = completedFuture(batch.requests).thenCompose(batchCall);
    var unused =
        reply.whenComplete(
            (value, failure) ->
                DispatchScope.execute(
                    () -> {
                      // Complete first, so that the next batch includes follow-up requests.
                      batch.reply.complete(reply);
                      DispatchScope.execute(this::dispatchBatch);
                    }));
  }
}
