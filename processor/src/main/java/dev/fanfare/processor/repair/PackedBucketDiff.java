package dev.fanfare.processor.repair;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Refusal;
import dev.fanfare.processor.ProcessorSchema;
import dev.fanfare.redis.Futures;
import dev.fanfare.redis.RedisConnection;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.read.PackedTableReader;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.MemberRetention;
import dev.fanfare.store.schema.PackedEntryCursor;
import dev.fanfare.store.schema.PackedTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Compares the entries of one bucket of a packed table between two generations. The division into
 * buckets depends on timing, so entries are compared by their entity id and member.
 */
record PackedBucketDiff(
    RedisConnection<byte[], byte[]> redis, PackedTable<?> table, int shard, String bucketIndex) {
  private record EntryKey(String entityId, String member) {}

  /**
   * Passes a probe for each entry of the bucket in {@code scanned} that differs in {@code other}.
   */
  CompletableFuture<Void> findMismatches(
      Generation scanned, Generation other, Consumer<ValueProbe> mismatchHandler) {
    if (bucketIndex.equals(KeyFamily.SHARD)) {
      return CompletableFuture.completedFuture(null);
    }
    return fetchBucket(scanned)
        .thenCompose(
            entries ->
                fetchEntries(other, entries.keySet())
                    .exceptionally(failure -> Map.of())
                    .thenAccept(
                        otherEntries ->
                            entries.forEach(
                                (key, value) -> {
                                  if (!Arrays.equals(value, otherEntries.get(key))) {
                                    mismatchHandler.accept(createProbe(key));
                                  }
                                })))
        .exceptionally(
            failure -> {
              // A bucket that was modified outside Fanfare may have another type, or fail to
              // decode.
              mismatchHandler.accept(
                  new ValueProbe(
                      "%s, bucket %s (shard %d)".formatted(table.name(), bucketIndex, shard),
                      generation ->
                          fetchBucket(generation)
                              .handle(
                                  (entries, error) ->
                                      error == null ? "a valid bucket" : "an invalid bucket")));
              return null;
            });
  }

  private CompletableFuture<Map<EntryKey, byte[]>> fetchBucket(Generation generation) {
    return redis
        .getCommands()
        .get(new ShardKeys(generation, shard).getKey(table, bucketIndex))
        .toCompletableFuture()
        .thenApply(content -> decodeEntries(content == null ? List.of() : List.of(content)));
  }

  private CompletableFuture<Map<EntryKey, byte[]>> fetchEntries(
      Generation generation, Set<EntryKey> keys) {
    return new PackedTableReader<>(redis, new ShardKeys(generation, shard), table)
        .fetchBuckets(keys.stream().map(EntryKey::entityId).toList())
        .thenApply(PackedBucketDiff::decodeEntries);
  }

  private static Map<EntryKey, byte[]> decodeEntries(List<byte[]> buckets) {
    Map<EntryKey, byte[]> entries = new HashMap<>();
    for (byte[] content : buckets) {
      for (PackedEntryCursor entry = new PackedEntryCursor(content, content.length);
          entry.next(); ) {
        entries.put(new EntryKey(entry.getEntityId(), entry.getMember()), entry.getValue());
      }
    }
    return entries;
  }

  /**
   * An expired entry counts as absent, since only one of the generations may have removed it yet.
   */
  private ValueProbe createProbe(EntryKey key) {
    MemberRetention<?> retention = ProcessorSchema.REGISTRY.getSchema().getRetention(table);
    return new ValueProbe(
        "%s of %s, %s (shard %d)"
            .formatted(
                table.name(), Refusal.quote(key.entityId()), Refusal.quote(key.member()), shard),
        generation ->
            fetchEntries(generation, Set.of(key))
                .thenCombine(
                    isRetained(generation, retention, key.member()),
                    (entries, retained) -> {
                      byte[] value = entries.get(key);
                      return value == null || !retained
                          ? ValueProbe.ABSENT
                          : table.codec().describe(value);
                    })
                .exceptionally(
                    failure -> "an error: " + Futures.unwrapCause(failure).getMessage()));
  }

  private <S> CompletableFuture<Boolean> isRetained(
      Generation generation, MemberRetention<S> retention, String member) {
    return redis
        .getCommands()
        .hget(
            new ShardKeys(generation, shard).getKey(retention.table(), KeyFamily.SHARD),
            Codec.TEXT.encode(member))
        .toCompletableFuture()
        .thenApply(
            stored ->
                retention.isRetained(
                    stored == null ? null : retention.table().getCodec().decode(stored)));
  }
}
