package dev.fanfare.store.write;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.ShardMetadata;
import dev.fanfare.store.schema.AppendOnlyString;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.CounterTable;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.KeySchema;
import dev.fanfare.store.schema.MemberRetention;
import dev.fanfare.store.schema.PackedTable;
import dev.fanfare.store.schema.SortedIndex;
import dev.fanfare.store.schema.Table;
import dev.fanfare.testkit.servers.RedisProcess;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A test schema and shard 0 of a generation. The Redis server is private to the fixture, so that
 * its command statistics count the calls of one test.
 */
final class ShardFixture implements AutoCloseable {
  /** The value of {@link #PLAYERS}. A player whose team is null is not in {@link #BY_TEAM}. */
  record TestPlayer(String team, long points) {}

  static final long LARGE_CACHE_BYTES = 64 << 20;

  static final Table<String> HASH = Table.hash("hash", Codec.TEXT);
  static final Table<String> CACHED_HASH = Table.hash("cached-hash", Codec.TEXT).withCaching();
  static final Table<Long> SORTED_SET = Table.sortedSet("sorted-set");
  static final Table<Long> BY_TEAM = Table.sortedSet("by-team");
  static final Table<Long> BY_POINTS = Table.sortedSet("by-points");
  static final Table<TestPlayer> PLAYERS =
      Table.hash("players", Codec.json(TestPlayer.class))
          .withCaching()
          .withIndexes(
              List.of(
                  SortedIndex.of(BY_TEAM, TestPlayer::team, (player, unused) -> player.points()),
                  SortedIndex.of(
                      BY_POINTS, player -> KeyFamily.SHARD, (player, unused) -> player.points())));
  static final CounterTable COUNTERS = new CounterTable("counters");
  static final AppendOnlyString STRING = new AppendOnlyString("string", null);

  /** Truncates a string to its last 4 bytes whenever its length crosses a multiple of 10. */
  static final AppendOnlyString TRIMMED_STRING =
      new AppendOnlyString(
          "trimmed-string",
          new AppendOnlyString.TrimPolicy() {
            @Override
            public int getIntervalBytes(Settings settings) {
              return 10;
            }

            @Override
            public Optional<byte[]> trimContent(byte[] content, Settings settings) {
              return Optional.of(Arrays.copyOfRange(content, content.length - 4, content.length));
            }
          });

  /** An entry is retained while its member is in the shard's key of {@link #CACHED_HASH}. */
  static final PackedTable<Long> PACKED = new PackedTable<>("packed", Codec.COMPACT_LONG);

  static final Table<String> LARGE_HASH =
      Table.hash("large-hash", Codec.TEXT).withLargeValues(String::length);

  private static final KeySchema SCHEMA =
      new KeySchema()
          .addPacked(PACKED, new MemberRetention<>(CACHED_HASH, value -> true))
          .addDeterministic(LARGE_HASH)
          .addDeterministic(
              HASH, CACHED_HASH, SORTED_SET, PLAYERS, COUNTERS, STRING, TRIMMED_STRING);

  final RedisProcess server = RedisProcess.start();
  private final Redis redis = Redis.connect(server.getUri());
  final NamespaceStore store = new NamespaceStore(redis, new Namespace("test"));
  Generation generation;
  private int generationCount;

  /** Switches to a new, empty generation and claims its shard. */
  ShardState startGeneration(long cacheBytes) {
    generation = new Generation(store.getNamespace(), "g" + ++generationCount, Settings.DEFAULTS);
    return claimShard(cacheBytes);
  }

  /** Claims the shard as a new owner with an empty cache, which fences the previous owner. */
  ShardState claimShard(long cacheBytes) {
    return claimShard(createLease(store), cacheBytes);
  }

  static ShardState claimShard(ShardLease lease, long cacheBytes) {
    lease.claim();
    return new ShardState(lease, SCHEMA, Settings.DEFAULTS, cacheBytes);
  }

  ShardLease createLease(NamespaceStore target) {
    return new ShardLease(target, generation, 0, new CpuScheduler(1).createPermit());
  }

  static Checkpoint createCheckpoint(long offset) {
    return new Checkpoint(
        Map.of(Topic.CLICKS, new Checkpoint.Position(offset, -1, 0)), OutcomeTotals.NONE, null);
  }

  ShardKeys getKeys() {
    return new ShardKeys(generation, 0);
  }

  ShardMetadata fetchMetadata() {
    return ShardMetadata.fetch(store.getConnection(), getKeys()).join();
  }

  /** Reads a hash directly from Redis. */
  <V> Map<String, V> readHash(Table<V> table, String entityId) {
    Map<String, V> fields = new HashMap<>();
    store
        .getConnection()
        .getCommands()
        .hgetall(getKeys().getKey(table, entityId))
        .toCompletableFuture()
        .join()
        .forEach(
            (field, value) -> fields.put(Codec.TEXT.decode(field), table.getCodec().decode(value)));
    return fields;
  }

  /** Reads a sorted set directly from Redis. */
  Map<String, Long> readSortedSet(KeyFamily family, String entityId) {
    Map<String, Long> scores = new HashMap<>();
    store
        .getConnection()
        .getCommands()
        .zrangeWithScores(getKeys().getKey(family, entityId), 0, -1)
        .toCompletableFuture()
        .join()
        .forEach(
            member -> scores.put(Codec.TEXT.decode(member.getValue()), (long) member.getScore()));
    return scores;
  }

  /** Reads a string directly from Redis. A missing key is the empty string. */
  String readString(AppendOnlyString family, String entityId) {
    byte[] key = getKeys().getKey(family, entityId);
    byte[] value = store.getConnection().getCommands().get(key).toCompletableFuture().join();
    return value == null ? "" : Codec.TEXT.decode(value);
  }

  /** Returns how often Redis executed {@code command} during {@code action}, scripts included. */
  long countCommands(String command, Runnable action) {
    server.execute("CONFIG", "RESETSTAT");
    action.run();
    Matcher calls =
        Pattern.compile("cmdstat_" + command + ":calls=(\\d+)")
            .matcher(server.execute("INFO", "commandstats"));
    return calls.find() ? Long.parseLong(calls.group(1)) : 0;
  }

  /** Returns the number of script calls during {@code action}. Each is one round trip. */
  long countRoundTrips(Runnable action) {
    return countCommands("evalsha", action);
  }

  @Override
  public void close() {
    store.close();
    redis.close();
    server.close();
  }
}
