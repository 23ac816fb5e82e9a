package dev.fanfare.store.read;

import dev.fanfare.events.Generation;
import dev.fanfare.redis.RedisConnection;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.Table;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Reads the hashes of a generation with blocking calls, for the repair commands. */
public record TableScanner(RedisConnection<byte[], byte[]> connection, Generation generation) {
  private static final int FIELDS_PER_SCAN = 500;

  /** Returns every field of a hash in {@code shard}. */
  public <V> Map<String, V> scanFields(int shard, Table<V> table, String entityId) {
    byte[] key = new ShardKeys(generation, shard).getKey(table, entityId);
    Map<String, V> values = new HashMap<>();
    for (ScanCursor cursor = ScanCursor.INITIAL; !cursor.isFinished(); ) {
      var page =
          connection
              .getCommands()
              .hscan(key, cursor, ScanArgs.Builder.limit(FIELDS_PER_SCAN))
              .toCompletableFuture()
              .join();
      page.getMap()
          .forEach(
              (field, value) ->
                  values.put(Codec.TEXT.decode(field), table.getCodec().decode(value)));
      cursor = page;
    }
    return values;
  }

  /** Fetches one field of a hash in {@code shard}. */
  public <V> Optional<V> fetchField(int shard, Table<V> table, String entityId, String field) {
    byte[] key = new ShardKeys(generation, shard).getKey(table, entityId);
    return Optional.ofNullable(
            connection
                .getCommands()
                .hget(key, Codec.TEXT.encode(field))
                .toCompletableFuture()
                .join())
        .map(table.getCodec()::decode);
  }
}
