package dev.fanfare.store;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Json;
import dev.fanfare.redis.Futures;
import dev.fanfare.redis.RedisConnection;
import dev.fanfare.store.schema.Codec;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a shard's metadata hash.
 *
 * @param commitToken unique to each commit; empty before the first claim
 * @param haltReason why the shard is stopped until an operator intervenes; null if it is not
 */
public record ShardMetadata(
    String commitToken, Checkpoint checkpoint, @Nullable String haltReason) {
  /** The owner of each shard of a generation that a rebuild has replaced. */
  public static final String RETIRED_OWNER = "retired";

  /** The commit token while commit.lua runs. It remains if the commit is partially applied. */
  public static final String PARTIAL_COMMIT_TOKEN = "torn";

  private static final byte[][] FIELDS = {
    Codec.TEXT.encode("stamp"), Codec.TEXT.encode("checkpoint"), Codec.TEXT.encode("halted")
  };

  public static CompletableFuture<ShardMetadata> fetch(
      RedisConnection<byte[], byte[]> redis, ShardKeys keys) {
    return redis
        .getCommands()
        .hmget(keys.getMetadataKey(), FIELDS)
        .toCompletableFuture()
        .thenApply(fields -> of(fields.stream().map(field -> field.getValueOrElse(null)).toList()));
  }

  /** Parses the values of the fields {@code stamp}, {@code checkpoint} and {@code halted}. */
  public static ShardMetadata of(List<?> fields) {
    String commitToken = fields.get(0) instanceof byte[] bytes ? Codec.TEXT.decode(bytes) : "";
    Checkpoint checkpoint =
        fields.get(1) instanceof byte[] json ? Json.read(json, Checkpoint.class) : Checkpoint.START;
    String haltReason = fields.get(2) instanceof byte[] bytes ? Codec.TEXT.decode(bytes) : null;
    if (commitToken.equals(PARTIAL_COMMIT_TOKEN)) {
      haltReason =
          "a commit was partially applied, for example because another client changed the type of a key; run `fanfare rebuild`";
    }
    return new ShardMetadata(commitToken, checkpoint, haltReason);
  }

  static CompletionStage<Boolean> halt(
      RedisConnection<byte[], byte[]> redis, ShardKeys keys, String reason) {
    return redis
        .getCommands()
        .hsetnx(keys.getMetadataKey(), Codec.TEXT.encode("halted"), Codec.TEXT.encode(reason));
  }

  static CompletionStage<Boolean> retire(RedisConnection<byte[], byte[]> redis, ShardKeys keys) {
    return redis
        .getCommands()
        .hset(keys.getMetadataKey(), Codec.TEXT.encode("owner"), Codec.TEXT.encode(RETIRED_OWNER));
  }

  /**
   * Returns true if the shard rejects all commits, because a rebuild has replaced its generation.
   */
  public static CompletableFuture<Boolean> isRetired(
      RedisConnection<byte[], byte[]> redis, ShardKeys keys) {
    return redis
        .getCommands()
        .hget(keys.getMetadataKey(), Codec.TEXT.encode("owner"))
        .toCompletableFuture()
        .thenApply(owner -> owner != null && Codec.TEXT.decode(owner).equals(RETIRED_OWNER));
  }

  /** Fetches the metadata of every shard of {@code generation}, in shard order. */
  public static CompletableFuture<List<ShardMetadata>> fetchAll(
      RedisConnection<byte[], byte[]> redis, Generation generation) {
    return Futures.invokeAll(
        generation.settings().getShardCount(),
        shard -> fetch(redis, new ShardKeys(generation, shard)));
  }
}
