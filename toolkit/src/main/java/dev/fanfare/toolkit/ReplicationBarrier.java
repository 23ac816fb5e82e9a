package dev.fanfare.toolkit;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanfare.events.Unusable;
import dev.fanfare.redis.LuaScript;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.IntegerOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Delays a reply until a replica has acknowledged the corresponding write.
 *
 * <p>WAIT alone is insufficient: it covers only writes on its own connection, which a reconnect,
 * redirect or failover replaces silently. This class therefore reads the replica offsets from the
 * primary that has the idempotency record, and uses WAIT only to trigger an immediate
 * acknowledgement.
 */
final class ReplicationBarrier {
  private static final LuaScript READ_REPLICATION_STATE =
      new LuaScript(
          ReplicationBarrier.class, "idempotency-record.lua", "read-replication-state.lua");
  private static final Duration REPLICATION_TIMEOUT = Duration.ofSeconds(3);
  private static final long WAIT_TIMEOUT_MILLIS = 25;

  /** How long the absence of replicas is cached. A new replica takes longer to come online. */
  private static final long NO_REPLICA_CACHE_TTL_NANOS = Duration.ofMillis(50).toNanos();

  private final RetryingConnection blockingConnection;
  private final ToolkitKeys keys;
  private final boolean singlePrimary;
  private final CompletableFuture<?>[] pendingWaits =
      new CompletableFuture<?>[ToolkitKeys.BUCKET_COUNT];
  private volatile long noReplicaExpiryNanos = System.nanoTime();

  /** Creates a barrier. {@code blockingConnection} must be dedicated, because WAIT blocks it. */
  ReplicationBarrier(
      RetryingConnection blockingConnection, ToolkitKeys keys, boolean singlePrimary) {
    this.blockingConnection = blockingConnection;
    this.keys = keys;
    this.singlePrimary = singlePrimary;
  }

  /** Returns {@code reply} once a replica has the write, or immediately if no replica is online. */
  CompletableFuture<byte[]> awaitReplication(
      IdempotencyStore.IdempotentCall idempotentCall, int bucket, byte[] reply) {
    long now = System.nanoTime();
    if (now - noReplicaExpiryNanos < 0) {
      return completedFuture(reply);
    }
    return pollReplicationState(
        idempotentCall, bucket, reply, Long.MAX_VALUE, now + REPLICATION_TIMEOUT.toNanos());
  }

  private CompletableFuture<byte[]> pollReplicationState(
      IdempotencyStore.IdempotentCall idempotentCall,
      int bucket,
      byte[] reply,
      long knownOffset,
      long deadlineNanos) {
    long requestNanos = System.nanoTime();
    return idempotentCall
        .<List<Long>>executeScript(
            READ_REPLICATION_STATE, ScriptOutputType.MULTI, new byte[0][], reply)
        .thenCompose(
            state -> {
              long requiredOffset = Math.min(knownOffset, state.get(1));
              long acknowledgedOffset = state.get(2);
              // A replica that disconnects during the wait may be promoted, so only the first poll
              // can conclude that there is none.
              boolean noReplica = acknowledgedOffset < 0 && knownOffset == Long.MAX_VALUE;
              if (state.get(0) == 0) {
                throw new Unusable(
                    "Redis failed over before a replica confirmed the serial; try again");
              } else if (noReplica && singlePrimary) {
                noReplicaExpiryNanos = requestNanos + NO_REPLICA_CACHE_TTL_NANOS;
              }
              if (noReplica || acknowledgedOffset >= requiredOffset) {
                return completedFuture(reply);
              } else if (System.nanoTime() - deadlineNanos > 0) {
                throw new Unusable(
                    "no Redis replica confirmed the serial within %d seconds; check the replication status"
                        .formatted(REPLICATION_TIMEOUT.toSeconds()));
              }
              return requestReplicaAck(bucket)
                  .thenCompose(
                      done ->
                          pollReplicationState(
                              idempotentCall, bucket, reply, requiredOffset, deadlineNanos));
            });
  }

  /**
   * Issues a WAIT, shared by concurrent calls for {@code bucket}. The future never fails, because
   * the next poll determines the result.
   */
  private CompletableFuture<Boolean> requestReplicaAck(int bucket) {
    CompletableFuture<?> pendingWait;
    synchronized (pendingWaits) {
      pendingWait = pendingWaits[bucket];
      if (pendingWait == null || pendingWait.isDone()) {
        pendingWait = writeAndWait(keys.getReplicationMarkerKey(bucket));
        pendingWaits[bucket] = pendingWait;
      }
    }
    return pendingWait.handle((count, failure) -> true).completeOnTimeout(false, 250, MILLISECONDS);
  }

  private CompletableFuture<Long> writeAndWait(byte[] key) {
    // WAIT has no key, so supply one to route it to the right cluster node.
    CommandArgs<byte[], byte[]> routedArguments =
        new CommandArgs<>(ByteArrayCodec.INSTANCE) {
          @Override
          public ByteBuffer getFirstEncodedKey() {
            return ByteBuffer.wrap(key);
          }
        };
    routedArguments.add(1).add(WAIT_TIMEOUT_MILLIS);
    var unused =
        blockingConnection.sendCommand(
            redis -> redis.setex(key, REPLICATION_TIMEOUT.toSeconds(), new byte[0]));
    return blockingConnection.sendCommand(
        redis ->
            redis.dispatch(
                CommandType.WAIT, new IntegerOutput<>(ByteArrayCodec.INSTANCE), routedArguments));
  }
}
