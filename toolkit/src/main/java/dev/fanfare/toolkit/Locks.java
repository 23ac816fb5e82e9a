package dev.fanfare.toolkit;

import static dev.fanfare.toolkit.RetryingConnection.encodeUtf8;

import dev.fanfare.redis.LuaScript;
import io.lettuce.core.ScriptOutputType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;

/** Named locks with TTLs and fencing tokens. */
public final class Locks {
  private static final LuaScript ACQUIRE =
      IdempotencyStore.loadIdempotentScript("acquire-lock.lua");
  private static final LuaScript ROLLBACK_ACQUIRE =
      IdempotencyStore.loadRollbackScript("rollback-acquire.lua");
  private static final LuaScript RELEASE =
      IdempotencyStore.loadIdempotentScript("release-lock.lua");
  private static final LuaScript EXTEND = new LuaScript(Locks.class, "extend-lock.lua");

  /**
   * One acquisition of a lock.
   *
   * @param token authorizes {@link Locks#extend} and {@link Locks#release}
   * @param fence greater than that of every earlier acquisition. The guarded resource should reject
   *     a fence below the highest that it has seen, because a holder can stall past its TTL without
   *     noticing.
   */
  public record Lease(String token, long fence) {}

  private final RetryingConnection connection;
  private final ToolkitKeys keys;
  private final IdempotencyStore idempotencyStore;
  private final WaitQueues waitQueues;

  Locks(
      RetryingConnection connection,
      ToolkitKeys keys,
      IdempotencyStore idempotencyStore,
      ScheduledExecutorService timer) {
    this.connection = connection;
    this.keys = keys;
    this.idempotencyStore = idempotencyStore;
    waitQueues = new WaitQueues(timer, ACQUIRE, ROLLBACK_ACQUIRE);
  }

  /**
   * Acquires the lock {@code name} for {@code ttl}, or returns empty if it is still held after
   * {@code wait}. Cancelling the future stops the wait, and releases a concurrently acquired lock.
   */
  public CompletableFuture<Optional<Lease>> acquire(String name, Duration ttl, Duration wait) {
    return acquire(name, ttl, wait, Call.PLAIN);
  }

  public CompletableFuture<Optional<Lease>> acquire(
      String name, Duration ttl, Duration wait, Call call) {
    List<byte[]> scriptKeys = List.of(keys.getLockKey(name), keys.getFenceKey(name));
    byte[] ttlMillis = encodeUtf8(ExpiringValueStore.toTtlMillis(ttl));
    WaitQueues.validateWait(wait);
    IdempotencyStore.IdempotentCall idempotentCall =
        idempotencyStore.beginCall(call, "lock", name, ttlMillis);
    List<byte[]> arguments = List.of(ttlMillis, encodeUtf8(TokenGenerator.generateToken()));
    return waitQueues.acquire(
        name,
        wait,
        call.executor(),
        new WaitQueues.AcquireRequest<>(idempotentCall, scriptKeys, arguments, Locks::parseLease));
  }

  private static Lease parseLease(byte[] reply) {
    String[] parts = RetryingConnection.decodeUtf8(reply).split(" ", 2);
    return new Lease(parts[1], Long.parseLong(parts[0]));
  }

  /** Resets the TTL of the lock to {@code ttl}. Returns false if {@code token} does not hold it. */
  public CompletableFuture<Boolean> extend(String name, String token, Duration ttl) {
    return connection.executeScript(
        EXTEND,
        ScriptOutputType.BOOLEAN,
        new byte[][] {keys.getLockKey(name)},
        encodeUtf8(token),
        encodeUtf8(ExpiringValueStore.toTtlMillis(ttl)));
  }

  /** Releases the lock. Returns false if {@code token} does not hold it. */
  public CompletableFuture<Boolean> release(String name, String token) {
    byte[][] scriptKeys = {keys.getLockKey(name)};
    return idempotencyStore
        .beginCall(Call.PLAIN, "release", name)
        .executeAndClose(RELEASE, scriptKeys, encodeUtf8(token))
        .thenApply(
            reply -> {
              waitQueues.wakeFirstWaiter(name);
              return reply.length > 0;
            });
  }

  void close() {
    waitQueues.close();
  }
}
