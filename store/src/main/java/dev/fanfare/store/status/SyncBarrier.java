package dev.fanfare.store.status;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Topic;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.NotReadyException;
import dev.fanfare.store.RefillMarker;
import dev.fanfare.store.ShardMetadata;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Waits until every record that Kafka has acknowledged is visible to queries.
 *
 * <p>Kafka acknowledges a record's forwarded copy and effects before the checkpoint passes the
 * record. So once all checkpoints reach the end offsets, the new end offsets include the next hop.
 */
public final class SyncBarrier {
  /** The event in the partition that it was sent to, and its forwarded copy. */
  private static final int EVENT_HOPS = 2;

  private static final long INITIAL_POLL_INTERVAL_MILLIS = 2;
  private static final long MAX_POLL_INTERVAL_MILLIS = 20;
  private static final long RETRY_DELAY_MILLIS = 100;

  /** Lists the end offsets of topics. The arrays are indexed by partition. */
  public interface EndOffsetSource {
    CompletableFuture<Map<Topic, long[]>> listEndOffsets(
        Generation generation, Collection<Topic> topics);
  }

  private final int maxHops;
  private final NamespaceStore store;
  private final EndOffsetSource endOffsetSource;

  /**
   * @param maxEffectDepth the length of the longest chain of effects that one event can cause
   */
  public SyncBarrier(NamespaceStore store, EndOffsetSource endOffsetSource, int maxEffectDepth) {
    maxHops = EVENT_HOPS + maxEffectDepth;
    this.store = store;
    this.endOffsetSource = endOffsetSource;
  }

  /**
   * Waits for the active generation, retrying after errors and following a switch of generations.
   * Fails with a TimeoutException after {@code timeout}, or with {@link NotReadyException} if a
   * shard has halted. Cancelling the future stops the polling.
   */
  public CompletableFuture<Void> await(Duration timeout) {
    return new PendingSync(new RefillMarker(store)::fetchReadableGeneration).start(timeout);
  }

  /** Waits for {@code generation}, which need not be active. */
  public CompletableFuture<Void> await(Generation generation, Duration timeout) {
    return new PendingSync(() -> completedFuture(generation)).start(timeout);
  }

  /** Returns a barrier that waits only for the partitions that {@code filter} accepts. */
  SyncBarrier restrictTo(BiPredicate<Topic, Integer> filter) {
    EndOffsetSource filtered =
        (generation, topics) ->
            endOffsetSource
                .listEndOffsets(generation, topics)
                .thenApply(
                    endOffsets -> {
                      Map<Topic, long[]> restricted = new EnumMap<>(Topic.class);
                      endOffsets.forEach(
                          (topic, offsets) ->
                              restricted.put(
                                  topic,
                                  IntStream.range(0, offsets.length)
                                      .mapToLong(
                                          partition ->
                                              filter.test(topic, partition)
                                                  ? offsets[partition]
                                                  : 0)
                                      .toArray()));
                      return restricted;
                    });
    return new SyncBarrier(store, filtered, maxHops - EVENT_HOPS);
  }

  /** Throws {@link NotReadyException} if {@code metadata} has a halt reason. */
  static void checkNotHalted(int shard, ShardMetadata metadata) {
    if (metadata.haltReason() != null) {
      throw new NotReadyException("shard " + shard + " has halted: " + metadata.haltReason(), true);
    }
  }

  private final class PendingSync {
    private final Supplier<CompletableFuture<Generation>> generationSupplier;
    private final CompletableFuture<Void> completion = new CompletableFuture<>();

    PendingSync(Supplier<CompletableFuture<Generation>> generationSupplier) {
      this.generationSupplier = generationSupplier;
    }

    CompletableFuture<Void> start(Duration timeout) {
      startAttempt();
      return completion.orTimeout(timeout.toMillis(), MILLISECONDS);
    }

    private void startAttempt() {
      retryOnFailure(
          generationSupplier
              .get()
              .thenAccept(generation -> startHop(generation, Map.of(), maxHops)));
    }

    private void startHop(
        Generation generation, Map<Topic, long[]> reachedOffsets, int remainingHops) {
      if (remainingHops == 0) {
        completion.complete(null);
        return;
      }
      retryOnFailure(
          endOffsetSource
              .listEndOffsets(generation, Topic.ALL)
              .thenAccept(
                  endOffsets -> {
                    if (Topic.ALL.stream()
                        .allMatch(t -> Arrays.equals(endOffsets.get(t), reachedOffsets.get(t)))) {
                      completion.complete(null);
                    } else {
                      pollCheckpoints(
                          generation, endOffsets, remainingHops, INITIAL_POLL_INTERVAL_MILLIS);
                    }
                  }));
    }

    private void pollCheckpoints(
        Generation generation,
        Map<Topic, long[]> endOffsets,
        int remainingHops,
        long pollIntervalMillis) {
      var shardMetadata = ShardMetadata.fetchAll(store.getConnection(), generation);
      retryOnFailure(
          shardMetadata.thenAcceptBoth(
              generationSupplier.get(),
              (shards, activeGeneration) -> {
                if (!activeGeneration.equals(generation)) {
                  startAttempt();
                } else if (haveAllShardsReached(shards, endOffsets)) {
                  startHop(generation, endOffsets, remainingHops - 1);
                } else {
                  long next = Math.min(pollIntervalMillis + 1, MAX_POLL_INTERVAL_MILLIS);
                  scheduleUnlessDone(
                      pollIntervalMillis,
                      () -> pollCheckpoints(generation, endOffsets, remainingHops, next));
                }
              }));
    }

    private static boolean haveAllShardsReached(
        List<ShardMetadata> shards, Map<Topic, long[]> endOffsets) {
      boolean allReached = true;
      for (int shard = 0; shard < shards.size(); shard++) {
        ShardMetadata metadata = shards.get(shard);
        checkNotHalted(shard, metadata);
        allReached &= metadata.checkpoint().hasReached(endOffsets, shard, shards.size());
      }
      return allReached;
    }

    /** Fails the sync if a shard has halted. Any other failure is retriable and restarts it. */
    private void retryOnFailure(CompletableFuture<Void> step) {
      var unused =
          step.exceptionally(
              failure -> {
                if (Futures.unwrapCause(failure) instanceof NotReadyException notReady
                    && notReady.isHalted()) {
                  completion.completeExceptionally(notReady);
                } else {
                  scheduleUnlessDone(RETRY_DELAY_MILLIS, this::startAttempt);
                }
                return null;
              });
    }

    private void scheduleUnlessDone(long delayMillis, Runnable action) {
      if (!completion.isDone()) {
        CompletableFuture.delayedExecutor(delayMillis, MILLISECONDS, Runnable::run).execute(action);
      }
    }
  }
}
