package dev.fanfare.store;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Json;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.StoredFormat;
import dev.fanfare.events.Unusable;
import dev.fanfare.redis.Futures;
import dev.fanfare.redis.Redis;
import dev.fanfare.redis.RedisConnection;
import dev.fanfare.store.schema.Codec;
import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.codec.ByteArrayCodec;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The Redis data of one namespace: its generations, and the pointer to the active one. */
public final class NamespaceStore implements AutoCloseable {
  private static final int MIN_REDIS_VERSION = 7;
  private static final int KEYS_PER_SCAN = 1000;

  /** Bounds the size of the active generation's key, which every batch of queries reads. */
  private static final int MAX_PUBLISHED_OBSOLETE_IDS = 32;

  /**
   * The copy of the manifest in Redis, without the secret, so that queries do not need Kafka. The
   * component names are stored as JSON.
   *
   * @param obsoleteIds the last generations before the last compaction; null if there was none
   */
  public record ActiveGeneration(
      int format, int revision, Generation generation, @Nullable List<String> obsoleteIds) {
    /** Returns true for a view that 0.1 wrote, of which only the shard metadata may be read. */
    public boolean requiresUpgrade() {
      return format < StoredFormat.REDIS_VIEW.getVersion();
    }
  }

  @SuppressWarnings(
      "ArrayRecordComponent") // Only the array's content is compared, never the record.
  private record CachedGeneration(byte[] json, ActiveGeneration active) {}

  private final Redis redis;
  private final Namespace namespace;
  private final RedisConnection<byte[], byte[]> connection;
  private final Set<String> obsoleteIds = ConcurrentHashMap.newKeySet();
  private volatile @Nullable CachedGeneration cachedGeneration;

  /** Opens a dedicated connection. Closing the store leaves {@code redis} open. */
  public NamespaceStore(Redis redis, Namespace namespace) {
    this.redis = redis;
    this.namespace = namespace;
    connection = redis.openConnection(ByteArrayCodec.INSTANCE);
  }

  /** Opens the same namespace on a new connection, so that reads do not queue behind commits. */
  public NamespaceStore withNewConnection() {
    return new NamespaceStore(redis, namespace);
  }

  public Namespace getNamespace() {
    return namespace;
  }

  public RedisConnection<byte[], byte[]> getConnection() {
    return connection;
  }

  /**
   * Fetches the active generation. Fails with {@link NotReadyException} if no processor has run, or
   * the view requires an upgrade.
   */
  public CompletableFuture<Generation> fetchActiveGeneration() {
    return fetchPublishedGeneration()
        .thenApply(
            published -> {
              if (published.isEmpty()) {
                throw new NotReadyException(
                    "Redis has no data for namespace "
                        + namespace
                        + "; start `fanfare up` or `fanfare process`",
                    false);
              }
              if (published.get().requiresUpgrade()) {
                throw new NotReadyException(
                    "the namespace %s in Redis has data format %d; run `fanfare upgrade`"
                        .formatted(namespace, published.get().format()),
                    false);
              }
              return published.get().generation();
            });
  }

  public CompletableFuture<Optional<ActiveGeneration>> fetchPublishedGeneration() {
    return connection
        .getCommands()
        .get(ShardKeys.getActiveGenerationKey(namespace))
        .toCompletableFuture()
        .thenApply(json -> Optional.ofNullable(json).map(this::parseActiveGeneration));
  }

  private ActiveGeneration parseActiveGeneration(byte[] json) {
    CachedGeneration cached = cachedGeneration;
    if (cached == null || !Arrays.equals(cached.json(), json)) {
      // Format 1 has the same JSON, and the upgrade must find its generation.
      int version = Json.readVersion(json);
      if (version != 1) {
        StoredFormat.REDIS_VIEW.checkVersion(version, "Redis");
      }
      cached = new CachedGeneration(json, Json.read(json, ActiveGeneration.class));
      addObsoleteIds(Objects.requireNonNullElse(cached.active().obsoleteIds(), List.of()));
      cachedGeneration = cached;
    }
    return cached.active();
  }

  /** Records that a compaction has replaced the generations {@code ids}. */
  public void addObsoleteIds(List<String> ids) {
    obsoleteIds.addAll(ids);
  }

  /**
   * Returns true if this store has learned that a compaction replaced {@code generation}. Redis can
   * only have restored such a view from a snapshot, together with the data that was removed.
   */
  public boolean isObsolete(Generation generation) {
    return obsoleteIds.contains(generation.id());
  }

  /** Makes {@code generation}, whose log was never compacted, the one that queries read. */
  public void publishGeneration(int revision, Generation generation) {
    publishGeneration(revision, generation, List.of());
  }

  /**
   * Makes {@code generation} the one that queries read.
   *
   * @param replacedIds the generations before the last compaction, oldest first
   */
  public void publishGeneration(int revision, Generation generation, List<String> replacedIds) {
    int count = replacedIds.size();
    List<String> lastIds =
        replacedIds.subList(Math.max(0, count - MAX_PUBLISHED_OBSOLETE_IDS), count);
    byte[] json =
        Json.write(
            new ActiveGeneration(
                StoredFormat.REDIS_VIEW.getVersion(),
                revision,
                generation,
                count == 0 ? null : lastIds));
    connection
        .getCommands()
        .set(ShardKeys.getActiveGenerationKey(namespace), json)
        .toCompletableFuture()
        .join();
  }

  /** Removes the pointer to the active generation, so that queries report not ready. */
  public void unpublishGeneration() {
    connection
        .getCommands()
        .del(ShardKeys.getActiveGenerationKey(namespace))
        .toCompletableFuture()
        .join();
  }

  /**
   * Returns the id that distinguishes this Redis from any other that holds the namespace. If there
   * is none, stores {@code proposedId}, or a random id if that is null.
   */
  public String ensureViewId(@Nullable String proposedId) {
    byte[] key = ShardKeys.getViewIdKey(namespace);
    byte[] storedId = connection.getCommands().get(key).toCompletableFuture().join();
    if (storedId != null) {
      return Codec.TEXT.decode(storedId);
    }
    String newId = proposedId != null ? proposedId : UUID.randomUUID().toString();
    connection.getCommands().setnx(key, Codec.TEXT.encode(newId)).toCompletableFuture().join();
    return ensureViewId(newId);
  }

  /** Fences {@code generation} permanently: its shards reject all further claims and commits. */
  public void retireGeneration(Generation generation) {
    Futures.invokeAll(
            generation.settings().getShardCount(),
            shard -> ShardMetadata.retire(connection, new ShardKeys(generation, shard)))
        .join();
  }

  /** Halts a shard until a rebuild replaces it. An existing halt reason is not overwritten. */
  public CompletableFuture<Boolean> haltShard(Generation generation, int shard, String reason) {
    return ShardMetadata.halt(connection, new ShardKeys(generation, shard), reason)
        .toCompletableFuture();
  }

  /** Deletes the keys of {@code generation}, one SCAN page at a time. */
  public void deleteGeneration(Generation generation) {
    scanKeys(ShardKeys.getScanPattern(generation), this::unlinkKeys);
  }

  /**
   * Retires {@code generation} and deletes its keys, except the shard metadata. That keeps it
   * fenced for 0.1's processors, which cannot see that it was replaced.
   */
  public void deleteGenerationExceptFences(Generation generation) {
    retireGeneration(generation);
    Set<ByteBuffer> metadataKeys = new HashSet<>();
    for (int shard = 0; shard < generation.settings().getShardCount(); shard++) {
      metadataKeys.add(ByteBuffer.wrap(new ShardKeys(generation, shard).getMetadataKey()));
    }
    scanKeys(
        ShardKeys.getScanPattern(generation),
        keys ->
            unlinkKeys(
                keys.stream()
                    .filter(key -> !metadataKeys.contains(ByteBuffer.wrap(key)))
                    .toList()));
  }

  private void unlinkKeys(List<byte[]> keys) {
    Futures.invokeAll(keys.size(), i -> connection.getCommands().unlink(keys.get(i))).join();
  }

  /** Passes each page of keys matching {@code pattern} to {@code pageHandler}. Keys may repeat. */
  public void scanKeys(String pattern, Consumer<List<byte[]>> pageHandler) {
    ScanArgs scanArgs = ScanArgs.Builder.matches(pattern).limit(KEYS_PER_SCAN);
    for (var primary : connection.listPrimaries()) {
      for (ScanCursor cursor = ScanCursor.INITIAL; !cursor.isFinished(); ) {
        KeyScanCursor<byte[]> page = primary.scan(cursor, scanArgs).toCompletableFuture().join();
        pageHandler.accept(page.getKeys());
        cursor = page;
      }
    }
  }

  /** Throws {@link Unusable} if a primary's version is too old or it has an eviction policy. */
  public void checkServers() {
    for (var primary : connection.listPrimaries()) {
      // Managed Redis services disable CONFIG, but not INFO.
      String info = primary.info().toCompletableFuture().join();
      Matcher version = Pattern.compile("redis_version:(\\d+)\\S*").matcher(info);
      if (version.find() && Integer.parseInt(version.group(1)) < MIN_REDIS_VERSION) {
        throw new Unusable(
            "Fanfare requires Redis 7.0 or later, but the server reports " + version.group());
      }
      Matcher policy = Pattern.compile("maxmemory_policy:(\\S+)").matcher(info);
      if (policy.find() && !policy.group(1).equals("noeviction")) {
        throw new Unusable(
            "Redis has maxmemory-policy "
                + policy.group(1)
                + ", which can silently evict keys; set it to noeviction");
      }
    }
  }

  @Override
  public void close() {
    connection.close();
  }
}
