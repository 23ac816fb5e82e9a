package dev.fanfare.features.boards;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.events.Json;
import dev.fanfare.redis.Futures;
import dev.fanfare.redis.LuaScript;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.SerialExecutor;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.Table;
import io.lettuce.core.ScriptOutputType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The sum of several partitions of one shard, stored in a disposable sorted set. The key name is a
 * hash of the partitions and their versions, so the key is never stale, and all readers of the same
 * partitions share it.
 */
final class MaterializedRollup {
  private static final LuaScript STEP_SCRIPT =
      new LuaScript(MaterializedRollup.class, "rollup-step.lua");
  private static final long STEP_DONE = 0;
  private static final long STEP_INCOMPLETE = -1;

  /** The maximum number of topics, summed over all partitions, passed to one ZUNIONSTORE. */
  private static final int MAX_SMALL_ROLLUP_TOPICS = 20_000;

  private static final int TOPICS_PER_STEP = 2_000;
  private static final Duration SMALL_ROLLUP_TTL = Duration.ofMinutes(2);

  /** Expiring a large key can block Redis, so this TTL is only a fallback for {@link #delete}. */
  private static final Duration LARGE_ROLLUP_TTL = Duration.ofHours(1);

  private final GenerationReader reader;
  private final List<BoardPartition> partitions;
  private final long topicCount;
  private final String name;
  private final ShardKeys keys;
  private final AtomicLong directLookupCount = new AtomicLong();
  private final CountsReader counts;
  private volatile boolean stored;
  private volatile long renewedAtNanos;

  private MaterializedRollup(
      GenerationReader reader, List<BoardPartition> partitions, long topicCount) {
    this.reader = reader;
    this.partitions = partitions;
    this.topicCount = topicCount;
    keys = reader.getShardKeys(partitions.get(0).shard());
    name = "rollup:" + DigestUtils.sha256Hex(Json.write(partitions));
    counts = new CountsReader(reader.openSortedSet(keys.getDisposableKey(name)));
  }

  static CompletableFuture<MaterializedRollup> of(
      GenerationReader reader, List<BoardPartition> partitions) {
    return Futures.invokeAll(
            partitions.size(), i -> partitions.get(i).openCounts(reader).countMembers())
        .thenApply(
            sizes ->
                new MaterializedRollup(reader, partitions, sizes.stream().mapToLong(n -> n).sum()));
  }

  String getName() {
    return name;
  }

  boolean isSmall() {
    return topicCount <= MAX_SMALL_ROLLUP_TOPICS;
  }

  CountsReader getCounts() {
    return counts;
  }

  /** Resets the key's TTL, and returns false if the key does not exist. */
  CompletableFuture<Boolean> renewTtl() {
    return reader
        .getConnection()
        .getCommands()
        .expire(keys.getDisposableKey(name), getTtl())
        .toCompletableFuture()
        .thenApply(this::recordExistence);
  }

  private boolean recordExistence(boolean exists) {
    renewedAtNanos = System.nanoTime();
    stored = exists;
    return exists;
  }

  /** Returns true if a rollup that is in use must renew its TTL. */
  boolean isRenewalDue() {
    return !stored || System.nanoTime() - renewedAtNanos > SMALL_ROLLUP_TTL.toNanos() / 4;
  }

  /** Returns true if the key existed when its TTL was last renewed. */
  boolean isProbablyStored() {
    return stored;
  }

  /**
   * Records a query that read the partitions instead, and returns true each time that such queries
   * have together cost as much as a build.
   */
  boolean recordDirectQuery() {
    long lookupCount = (long) ThresholdTopK.MIN_CHUNK_SIZE * partitions.size() * partitions.size();
    return directLookupCount.addAndGet(lookupCount) % Math.max(1, topicCount) < lookupCount;
  }

  /**
   * Builds the rollup in steps that are serialized on {@code executor}.
   *
   * @return empty on success, or the partition whose state changed and so aborted the build
   */
  CompletableFuture<Optional<BoardPartition>> build(SerialExecutor executor) {
    List<byte[]> scriptKeys = new ArrayList<>(List.of(buildRollupKeys()));
    BoardBucket firstBucket = partitions.get(0).bucket();
    Table<BoardSchema.BucketState> statesTable = firstBucket.unit().getStatesTable();
    scriptKeys.add(keys.getKey(statesTable, firstBucket.board()));
    List<byte[]> arguments = new ArrayList<>();
    arguments.add(Codec.LONG.encode(getTtl().toSeconds()));
    arguments.add(Codec.LONG.encode(isSmall() ? 0L : TOPICS_PER_STEP));
    for (BoardPartition partition : partitions) {
      scriptKeys.add(partition.buildKey(reader));
      arguments.add(Codec.TEXT.encode(partition.bucket().field()));
      arguments.add(statesTable.getCodec().encode(partition.state()));
    }
    return runSteps(executor, scriptKeys.toArray(byte[][]::new), arguments.toArray(byte[][]::new));
  }

  private CompletableFuture<Optional<BoardPartition>> runSteps(
      SerialExecutor executor, byte[][] scriptKeys, byte[][] arguments) {
    return executor
        .<Long>submit(
            () ->
                STEP_SCRIPT.execute(
                    reader.getConnection(), ScriptOutputType.INTEGER, scriptKeys, arguments))
        .thenCompose(
            result -> {
              if (result == STEP_INCOMPLETE) {
                return runSteps(executor, scriptKeys, arguments);
              }
              return completedFuture(
                  result == STEP_DONE
                      ? Optional.empty()
                      : Optional.of(partitions.get(result.intValue() - 1)));
            });
  }

  /**
   * Deletes the complete or partial rollup with the non-blocking UNLINK. If the command is lost,
   * the keys expire by TTL.
   */
  void delete() {
    stored = false;
    var unused = reader.getConnection().getCommands().unlink(buildRollupKeys());
  }

  private Duration getTtl() {
    return isSmall() ? SMALL_ROLLUP_TTL : LARGE_ROLLUP_TTL;
  }

  private byte[][] buildRollupKeys() {
    return new byte[][] {
      keys.getDisposableKey(name),
      keys.getDisposableKey(name + ":partial"),
      keys.getDisposableKey(name + ":progress")
    };
  }
}
