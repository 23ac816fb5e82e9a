package dev.fanfare.features.boards;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.SerialExecutor;
import io.lettuce.core.RedisCommandExecutionException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Chooses how to sum a shard's partitions. Idle partitions are stored as one {@link
 * MaterializedRollup}; those that still change are added at query time. Every plan returns the same
 * result, so the wall clock is only a cost heuristic. If Redis cannot store a rollup, the
 * partitions are queried directly.
 */
final class RollupPlanner {
  private static final Duration MIN_IDLE_DURATION = Duration.ofSeconds(30);
  private static final Duration LARGE_ROLLUP_IDLE_TIMEOUT = Duration.ofMinutes(5);
  private static final int MAX_LARGE_ROLLUPS_PER_SHARD = 4;
  private static final int MAX_TRACKED_PARTITIONS = 20_000;
  private static final int MAX_TRACKED_ROLLUPS = 512;

  /** A query waits for a large rollup only if it needs more scan rounds than this without it. */
  private static final int MAX_ROUNDS_WITHOUT_ROLLUP = 16;

  private record PartitionKey(int shard, BoardBucket bucket) {}

  private record VersionObservation(long version, long changedAtMillis) {}

  private final GenerationReader reader;
  private final SerialExecutor buildExecutor;
  private final DeepScanScheduler scanScheduler;
  private final Map<String, CompletableFuture<Optional<BoardPartition>>> activeBuilds =
      new ConcurrentHashMap<>();
  private final Cache<PartitionKey, VersionObservation> observations =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_TRACKED_PARTITIONS).build();
  private final Cache<List<BoardPartition>, MaterializedRollup> rollupsByPartitions =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_TRACKED_ROLLUPS).build();
  private final Cache<String, MaterializedRollup> largeRollups =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .scheduler(Scheduler.systemScheduler())
          .expireAfterAccess(LARGE_ROLLUP_IDLE_TIMEOUT)
          .<String, MaterializedRollup>removalListener(
              (name, rollup, cause) -> requireNonNull(rollup).delete())
          .build();

  RollupPlanner(GenerationReader reader) {
    this.reader = reader;
    buildExecutor = new SerialExecutor(reader.getWorkers());
    scanScheduler = new DeepScanScheduler(reader.getWorkers());
  }

  /**
   * Runs {@code query} on the sum of {@code partitions}, which must all be of one shard. {@code
   * query} may be invoked more than once.
   */
  <T> CompletableFuture<T> querySum(
      List<BoardPartition> partitions, Function<ThresholdTopK, CompletableFuture<T>> query) {
    return new RollupRead<>(partitions, partitions.stream().filter(this::isIdle).toList(), query)
        .execute();
  }

  private boolean isIdle(BoardPartition partition) {
    long now = System.currentTimeMillis();
    PartitionKey key = new PartitionKey(partition.shard(), partition.bucket());
    VersionObservation observation = observations.getIfPresent(key);
    if (observation == null || observation.version() != partition.state().version()) {
      long changedAtMillis =
          observation == null ? Math.min(now, partition.estimateChangeMillis()) : now;
      observation = new VersionObservation(partition.state().version(), changedAtMillis);
      observations.put(key, observation);
    }
    return now - observation.changedAtMillis() >= MIN_IDLE_DURATION.toMillis();
  }

  private CompletableFuture<MaterializedRollup> resolveRollup(List<BoardPartition> partitions) {
    MaterializedRollup known = rollupsByPartitions.getIfPresent(partitions);
    return known != null
        ? completedFuture(known)
        : MaterializedRollup.of(reader, partitions)
            .thenApply(rollup -> rollupsByPartitions.get(partitions, key -> rollup));
  }

  private CompletableFuture<Optional<BoardPartition>> buildRollup(MaterializedRollup rollup) {
    CompletableFuture<Optional<BoardPartition>> build =
        activeBuilds.computeIfAbsent(rollup.getName(), name -> rollup.build(buildExecutor));
    return build.whenComplete(
        (changed, failure) -> {
          if (activeBuilds.remove(rollup.getName(), build)) {
            if (failure == null && changed.isEmpty()) {
              retainRollup(rollup);
            } else {
              rollup.delete();
            }
          }
        });
  }

  /**
   * Records a use of a large {@code rollup}, and evicts the least recently used ones over the
   * limit.
   */
  private void retainRollup(MaterializedRollup rollup) {
    if (!rollup.isSmall()) {
      var unused = largeRollups.get(rollup.getName(), name -> rollup);
      int excessCount =
          (int) largeRollups.estimatedSize() - MAX_LARGE_ROLLUPS_PER_SHARD * reader.getShardCount();
      if (excessCount > 0) {
        largeRollups.invalidateAll(
            largeRollups.policy().expireAfterAccess().orElseThrow().oldest(excessCount).keySet());
      }
    }
  }

  private final class RollupRead<T> {
    private final List<BoardPartition> partitions;
    private final List<BoardPartition> idlePartitions;
    private final Function<ThresholdTopK, CompletableFuture<T>> query;

    RollupRead(
        List<BoardPartition> partitions,
        List<BoardPartition> idlePartitions,
        Function<ThresholdTopK, CompletableFuture<T>> query) {
      this.partitions = partitions;
      this.idlePartitions = idlePartitions;
      this.query = query;
    }

    CompletableFuture<T> execute() {
      if (idlePartitions.size() < 2) {
        return queryPartitions(Integer.MAX_VALUE);
      }
      return resolveRollup(idlePartitions)
          .thenCompose(
              rollup ->
                  (rollup.isProbablyStored() ? completedFuture(true) : rollup.renewTtl())
                      .thenCompose(
                          stored ->
                              stored ? queryRollup(rollup) : queryWithoutStoredRollup(rollup)))
          .exceptionallyCompose(
              failure -> {
                if (!(Futures.unwrapCause(failure) instanceof RedisCommandExecutionException)) {
                  return failedFuture(failure);
                }
                // Redis is out of memory, or the shard's slot is migrating between nodes.
                largeRollups.invalidateAll();
                return queryPartitions(Integer.MAX_VALUE);
              });
    }

    private CompletableFuture<T> queryWithoutStoredRollup(MaterializedRollup rollup) {
      if (rollup.isSmall()) {
        return buildAndQuery(rollup);
      }
      if (rollup.recordDirectQuery()) {
        // Only later queries use the result, so a failure needs no handling.
        var unused = buildRollup(rollup);
      }
      return queryPartitions(MAX_ROUNDS_WITHOUT_ROLLUP)
          .exceptionallyCompose(
              failure ->
                  Futures.unwrapCause(failure) instanceof ThresholdTopK.RoundLimitExceededException
                      ? buildAndQuery(rollup)
                      : failedFuture(failure));
    }

    private CompletableFuture<T> buildAndQuery(MaterializedRollup rollup) {
      return buildRollup(rollup)
          .thenCompose(
              changed -> {
                if (changed.isEmpty()) {
                  return queryRollup(rollup);
                }
                List<BoardPartition> stillIdle =
                    idlePartitions.stream().filter(p -> !p.equals(changed.get())).toList();
                return new RollupRead<>(partitions, stillIdle, query).execute();
              });
    }

    private CompletableFuture<T> queryRollup(MaterializedRollup rollup) {
      retainRollup(rollup);
      CountsReader counts = rollup.getCounts();
      List<CountsReader> sets = new ArrayList<>(List.of(counts));
      // idlePartitions is a subsequence of partitions.
      int idleIndex = 0;
      for (BoardPartition partition : partitions) {
        if (idleIndex < idlePartitions.size() && idlePartitions.get(idleIndex).equals(partition)) {
          idleIndex++;
        } else {
          sets.add(new CountsReader(partition.openCounts(reader)));
        }
      }
      long initialReadCount = counts.getRedisReadCount();
      // A rollup that is deleted during the query reads as empty, so check afterwards that it
      // exists.
      return counts
          .cacheHead()
          .thenCompose(
              done ->
                  query.apply(new ThresholdTopK(reader, scanScheduler, sets, Integer.MAX_VALUE)))
          .thenCompose(
              result ->
                  counts.getRedisReadCount() == initialReadCount && !rollup.isRenewalDue()
                      ? completedFuture(result)
                      : rollup
                          .renewTtl()
                          .thenCompose(
                              exists ->
                                  exists
                                      ? completedFuture(result)
                                      : queryPartitions(Integer.MAX_VALUE)));
    }

    private CompletableFuture<T> queryPartitions(int maxRounds) {
      return query.apply(
          new ThresholdTopK(
              reader,
              scanScheduler,
              partitions.stream()
                  .map(partition -> new CountsReader(partition.openCounts(reader)))
                  .toList(),
              maxRounds));
    }
  }
}
