package dev.fanfare.toolkit;

import static dev.fanfare.toolkit.RetryingConnection.encodeUtf8;

import dev.fanfare.redis.LuaScript;
import io.lettuce.core.ScriptOutputType;
import java.time.Duration;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Makes scripts idempotent: a script stores its reply in an idempotency record, and a duplicate
 * execution returns the stored reply.
 *
 * <p>A call with an idempotency key has a dedicated record for 24 hours. Any other call borrows a
 * record id from a pool while it is in flight and overwrites that record, so the number of records
 * grows with concurrency and not with the call rate.
 */
final class IdempotencyStore {
  /** Keeps sequence numbers at a fixed digit count, so that Lua can compare them as strings. */
  private static final long INITIAL_SEQUENCE = 1_000_000_000_000_000L;

  private static final int DIGEST_CHARS = 32;

  private final RetryingConnection connection;
  private final ToolkitKeys keys;
  private final String clientId = TokenGenerator.generateToken();
  private final AtomicLong callSequence = new AtomicLong(INITIAL_SEQUENCE);
  private final AtomicInteger inFlightCount = new AtomicInteger();
  private final Deque<String> freeRecordIds = new ConcurrentLinkedDeque<>();

  IdempotencyStore(RetryingConnection connection, ToolkitKeys keys) {
    this.connection = connection;
    this.keys = keys;
  }

  /** Loads {@code bodyResource} with the preludes that make it execute at most once per call. */
  static LuaScript loadIdempotentScript(String bodyResource) {
    return new LuaScript(
        IdempotencyStore.class, "idempotency-record.lua", "deduplicate.lua", bodyResource);
  }

  /**
   * Loads {@code bodyResource} with the preludes for rolling back a call whose reply was not
   * delivered.
   */
  static LuaScript loadRollbackScript(String bodyResource) {
    return new LuaScript(
        IdempotencyStore.class, "idempotency-record.lua", "rollback.lua", bodyResource);
  }

  /**
   * Starts a call, which the caller must close.
   *
   * @param operation with {@code name}, the scope of the idempotency key
   * @param request the parameters that must be identical in a retry with the same key
   */
  IdempotentCall beginCall(Call call, String operation, String name, byte[]... request) {
    int bucket = ToolkitKeys.computeBucket(name);
    String key = call.idempotencyKey();
    if (key != null) {
      String id = computeDigest(encodeUtf8(operation), encodeUtf8(name), encodeUtf8(key));
      return new IdempotentCall(
          keys.getIdempotencyRecordKey(bucket, id), computeDigest(request), null);
    }
    // Borrow the id before assigning the sequence number, so that it increases within each record.
    String freeRecordId = freeRecordIds.pollFirst();
    String pooledRecordId =
        freeRecordId != null
            ? freeRecordId
            : clientId + "." + (callSequence.incrementAndGet() - INITIAL_SEQUENCE);
    return new IdempotentCall(
        keys.getIdempotencyRecordKey(bucket, pooledRecordId), "", pooledRecordId);
  }

  /** Blocks until all calls and their rollbacks have finished, or until {@code timeout} elapses. */
  void awaitInFlightCalls(Duration timeout) {
    long startNanos = System.nanoTime();
    while (inFlightCount.get() > 0 && System.nanoTime() - startNanos < timeout.toNanos()) {
      LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
    }
  }

  private static String computeDigest(byte[]... parts) {
    var sha = DigestUtils.getSha256Digest();
    for (byte[] part : parts) {
      sha.update(encodeUtf8(part.length + ":"));
      sha.update(part);
    }
    return HexFormat.of().formatHex(sha.digest(), 0, DIGEST_CHARS / 2);
  }

  /** One logical call, which may execute several scripts against the same idempotency record. */
  final class IdempotentCall {
    private final byte[] recordKey;
    private final byte[][] callArguments;
    private final @Nullable String pooledRecordId;

    private IdempotentCall(byte[] recordKey, String digest, @Nullable String pooledRecordId) {
      this.recordKey = recordKey;
      this.pooledRecordId = pooledRecordId;
      inFlightCount.incrementAndGet();
      callArguments =
          new byte[][] {encodeUtf8(clientId + callSequence.incrementAndGet()), encodeUtf8(digest)};
    }

    /**
     * Executes a script that starts with idempotency-record.lua, prepending that prelude's key and
     * arguments.
     */
    <T> CompletableFuture<T> executeScript(
        LuaScript script, ScriptOutputType outputType, byte[][] scriptKeys, byte[]... arguments) {
      return connection.executeScript(
          script,
          outputType,
          concatArrays(new byte[][] {recordKey}, scriptKeys),
          concatArrays(callArguments, arguments));
    }

    CompletableFuture<byte[]> executeScript(
        LuaScript script, byte[][] scriptKeys, byte[]... arguments) {
      return executeScript(script, ScriptOutputType.VALUE, scriptKeys, arguments);
    }

    /** Executes {@code script}, then closes this call. */
    CompletableFuture<byte[]> executeAndClose(
        LuaScript script, byte[][] scriptKeys, byte[]... arguments) {
      return closeAfter(executeScript(script, scriptKeys, arguments));
    }

    <T> CompletableFuture<T> closeAfter(CompletableFuture<T> future) {
      return future.whenComplete((result, failure) -> close());
    }

    void close() {
      inFlightCount.decrementAndGet();
      if (pooledRecordId != null) {
        freeRecordIds.addFirst(pooledRecordId);
      }
    }
  }

  static byte[][] concatArrays(byte[][] first, byte[][] second) {
    byte[][] combined = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, combined, first.length, second.length);
    return combined;
  }
}
