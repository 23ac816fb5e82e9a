package dev.fanfare.toolkit;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A key-value cache of JSON values with optional TTLs. */
public final class Cache {
  /** The maximum number of keys in one {@link #getAll} or {@link #putAll} call. */
  public static final int MAX_KEYS_PER_CALL = 1000;

  /**
   * The size of the prefix that {@link #getAll} prefetches for each key. Longer values are fetched
   * one at a time, which bounds memory use.
   */
  private static final int PREFIX_READ_BYTES = 4096;

  private final RetryingConnection connection;
  private final ToolkitKeys keys;
  private final ExpiringValueStore valueStore;

  Cache(RetryingConnection connection, ToolkitKeys keys) {
    this.connection = connection;
    this.keys = keys;
    valueStore = new ExpiringValueStore(connection);
  }

  /** Stores {@code value} under {@code key}. It does not expire if {@code ttl} is null. */
  public CompletableFuture<Void> put(String key, Value value, @Nullable Duration ttl) {
    return valueStore.put(keys.getCacheKey(key), value, ttl);
  }

  /** Stores all {@code values}, or none if a key is invalid. The writes are not atomic. */
  public CompletableFuture<Void> putAll(Map<String, Value> values, @Nullable Duration ttl) {
    validateKeys(values.keySet());
    return CompletableFuture.allOf(
        values.entrySet().stream()
            .map(entry -> put(entry.getKey(), entry.getValue(), ttl))
            .toArray(CompletableFuture<?>[]::new));
  }

  public CompletableFuture<Optional<Value>> get(String key) {
    return connection
        .sendCommand(redis -> redis.get(keys.getCacheKey(key)))
        .thenApply(ExpiringValueStore::decodeValue);
  }

  /**
   * Returns the existing values of {@code requestedKeys} in request order. Fails if they exceed 4
   * MB in total.
   */
  public CompletableFuture<Map<String, Value>> getAll(Collection<String> requestedKeys) {
    validateKeys(requestedKeys);
    List<String> distinctKeys = requestedKeys.stream().distinct().toList();
    CompletableFuture<Integer> totalBytes = CompletableFuture.completedFuture(0);
    Map<String, Value> values = new LinkedHashMap<>();
    for (String key : distinctKeys) {
      var prefixRead =
          connection.sendCommand(
              redis -> redis.getrange(keys.getCacheKey(key), 0, PREFIX_READ_BYTES - 1));
      totalBytes =
          totalBytes.thenCompose(
              bytes ->
                  prefixRead
                      .thenCompose(prefix -> fetchFullValue(key, prefix))
                      .thenApply(
                          found ->
                              found.map(v -> addWithinLimit(values, key, v, bytes)).orElse(bytes)));
    }
    return totalBytes.thenApply(bytes -> values);
  }

  private CompletableFuture<Optional<Value>> fetchFullValue(String key, byte[] prefix) {
    return prefix.length == PREFIX_READ_BYTES
        ? get(key)
        : CompletableFuture.completedFuture(
            ExpiringValueStore.decodeValue(prefix.length == 0 ? null : prefix));
  }

  private static int addWithinLimit(
      Map<String, Value> values, String key, Value value, int bytesSoFar) {
    int bytes = bytesSoFar + value.getStoredBytes().length;
    if (bytes > Toolkit.MAX_RESPONSE_BYTES) {
      throw new Declined(
          Declined.Reason.TOO_LARGE,
          "the requested values exceed "
              + Toolkit.MAX_RESPONSE_BYTES
              + " bytes; request fewer keys");
    }
    values.put(key, value);
    return bytes;
  }

  /**
   * Atomically sets the top-level {@code fields} of the object at {@code key}, removing those that
   * are null. Returns false if {@code key} does not exist.
   *
   * @param ttl the new TTL, or null to keep the current expiry time
   */
  public CompletableFuture<Boolean> patch(String key, Value fields, @Nullable Duration ttl) {
    return valueStore.patch(keys.getCacheKey(key), fields, ttl);
  }

  public CompletableFuture<Void> delete(String key) {
    return valueStore.delete(keys.getCacheKey(key));
  }

  private static void validateKeys(Collection<String> names) {
    if (names.size() > MAX_KEYS_PER_CALL) {
      throw Declined.ofInvalidParameter(
          "key", "may occur at most " + MAX_KEYS_PER_CALL + " times, not " + names.size());
    }
    names.forEach(name -> ToolkitKeys.validateName("key", name));
  }
}
