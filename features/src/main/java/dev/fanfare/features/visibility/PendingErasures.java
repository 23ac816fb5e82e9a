package dev.fanfare.features.visibility;

import dev.fanfare.events.Generation;
import dev.fanfare.redis.Futures;
import dev.fanfare.redis.RedisConnection;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.KeyFamily;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The erasures that await a compaction.
 *
 * @param oldestAppendMillis the log append time of the oldest; null if {@code count} is 0
 */
public record PendingErasures(long count, @Nullable Long oldestAppendMillis) {
  public static CompletableFuture<PendingErasures> fetch(
      RedisConnection<byte[], byte[]> connection, Generation generation) {
    return Futures.invokeAll(
            generation.settings().getShardCount(),
            shard -> fetchShard(connection, new ShardKeys(generation, shard)))
        .thenApply(
            shards ->
                new PendingErasures(
                    shards.stream().mapToLong(PendingErasures::count).sum(),
                    shards.stream()
                        .map(PendingErasures::oldestAppendMillis)
                        .filter(Objects::nonNull)
                        .min(Long::compare)
                        .orElse(null)));
  }

  private static CompletionStage<PendingErasures> fetchShard(
      RedisConnection<byte[], byte[]> connection, ShardKeys keys) {
    byte[] key = keys.getKey(VisibilitySchema.PENDING_ERASURES, KeyFamily.SHARD);
    return connection
        .getCommands()
        .zcard(key)
        .thenCombine(
            connection.getCommands().zrangeWithScores(key, 0, 0),
            (count, oldest) ->
                new PendingErasures(
                    count, oldest.isEmpty() ? null : (long) oldest.get(0).getScore()));
  }

  /** Returns the age of the oldest erasure in seconds, or 0 if there is none. */
  public long computeOldestAgeSeconds() {
    return oldestAppendMillis == null
        ? 0
        : Math.max(0, System.currentTimeMillis() - oldestAppendMillis) / 1000;
  }
}
