package dev.fanfare.toolkit;

import static dev.fanfare.toolkit.RetryingConnection.encodeUtf8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.redis.LuaScript;
import io.lettuce.core.GetExArgs;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * JSON objects stored under random ids, with a sliding expiry.
 *
 * <p>An id ends with the session's TTL in base 36, so one GETEX both reads and renews it. An
 * altered id maps to a different key, which has no session.
 */
public final class Sessions {
  private static final LuaScript RESERVE_ID =
      IdempotencyStore.loadIdempotentScript("reserve-session-id.lua");
  private static final LuaScript CREATE =
      IdempotencyStore.loadIdempotentScript("create-session.lua");
  private static final Pattern ID_PATTERN =
      Pattern.compile("[\\w-]{" + TokenGenerator.TOKEN_LENGTH + "}[1-9a-z][0-9a-z]{0,7}");

  private final RetryingConnection connection;
  private final ToolkitKeys keys;
  private final IdempotencyStore idempotencyStore;
  private final ExpiringValueStore valueStore;

  Sessions(RetryingConnection connection, ToolkitKeys keys, IdempotencyStore idempotencyStore) {
    this.connection = connection;
    this.keys = keys;
    this.idempotencyStore = idempotencyStore;
    valueStore = new ExpiringValueStore(connection);
  }

  /** Creates a session that expires after {@code ttl} without access, and returns its id. */
  public CompletableFuture<String> create(Value object, Duration ttl) {
    return create(object, ttl, Call.PLAIN);
  }

  public CompletableFuture<String> create(Value object, Duration ttl, Call call) {
    byte[] stored = object.getStoredObjectBytes("a session");
    long ttlMillis = ExpiringValueStore.toTtlMillis(ttl);
    String proposedId =
        TokenGenerator.generateToken() + Long.toString(ttlMillis, Character.MAX_RADIX);
    String key = call.idempotencyKey();
    if (key == null) {
      return valueStore
          .put(keys.getSessionKey(proposedId), object, ttl)
          .thenApply(done -> proposedId);
    }
    // The id determines the session's slot, so a retry must first look up the reserved id. The
    // second idempotency record prevents the retry from recreating a deleted or expired session.
    return idempotencyStore
        .beginCall(call, "session id", key, stored, encodeUtf8(ttlMillis))
        .executeAndClose(RESERVE_ID, new byte[0][], encodeUtf8(proposedId))
        .thenApply(RetryingConnection::decodeUtf8)
        .thenCompose(
            id ->
                idempotencyStore
                    .beginCall(call, "session", id)
                    .executeAndClose(
                        CREATE,
                        new byte[][] {keys.getSessionKey(id)},
                        stored,
                        encodeUtf8(ttlMillis))
                    .thenApply(done -> id));
  }

  /** Returns the object of session {@code id} and renews its TTL. */
  public CompletableFuture<Optional<Value>> get(String id) {
    Duration ttl = parseTtl(id);
    return ttl == null
        ? completedFuture(Optional.empty())
        : connection
            .sendCommand(redis -> redis.getex(keys.getSessionKey(id), GetExArgs.Builder.px(ttl)))
            .thenApply(ExpiringValueStore::decodeValue);
  }

  /**
   * Patches the session like {@link Cache#patch} and renews its TTL. Returns false if it does not
   * exist.
   */
  public CompletableFuture<Boolean> patch(String id, Value fields) {
    Duration ttl = parseTtl(id);
    return ttl == null
        ? completedFuture(false)
        : valueStore.patch(keys.getSessionKey(id), fields, ttl);
  }

  public CompletableFuture<Void> delete(String id) {
    return parseTtl(id) == null ? completedFuture(null) : valueStore.delete(keys.getSessionKey(id));
  }

  /** Returns the TTL encoded in {@code id}, or null if {@code id} is malformed. */
  private static @Nullable Duration parseTtl(String id) {
    if (!ID_PATTERN.matcher(id).matches()) {
      return null;
    }
    Duration ttl =
        Duration.ofMillis(
            Long.parseLong(id, TokenGenerator.TOKEN_LENGTH, id.length(), Character.MAX_RADIX));
    return ttl.compareTo(Toolkit.MAX_TTL) > 0 ? null : ttl;
  }
}
