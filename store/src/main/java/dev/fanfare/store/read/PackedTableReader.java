package dev.fanfare.store.read;

import dev.fanfare.redis.RedisConnection;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.PackedEntryCursor;
import dev.fanfare.store.schema.PackedTable;
import dev.fanfare.store.schema.PackedTableMetadata;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Reads one shard's {@link PackedTable}. It may return entries that are no longer retained. */
public final class PackedTableReader<V> {
  private final RedisConnection<byte[], byte[]> redis;
  private final ShardKeys keys;
  private final PackedTable<V> table;

  /** The bucket count of the latest read, from which the next one predicts its keys. */
  private volatile int expectedBucketCount = 1;

  public PackedTableReader(
      RedisConnection<byte[], byte[]> redis, ShardKeys keys, PackedTable<V> table) {
    this.redis = redis;
    this.keys = keys;
    this.table = table;
  }

  /** Returns the value of each member of {@code entityId}. */
  public CompletableFuture<Map<String, V>> fetchMembers(String entityId) {
    byte[] encoded = Codec.TEXT.encode(entityId);
    return fetchBuckets(List.of(entityId))
        .thenApply(
            buckets -> {
              Map<String, V> members = new HashMap<>();
              for (PackedEntryCursor entry =
                      new PackedEntryCursor(buckets.get(0), buckets.get(0).length);
                  entry.next(); ) {
                if (entry.hasEntityId(encoded)) {
                  members.put(entry.getMember(), table.codec().decode(entry.getValue()));
                }
              }
              return members;
            });
  }

  /**
   * Returns the content of the buckets that contain {@code entityIds}. One MGET reads them together
   * with the bucket count, so a concurrent split is detected, and the read is then repeated.
   */
  public CompletableFuture<List<byte[]>> fetchBuckets(Collection<String> entityIds) {
    List<Integer> indexes = selectBuckets(entityIds, expectedBucketCount);
    byte[][] requestedKeys =
        Stream.concat(Stream.of(KeyFamily.SHARD), indexes.stream().map(String::valueOf))
            .map(suffix -> keys.getKey(table, suffix))
            .toArray(byte[][]::new);
    return redis
        .getCommands()
        .mget(requestedKeys)
        .toCompletableFuture()
        .thenCompose(
            values -> {
              int bucketCount =
                  PackedTableMetadata.from(values.get(0).getValueOrElse(null)).bucketCount();
              expectedBucketCount = bucketCount;
              return selectBuckets(entityIds, bucketCount).equals(indexes)
                  ? CompletableFuture.completedFuture(
                      values.stream()
                          .skip(1)
                          .map(value -> value.getValueOrElse(new byte[0]))
                          .toList())
                  : fetchBuckets(entityIds);
            });
  }

  private static List<Integer> selectBuckets(Collection<String> entityIds, int bucketCount) {
    return entityIds.stream()
        .map(Codec.TEXT::encode)
        .map(
            bytes ->
                PackedTable.selectBucket(PackedTable.hashName(bytes, 0, bytes.length), bucketCount))
        .distinct()
        .toList();
  }
}
