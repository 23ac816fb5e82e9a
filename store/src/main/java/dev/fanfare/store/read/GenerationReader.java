package dev.fanfare.store.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Settings;
import dev.fanfare.redis.RedisConnection;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;

/** Creates readers for the Redis keys of one generation. */
public final class GenerationReader {
  /** Processing up to this many bytes inline is faster than a handoff to another thread. */
  private static final int MAX_INLINE_BYTES = 64 * 1024;

  private final RedisConnection<byte[], byte[]> connection;
  private final Generation generation;
  private final Executor workers;
  private final HeapBudget heapBudget;
  private final List<ShardKeys> shardKeys;
  private final MemoryLimiter pageLoadLimiter;

  /**
   * Creates a reader of {@code generation}.
   *
   * @param workers runs work that would block the Redis client's I/O thread for too long
   */
  public GenerationReader(
      RedisConnection<byte[], byte[]> connection,
      Generation generation,
      Executor workers,
      HeapBudget heapBudget) {
    this.heapBudget = heapBudget;
    this.connection = connection;
    this.generation = generation;
    this.workers = workers;
    pageLoadLimiter = new MemoryLimiter(heapBudget.getPageLoadBytes());
    shardKeys =
        IntStream.range(0, getShardCount())
            .mapToObj(shard -> new ShardKeys(generation, shard))
            .toList();
  }

  /** Returns a reader with the same settings, of a generation that has no keys. */
  public GenerationReader withEmptyGeneration() {
    // The id of a real generation is alphanumeric.
    Generation empty = new Generation(generation.namespace(), "no-data", getSettings());
    return new GenerationReader(connection, empty, workers, heapBudget);
  }

  public RedisConnection<byte[], byte[]> getConnection() {
    return connection;
  }

  public HeapBudget getHeapBudget() {
    return heapBudget;
  }

  /** Returns the limiter that all pages share while they are being loaded. */
  public MemoryLimiter getPageLoadLimiter() {
    return pageLoadLimiter;
  }

  public Generation getGeneration() {
    return generation;
  }

  public Settings getSettings() {
    return generation.settings();
  }

  public int getShardCount() {
    return getSettings().getShardCount();
  }

  public ShardKeys getShardKeys(int shard) {
    return shardKeys.get(shard);
  }

  public Executor getWorkers() {
    return workers;
  }

  /** Returns the executor for processing {@code bytes} bytes: the workers or the calling thread. */
  public Executor selectExecutor(long bytes) {
    return bytes > MAX_INLINE_BYTES ? workers : Runnable::run;
  }

  /** Builds the key of {@code entityId} in {@code family}, in the entity's shard. */
  public byte[] buildKey(KeyFamily family, String entityId) {
    return getShardKeys(getSettings().computeShard(entityId)).getKey(family, entityId);
  }

  /** Opens the sorted set of {@code entityId}, in the entity's shard. */
  public SortedSetReader openSortedSet(KeyFamily family, String entityId) {
    return openSortedSet(buildKey(family, entityId));
  }

  public SortedSetReader openSortedSet(byte[] key) {
    return new SortedSetReader(connection, key);
  }

  /** Opens the hash of {@code entityId}, in the entity's shard. */
  public <V> HashReader<V> openHash(Table<V> table, String entityId) {
    return openHash(getSettings().computeShard(entityId), table, entityId);
  }

  public <V> HashReader<V> openHash(int shard, Table<V> table, String entityId) {
    return new HashReader<>(
        connection, getShardKeys(shard).getKey(table, entityId), table.getCodec());
  }

  /**
   * Fetches {@code field} from a {@code table} that has one hash per shard and is sharded by field.
   */
  public <V> CompletableFuture<Optional<V>> fetchShardedValue(Table<V> table, String field) {
    return openHash(getSettings().computeShard(field), table, KeyFamily.SHARD).fetch(field);
  }

  /** Merges the sorted sets of {@code entityId} from all shards, highest score first. */
  public SortedSource mergeByScore(KeyFamily family, String entityId) {
    return new MergedSource(
        shardKeys.stream().map(shard -> openSortedSet(shard.getKey(family, entityId))).toList(),
        ScoredMember.HIGHEST_FIRST);
  }

  /**
   * Merges the per-shard sorted sets of {@code family}, ascending by member. All scores must be 0.
   */
  public SortedSource mergeByMember(KeyFamily family) {
    return new MergedSource(
        shardKeys.stream()
            .map(shard -> openSortedSet(shard.getKey(family, KeyFamily.SHARD)).orderByMember())
            .toList(),
        ScoredMember.BY_NAME);
  }

  static byte[][] encodeUtf8(List<String> names) {
    byte[][] bytes = new byte[names.size()][];
    Arrays.setAll(bytes, i -> names.get(i).getBytes(UTF_8));
    return bytes;
  }
}
