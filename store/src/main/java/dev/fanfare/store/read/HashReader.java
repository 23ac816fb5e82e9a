package dev.fanfare.store.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.redis.RedisConnection;
import dev.fanfare.store.schema.Codec;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Reads one Redis hash. */
public final class HashReader<V> {
  private static final int FIELDS_PER_SCAN = 256;

  private final RedisConnection<byte[], byte[]> redis;
  private final byte[] key;
  private final Codec<V> codec;

  HashReader(RedisConnection<byte[], byte[]> redis, byte[] key, Codec<V> codec) {
    this.redis = redis;
    this.key = key;
    this.codec = codec;
  }

  public CompletableFuture<Optional<V>> fetch(String fieldName) {
    return fetch(List.of(fieldName)).thenApply(values -> values.get(0));
  }

  public CompletableFuture<List<Optional<V>>> fetch(List<String> fieldNames) {
    return redis
        .getCommands()
        .hmget(key, GenerationReader.encodeUtf8(fieldNames))
        .toCompletableFuture()
        .thenApply(
            values -> values.stream().map(value -> value.optional().map(codec::decode)).toList());
  }

  /** Fetches all fields atomically with HGETALL. Use it only for a hash of bounded size. */
  public CompletableFuture<Map<String, V>> fetchAll() {
    return redis
        .getCommands()
        .hgetall(key)
        .toCompletableFuture()
        .thenApply(fields -> decodeInto(fields, new HashMap<>()));
  }

  /** Fetches all values, without their field names. Use it only for a hash of bounded size. */
  public CompletableFuture<List<V>> fetchValues() {
    return redis
        .getCommands()
        .hvals(key)
        .toCompletableFuture()
        .thenApply(values -> values.stream().map(codec::decode).toList());
  }

  /** Fetches all fields incrementally with HSCAN. */
  public CompletableFuture<Map<String, V>> scanAll() {
    return scanAll(ScanCursor.INITIAL, new HashMap<>());
  }

  private CompletableFuture<Map<String, V>> scanAll(ScanCursor cursor, Map<String, V> decoded) {
    return redis
        .getCommands()
        .hscan(key, cursor, ScanArgs.Builder.limit(FIELDS_PER_SCAN))
        .toCompletableFuture()
        .thenCompose(
            page -> {
              decodeInto(page.getMap(), decoded);
              return page.isFinished() ? completedFuture(decoded) : scanAll(page, decoded);
            });
  }

  private Map<String, V> decodeInto(Map<byte[], byte[]> fields, Map<String, V> decoded) {
    fields.forEach(
        (fieldName, value) -> decoded.put(new String(fieldName, UTF_8), codec.decode(value)));
    return decoded;
  }
}
