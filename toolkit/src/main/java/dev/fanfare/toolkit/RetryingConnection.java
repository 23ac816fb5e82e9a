package dev.fanfare.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanfare.redis.Futures;
import dev.fanfare.redis.LuaScript;
import dev.fanfare.redis.RedisConnection;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Executes commands and scripts on one connection, retrying after a disconnect or during a slot
 * migration. Every command passed to it must be idempotent.
 */
final class RetryingConnection {
  private static final long RETRY_TIMEOUT_NANOS = Duration.ofSeconds(2).toNanos();
  private static final Executor RETRY_DELAY_EXECUTOR =
      CompletableFuture.delayedExecutor(25, MILLISECONDS, Runnable::run);

  private final RedisConnection<byte[], byte[]> connection;

  RetryingConnection(RedisConnection<byte[], byte[]> connection) {
    this.connection = connection;
  }

  static byte[] encodeUtf8(Object text) {
    return text.toString().getBytes(UTF_8);
  }

  static String decodeUtf8(byte[] bytes) {
    return new String(bytes, UTF_8);
  }

  <T> CompletableFuture<T> sendCommand(
      Function<RedisClusterAsyncCommands<byte[], byte[]>, RedisFuture<T>> command) {
    Supplier<CompletableFuture<T>> call =
        () ->
            command
                .apply(connection.getCommands())
                .toCompletableFuture()
                .exceptionallyCompose(
                    failure -> {
                      connection.reconnectIfStale(failure);
                      return CompletableFuture.failedFuture(failure);
                    });
    return callWithRetry(call, System.nanoTime());
  }

  <T> CompletableFuture<T> executeScript(
      LuaScript script, ScriptOutputType outputType, byte[][] keys, byte[]... arguments) {
    return callWithRetry(
        () -> script.execute(connection, outputType, keys, arguments), System.nanoTime());
  }

  private static <T> CompletableFuture<T> callWithRetry(
      Supplier<CompletableFuture<T>> call, long startNanos) {
    return call.get()
        .exceptionallyCompose(
            failure -> {
              Throwable cause = Futures.unwrapCause(failure);
              if (isRetriable(cause) && System.nanoTime() - startNanos < RETRY_TIMEOUT_NANOS) {
                return CompletableFuture.runAsync(() -> {}, RETRY_DELAY_EXECUTOR)
                    .thenCompose(delayed -> callWithRetry(call, startNanos));
              }
              return CompletableFuture.failedFuture(
                  hasErrorCode(cause, "REUSED")
                      ? new Declined(
                          Declined.Reason.IDEMPOTENCY_KEY_REUSED,
                          "this Idempotency-Key was already used with a different request; use a new key")
                      : cause);
            });
  }

  /**
   * Returns true for a lost connection or TRYAGAIN. Lettuce reports a lost connection as a plain
   * RedisException, and server errors as subclasses.
   */
  private static boolean isRetriable(Throwable failure) {
    return failure.getClass() == RedisException.class
        || failure instanceof IOException
        || hasErrorCode(failure, "TRYAGAIN");
  }

  private static boolean hasErrorCode(Throwable failure, String code) {
    return String.valueOf(failure.getMessage()).startsWith(code);
  }
}
