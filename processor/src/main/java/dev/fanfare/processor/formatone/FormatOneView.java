package dev.fanfare.processor.formatone;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Unusable;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.Codec;
import io.lettuce.core.KeyValue;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.ScoredValue;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Reads the keys of a format 1 generation, one page at a time. The view must not change meanwhile.
 */
record FormatOneView(NamespaceStore store, Generation generation) {
  /** The entity id of a key that belongs to a whole shard. */
  static final String SHARD = "";

  static final int PAGE_SIZE = 256;

  /** The key {@code namespace:generation:{shard}:family:entityId}. */
  record ViewKey(int shard, String family, String entityId) {}

  /** Receives one field of a hash. */
  interface FieldHandler {
    void onField(ViewKey key, String field, byte[] value);
  }

  /** Receives one member of a sorted set. */
  interface MemberHandler {
    void onMember(ViewKey key, String member, long score);
  }

  int getShardCount() {
    return generation.settings().getShardCount();
  }

  /** Passes each page of the generation's keys to {@code pageHandler}. Keys may repeat. */
  void scanKeys(Consumer<List<ViewKey>> pageHandler) {
    store.scanKeys(
        ShardKeys.getScanPattern(generation),
        keys -> pageHandler.accept(keys.stream().map(FormatOneView::parseKey).toList()));
  }

  private static ViewKey parseKey(byte[] key) {
    String[] parts = Codec.TEXT.decode(key).split(":", 5);
    return new ViewKey(
        Integer.parseInt(parts[2], 1, parts[2].length() - 1, 10), parts[3], parts[4]);
  }

  private byte[] encodeKey(ViewKey key) {
    return Codec.TEXT.encode(
        generation.namespace()
            + ":"
            + generation.id()
            + ":{"
            + key.shard()
            + "}:"
            + key.family()
            + ":"
            + key.entityId());
  }

  private RedisClusterAsyncCommands<byte[], byte[]> getCommands() {
    return store.getConnection().getCommands();
  }

  /** Reads the hashes {@code keys}, with their first pages pipelined. A field may repeat. */
  void scanHashes(List<ViewKey> keys, FieldHandler handler) {
    ScanArgs arguments = ScanArgs.Builder.limit(PAGE_SIZE);
    var firstPages =
        Futures.invokeAll(
                keys.size(),
                i -> getCommands().hscan(encodeKey(keys.get(i)), ScanCursor.INITIAL, arguments))
            .join();
    for (int i = 0; i < keys.size(); i++) {
      ViewKey key = keys.get(i);
      for (var page = firstPages.get(i);
          ;
          page =
              getCommands().hscan(encodeKey(key), page, arguments).toCompletableFuture().join()) {
        page.getMap()
            .forEach((field, value) -> handler.onField(key, Codec.TEXT.decode(field), value));
        if (page.isFinished()) {
          break;
        }
      }
    }
  }

  /** Reads a hash that has few fields. */
  Map<String, byte[]> fetchHash(ViewKey key) {
    Map<String, byte[]> fields = new TreeMap<>();
    scanHashes(List.of(key), (unused, field, value) -> fields.put(field, value));
    return fields;
  }

  /**
   * Reads each member of the sorted sets {@code keys} exactly once, with their first pages
   * pipelined.
   */
  void scanSortedSets(List<ViewKey> keys, MemberHandler handler) {
    var firstPages = Futures.invokeAll(keys.size(), i -> fetchRange(keys.get(i), 0)).join();
    for (int i = 0; i < keys.size(); i++) {
      ViewKey key = keys.get(i);
      long rank = 0;
      for (var page = firstPages.get(i); ; page = fetchRange(key, rank).join()) {
        page.forEach(
            member ->
                handler.onMember(
                    key, Codec.TEXT.decode(member.getValue()), (long) member.getScore()));
        rank += page.size();
        if (page.size() < PAGE_SIZE) {
          break;
        }
      }
    }
  }

  private CompletableFuture<List<ScoredValue<byte[]>>> fetchRange(ViewKey key, long startRank) {
    return getCommands()
        .zrangeWithScores(encodeKey(key), startRank, startRank + PAGE_SIZE - 1)
        .toCompletableFuture();
  }

  /**
   * Reads the field of {@code hash} that each member of the sorted set {@code index} names, exactly
   * once.
   */
  void scanIndexedFields(ViewKey index, ViewKey hash, FieldHandler handler) {
    List<String> fields = new ArrayList<>();
    Runnable readFields =
        () -> {
          List<byte[]> values = fetchFields(hash, fields);
          for (int i = 0; i < fields.size(); i++) {
            handler.onField(hash, fields.get(i), values.get(i));
          }
          fields.clear();
        };
    scanSortedSets(
        List.of(index),
        (unused, member, score) -> {
          fields.add(member);
          if (fields.size() == PAGE_SIZE) {
            readFields.run();
          }
        });
    readFields.run();
  }

  /** Returns the values of {@code fields}. Throws {@link Unusable} if one is missing. */
  List<byte[]> fetchFields(ViewKey hash, List<String> fields) {
    if (fields.isEmpty()) {
      return List.of();
    }
    List<KeyValue<byte[], byte[]>> values =
        getCommands()
            .hmget(encodeKey(hash), fields.stream().map(Codec.TEXT::encode).toArray(byte[][]::new))
            .toCompletableFuture()
            .join();
    if (!values.stream().allMatch(KeyValue::hasValue)) {
      throw createIncompleteKeyError(hash);
    }
    return values.stream().map(KeyValue::getValue).toList();
  }

  /**
   * Returns the bytes {@code start} to {@code end}, both inclusive, of a string; -1 is its last
   * byte.
   */
  CompletableFuture<byte[]> fetchBytes(ViewKey key, long start, long end) {
    return getCommands().getrange(encodeKey(key), start, end).toCompletableFuture();
  }

  /** Returns the remaining time to live of each shard's heartbeat; negative if it has none. */
  List<Long> fetchHeartbeatTtlMillis() {
    return Futures.invokeAll(
            getShardCount(),
            shard -> getCommands().pttl(encodeKey(new ViewKey(shard, "heartbeat", SHARD))))
        .join();
  }

  Unusable createIncompleteKeyError(ViewKey key) {
    return new Unusable(
        "nothing was changed: the Redis key %s lacks data that 0.1 stored; check that 0.1's processors are stopped, or restore Redis"
            .formatted(Refusal.quote(Codec.TEXT.decode(encodeKey(key)))));
  }
}
