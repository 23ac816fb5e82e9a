package dev.fanfare.store.write;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Json;
import dev.fanfare.redis.LuaScript;
import dev.fanfare.redis.RedisConnection;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.Heartbeat;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.ShardMetadata;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.write.CpuScheduler.CpuPermit;
import io.lettuce.core.RedisException;
import io.lettuce.core.ScriptOutputType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * One owner's exclusive, fenced access to one shard. Every script is idempotent, so each call is
 * retried until Redis replies. A call then either ran against exactly the state of this lease's
 * last commit, or throws {@link FencedException}.
 */
public final class ShardLease {
  private static final LuaScript CLAIM = new LuaScript(ShardLease.class, "claim.lua");
  private static final LuaScript LOAD = new LuaScript(ShardLease.class, "load.lua");
  private static final LuaScript COMMIT = new LuaScript(ShardLease.class, "commit.lua");
  private static final LuaScript HEARTBEAT = new LuaScript(ShardLease.class, "heartbeat.lua");
  private static final Duration HEARTBEAT_TTL = Duration.ofSeconds(5);
  private static final int MAX_REPLY_BYTES = 512 * 1024;
  private static final long INITIAL_BACKOFF_MILLIS = 5;
  private static final long MAX_BACKOFF_MILLIS = 500;

  private final RedisConnection<byte[], byte[]> redis;
  private final ShardKeys keys;
  private final CpuPermit cpuPermit;
  private final String ownerId = UUID.randomUUID().toString();
  private String commitToken = "";
  private long tokenSequence;
  private final LongAdder commitCount = new LongAdder();
  private final LongAdder commitNanos = new LongAdder();
  private volatile @Nullable String lastError;

  public ShardLease(NamespaceStore store, Generation generation, int shard, CpuPermit cpuPermit) {
    this.cpuPermit = cpuPermit;
    redis = store.getConnection();
    keys = new ShardKeys(generation, shard);
  }

  ShardKeys getKeys() {
    return keys;
  }

  /**
   * Claims the shard, fencing every earlier owner. Only the consumer group's assignee may call
   * this, once per assignment.
   */
  public ShardMetadata claim() {
    ShardMetadata metadata =
        ShardMetadata.of(
            runWithRetry(
                CLAIM,
                new CommandBatch(),
                ownerId,
                generateCommitToken(),
                ShardMetadata.RETIRED_OWNER));
    commitToken = metadata.commitToken();
    return metadata;
  }

  /** Throws {@link FencedException} if the shard's owner or commit token has changed. */
  public void checkNotFenced() {
    load(new CommandBatch());
  }

  /**
   * Executes {@code reads} in order, until their string replies exceed {@link #MAX_REPLY_BYTES}.
   */
  List<Object> load(CommandBatch reads) {
    return runWithRetry(LOAD, reads, ownerId, commitToken, Integer.toString(MAX_REPLY_BYTES));
  }

  List<Object> commit(CommandBatch writes, Checkpoint checkpoint) {
    String nextToken = generateCommitToken();
    String checkpointJson = Codec.TEXT.decode(Json.write(checkpoint));
    long startNanos = System.nanoTime();
    cpuPermit.recordCommit();
    List<Object> lengths =
        runWithRetry(
            COMMIT,
            writes,
            ownerId,
            commitToken,
            nextToken,
            ShardMetadata.PARTIAL_COMMIT_TOKEN,
            checkpointJson);
    commitToken = nextToken;
    commitCount.increment();
    commitNanos.add(System.nanoTime() - startNanos);
    return lengths;
  }

  public long getCommitCount() {
    return commitCount.sum();
  }

  /** Returns the total duration of this lease's commits. */
  public double getCommitSeconds() {
    return commitNanos.sum() / 1e9;
  }

  /** Returns a token that was never used before, even if Redis has lost recent commits. */
  private String generateCommitToken() {
    return ownerId + "/" + tokenSequence++;
  }

  /** Returns the last error of the call that is being retried, or null if there is none. */
  public @Nullable String getLastError() {
    return lastError;
  }

  /**
   * Stores {@code heartbeat}, or deletes the stored one if it is null. Does not retry. Thread-safe.
   */
  public CompletableFuture<?> writeHeartbeat(@Nullable Heartbeat heartbeat) {
    byte[][] arguments = {
      Codec.TEXT.encode(ownerId),
      heartbeat == null ? new byte[0] : Json.write(heartbeat),
      Codec.LONG.encode(heartbeat == null ? 0 : HEARTBEAT_TTL.toMillis())
    };
    return HEARTBEAT.execute(
        redis,
        ScriptOutputType.MULTI,
        new byte[][] {keys.getMetadataKey(), keys.getHeartbeatKey()},
        arguments);
  }

  private List<Object> runWithRetry(
      LuaScript script, CommandBatch commands, String... fixedArguments) {
    List<byte[]> first = new ArrayList<>();
    for (String argument : fixedArguments) {
      first.add(Codec.TEXT.encode(argument));
    }
    byte[][] allKeys = concatenate(List.of(keys.getMetadataKey()), commands.keys);
    byte[][] arguments = concatenate(first, commands.encodeCommands());
    try {
      for (long backoffMillis = INITIAL_BACKOFF_MILLIS;
          ;
          backoffMillis = Math.min(2 * backoffMillis, MAX_BACKOFF_MILLIS)) {
        try {
          cpuPermit.release();
          List<Object> reply =
              script
                  .<byte[], byte[], List<Object>>execute(
                      redis, ScriptOutputType.MULTI, allKeys, arguments)
                  .get();
          lastError = null;
          cpuPermit.acquire();
          return reply;
        } catch (ExecutionException | CancellationException | RedisException e) {
          Throwable cause =
              e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e;
          if (String.valueOf(cause.getMessage()).startsWith("FENCED")) {
            throw new FencedException(cause);
          }
          lastError = "Redis: " + cause.getMessage();
          Thread.sleep(backoffMillis);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FencedException(e);
    }
  }

  private static byte[][] concatenate(List<byte[]> first, List<byte[]> rest) {
    List<byte[]> all = new ArrayList<>(first.size() + rest.size());
    all.addAll(first);
    all.addAll(rest);
    return all.toArray(byte[][]::new);
  }
}
