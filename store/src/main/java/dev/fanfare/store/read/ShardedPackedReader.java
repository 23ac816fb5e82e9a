package dev.fanfare.store.read;

import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.PackedTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a {@link PackedTable} whose entries are in the shard of their member. */
public final class ShardedPackedReader<V> {
  private final GenerationReader reader;
  private final Codec<V> codec;
  private final List<PackedTableReader<V>> shards;

  public ShardedPackedReader(GenerationReader reader, PackedTable<V> table) {
    this.reader = reader;
    codec = table.codec();
    shards =
        IntStream.range(0, reader.getShardCount())
            .mapToObj(
                shard ->
                    new PackedTableReader<>(
                        reader.getConnection(), reader.getShardKeys(shard), table))
            .toList();
  }

  /**
   * Returns the entries of {@code entityId} in the shards of {@code members}, with one read per
   * shard.
   */
  public CompletableFuture<Map<String, V>> fetchMembers(
      String entityId, Collection<String> members) {
    return fetchFromShards(
        entityId,
        members.stream()
            .map(reader.getSettings()::computeShard)
            .distinct()
            .map(shards::get)
            .toList());
  }

  /**
   * Reads all entries of {@code entityId}, with one read per shard, and passes them to {@code
   * query}. Until that completes they count against the limit of loading pages, but for no more
   * than one request may use, so that a retry can succeed.
   *
   * @param scorer returns the score of a value, or null to omit its entry
   */
  public <T> CompletableFuture<T> querySorted(
      String entityId,
      Function<V, @Nullable Long> scorer,
      Function<PackedEntrySource<V>, CompletableFuture<T>> query) {
    MemoryLimiter limiter = reader.getPageLoadLimiter();
    AtomicLong acquiredBytes = new AtomicLong();
    Function<List<byte[]>, byte[]> acquireBucket =
        buckets -> {
          long bytes =
              Math.min(buckets.get(0).length, limiter.getMaxRequestBytes() / shards.size());
          limiter.acquire(bytes);
          acquiredBytes.addAndGet(bytes);
          return buckets.get(0);
        };
    return ChunkedCalls.map(
            shards, shard -> shard.fetchBuckets(List.of(entityId)).thenApply(acquireBucket))
        .thenCompose(
            buckets -> {
              Executor executor = reader.selectExecutor(acquiredBytes.get());
              return CompletableFuture.supplyAsync(
                  () -> new PackedEntrySource<>(buckets, entityId, codec, scorer, executor),
                  executor);
            })
        .thenCompose(query)
        .whenComplete((result, failure) -> limiter.release(acquiredBytes.get()));
  }

  private CompletableFuture<Map<String, V>> fetchFromShards(
      String entityId, List<PackedTableReader<V>> readers) {
    return ChunkedCalls.map(readers, shard -> shard.fetchMembers(entityId))
        .thenApply(
            parts -> {
              Map<String, V> all = new HashMap<>();
              parts.forEach(all::putAll);
              return all;
            });
  }
}
