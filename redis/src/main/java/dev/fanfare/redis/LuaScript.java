package dev.fanfare.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A Lua script that runs with EVALSHA, falling back to EVAL on a NOSCRIPT error. */
public final class LuaScript {
  private final byte[] source;
  private final String digest;

  /**
   * Concatenates {@code resources}, resolved relative to {@code resourceClass}, so that scripts can
   * share a prelude.
   */
  public LuaScript(Class<?> resourceClass, String... resources) {
    StringBuilder text = new StringBuilder();
    for (String resource : resources) {
      try (InputStream in = resourceClass.getResourceAsStream(resource)) {
        text.append(new String(Objects.requireNonNull(in, resource).readAllBytes(), UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    source = text.toString().getBytes(UTF_8);
    digest = Base16.digest(source);
  }

  public <K, V, T> CompletableFuture<T> execute(
      RedisConnection<K, V> connection, ScriptOutputType outputType, K[] keys, V[] arguments) {
    return connection
        .getCommands()
        .<T>evalsha(digest, outputType, keys, arguments)
        .toCompletableFuture()
        .exceptionallyCompose(
            failure -> {
              if (failure instanceof RedisNoScriptException) {
                return connection.getCommands().eval(source, outputType, keys, arguments);
              }
              connection.reconnectIfStale(failure);
              return CompletableFuture.failedFuture(failure);
            });
  }
}
