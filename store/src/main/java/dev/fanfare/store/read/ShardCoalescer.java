package dev.fanfare.store.read;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;

/**
 * Coalesces the requests to each shard into batch calls, and returns each request's own response.
 * As with {@link RequestCoalescer}, a response is never stale. Only a cluster needs a call per
 * shard; otherwise all shards share one.
 */
public final class ShardCoalescer<Q, A> {

  /** Executes requests whose keys one script may access. */
  public interface ShardCall<Q, A> {
    /** Returns the responses in the order of {@code requests}. */
    CompletableFuture<List<A>> execute(List<Q> requests);
  }

  private final class PendingRequest {
    final List<Q> requests;

    /** The index of the first of {@code requests} in its batch. */
    int batchIndex;

    PendingRequest(List<Q> requests) {
      this.requests = requests;
    }

    int computeWeight(ToIntFunction<Q> weigher) {
      int weight = 0;
      for (Q request : requests) {
        weight += weigher.applyAsInt(request);
      }
      return weight;
    }
  }

  private final List<RequestCoalescer<PendingRequest, List<A>>> coalescers = new ArrayList<>();

  /** A batch is closed once the sum of {@code weigher} reaches {@code maxBatchWeight}. */
  public ShardCoalescer(
      GenerationReader reader, ShardCall<Q, A> call, ToIntFunction<Q> weigher, int maxBatchWeight) {
    int coalescerCount = reader.getConnection().isCluster() ? reader.getShardCount() : 1;
    for (int i = 0; i < coalescerCount; i++) {
      coalescers.add(
          new RequestCoalescer<>(
              batch -> call.execute(assignIndexes(batch)),
              pending -> pending.computeWeight(weigher),
              maxBatchWeight));
    }
  }

  private List<Q> assignIndexes(List<PendingRequest> batch) {
    List<Q> requests = new ArrayList<>(batch.size());
    for (PendingRequest pending : batch) {
      pending.batchIndex = requests.size();
      requests.addAll(pending.requests);
    }
    return requests;
  }

  public CompletableFuture<A> submit(int shard, Q request) {
    PendingRequest pending = new PendingRequest(List.of(request));
    return coalescers
        .get(shard % coalescers.size())
        .submit(pending)
        .thenApply(responses -> responses.get(pending.batchIndex));
  }

  /** Submits {@code requests} in one batch, and returns their responses in order. */
  public CompletableFuture<List<A>> submitAll(int shard, List<Q> requests) {
    PendingRequest pending = new PendingRequest(requests);
    return coalescers
        .get(shard % coalescers.size())
        .submit(pending)
        .thenApply(
            responses ->
                responses.subList(pending.batchIndex, pending.batchIndex + requests.size()));
  }
}
