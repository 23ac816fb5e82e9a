package dev.fanfare.toolkit;

import static dev.fanfare.toolkit.RetryingConnection.encodeUtf8;

import dev.fanfare.redis.LuaScript;
import io.lettuce.core.ScriptOutputType;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Stores the expiring values of {@link Cache} and {@link Sessions}. Every write is idempotent. */
final class ExpiringValueStore {
  private static final LuaScript PATCH = new LuaScript(ExpiringValueStore.class, "patch.lua");

  private final RetryingConnection connection;

  ExpiringValueStore(RetryingConnection connection) {
    this.connection = connection;
  }

  static long toTtlMillis(Duration ttl) {
    if (ttl.compareTo(Toolkit.MAX_TTL) > 0 || ttl.compareTo(Duration.ofMillis(1)) < 0) {
      throw Declined.ofInvalidParameter(
          "ttl", "must be more than 0 and at most " + Toolkit.MAX_TTL.toSeconds() + " seconds");
    }
    return ttl.toMillis();
  }

  static Optional<Value> decodeValue(byte @Nullable [] stored) {
    return Optional.ofNullable(stored).map(Value::new);
  }

  CompletableFuture<Void> put(byte[] key, Value value, @Nullable Duration ttl) {
    byte[] stored = value.getStoredBytes();
    return connection
        .sendCommand(
            redis ->
                ttl == null ? redis.set(key, stored) : redis.psetex(key, toTtlMillis(ttl), stored))
        .thenAccept(ok -> {});
  }

  CompletableFuture<Boolean> patch(byte[] key, Value fields, @Nullable Duration ttl) {
    return connection
        .<byte[]>executeScript(
            PATCH,
            ScriptOutputType.VALUE,
            new byte[][] {key},
            fields.getStoredObjectBytes("the fields to set"),
            encodeUtf8(ttl == null ? "" : toTtlMillis(ttl)),
            encodeUtf8(Value.MAX_BYTES))
        .thenApply(
            reply ->
                switch (RetryingConnection.decodeUtf8(reply)) {
                  case "NOT_OBJECT" -> throw Value.createNotAnObjectError();
                  case "TOO_LARGE" -> throw Value.createTooLargeError();
                  case "ABSENT" -> false;
                  default -> true;
                });
  }

  CompletableFuture<Void> delete(byte[] key) {
    return connection.sendCommand(redis -> redis.del(key)).thenAccept(count -> {});
  }
}
