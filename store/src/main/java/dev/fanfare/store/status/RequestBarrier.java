package dev.fanfare.store.status;

import dev.fanfare.events.Generation;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.NotReadyException;
import dev.fanfare.store.RefillMarker;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.ShardMetadata;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Waits until the events of one request, and their effects, are visible to queries. */
public final class RequestBarrier {
  private static final long MIN_POLL_INTERVAL_MILLIS = 2;
  private static final long MAX_POLL_INTERVAL_MILLIS = 200;

  /**
   * The poll interval is this fraction of the elapsed time, which bounds the load of many slow
   * requests.
   */
  private static final long POLL_INTERVAL_DIVISOR = 8;

  /** After this time, a request also checks for halted shards and starts its fallback. */
  private static final long SLOW_REQUEST_MILLIS = 250;

  private final NamespaceStore store;
  private final SyncBarrier syncBarrier;
  private final RefillMarker refillMarker;

  public RequestBarrier(NamespaceStore store, SyncBarrier syncBarrier) {
    this.store = store;
    this.syncBarrier = syncBarrier;
    refillMarker = new RefillMarker(store);
  }

  /**
   * Fails with a TimeoutException after {@code timeout}, or with {@link NotReadyException} if a
   * shard that the request needs has halted. Cancelling the future stops the polling.
   *
   * @param eventKeys the partition key of each event that Kafka has acknowledged
   * @param fallback starts a full sync, whose success also ends the wait, because the counts in
   *     Redis can be lost
   */
  public CompletableFuture<Void> await(
      long correlationId,
      List<String> eventKeys,
      Duration timeout,
      Supplier<CompletableFuture<Void>> fallback) {
    AwaitedRequest request = new AwaitedRequest(correlationId, eventKeys, timeout, fallback);
    request.schedulePoll();
    return request.completion.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** The state of one wait. Its polls run one at a time. */
  private final class AwaitedRequest {
    final CompletableFuture<Void> completion = new CompletableFuture<>();
    private final long correlationId;
    private final List<String> eventKeys;
    private final Duration timeout;
    private final Supplier<CompletableFuture<Void>> fallback;
    private final long startNanos = System.nanoTime();
    private final Set<Integer> shards = new HashSet<>();
    private boolean slow;

    AwaitedRequest(
        long correlationId,
        List<String> eventKeys,
        Duration timeout,
        Supplier<CompletableFuture<Void>> fallback) {
      this.correlationId = correlationId;
      this.eventKeys = eventKeys;
      this.timeout = timeout;
      this.fallback = fallback;
    }

    void schedulePoll() {
      if (completion.isDone()) {
        return;
      }
      long elapsedMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
      if (!slow && elapsedMillis > SLOW_REQUEST_MILLIS) {
        slow = true;
        completeOnSuccess(fallback.get());
      }
      long delayMillis =
          Math.min(
              MAX_POLL_INTERVAL_MILLIS,
              Math.max(MIN_POLL_INTERVAL_MILLIS, elapsedMillis / POLL_INTERVAL_DIVISOR));
      CompletableFuture.delayedExecutor(delayMillis, TimeUnit.MILLISECONDS, Runnable::run)
          .execute(this::pollProgress);
    }

    private void completeOnSuccess(CompletableFuture<Void> sync) {
      var unused = sync.thenRun(() -> completion.complete(null));
      unused = completion.whenComplete((done, failure) -> sync.cancel(false));
    }

    private void pollProgress() {
      var unused =
          refillMarker
              .fetchReadableGeneration()
              .thenCompose(this::checkProgress)
              .exceptionally(
                  failure -> {
                    if (Futures.unwrapCause(failure) instanceof NotReadyException notReady
                        && notReady.isHalted()) {
                      completion.completeExceptionally(notReady);
                    }
                    schedulePoll();
                    return null;
                  });
    }

    private CompletableFuture<Void> checkProgress(Generation generation) {
      if (shards.isEmpty()) {
        eventKeys.forEach(key -> shards.add(generation.settings().computeShard(key)));
      }
      return fetchProgress(generation)
          .thenCompose(
              progress -> {
                if (!progress.isComplete(eventKeys.size())) {
                  shards.addAll(progress.getTargetShards());
                  return checkShardsNotHalted(generation).thenRun(this::schedulePoll);
                }
                CompletableFuture<Void> dependencies =
                    progress.hasDependencies()
                        ? syncBarrier.restrictTo(progress::dependsOn).await(timeout)
                        : CompletableFuture.completedFuture(null);
                completeOnSuccess(dependencies);
                return dependencies;
              });
    }

    private CompletableFuture<RequestProgress> fetchProgress(Generation generation) {
      List<Integer> polledShards = List.copyOf(shards);
      return Futures.invokeAll(
              polledShards.size(),
              index ->
                  store
                      .getConnection()
                      .getCommands()
                      .hgetall(
                          new ShardKeys(generation, polledShards.get(index))
                              .getOutcomesKey(correlationId))
                      .toCompletableFuture())
          .thenApply(
              hashes -> {
                RequestProgress progress = new RequestProgress();
                for (int index = 0; index < hashes.size(); index++) {
                  progress.addShard(polledShards.get(index), hashes.get(index));
                }
                return progress;
              });
    }

    private CompletableFuture<Void> checkShardsNotHalted(Generation generation) {
      return slow
          ? ShardMetadata.fetchAll(store.getConnection(), generation)
              .thenAccept(
                  metadata ->
                      shards.forEach(
                          shard -> SyncBarrier.checkNotHalted(shard, metadata.get(shard))))
          : CompletableFuture.completedFuture(null);
    }
  }
}
