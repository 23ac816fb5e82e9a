package dev.fanfare.store.write;

import dev.fanfare.events.Settings;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.AppendOnlyString;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.CounterTable;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.KeySchema;
import dev.fanfare.store.schema.MemberRetention;
import dev.fanfare.store.schema.PackedTable;
import dev.fanfare.store.schema.Table;
import dev.fanfare.store.write.CommandBatch.Opcode;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A shard's state as seen by its owner: Redis, overlaid with the uncommitted writes. Reads see
 * those writes, and a commit sends only their net change. A read without a preceding {@code
 * prefetch} is correct, but can cost a round trip.
 */
public class ShardState {
  private static final int MEMBERS_PER_PAGE = 5000;

  /** The unit of commit cost is one member written, which takes Redis about a microsecond. */
  private static final int MAX_COMMIT_COST = 30_000;

  private static final int MIN_COMMIT_COST_LIMIT = 2000;
  private static final int COST_PER_KEY = 2;
  private static final int COST_PER_INDEXED_MEMBER = 3;
  private static final int BYTES_PER_COST_UNIT = 256;

  /** The heap that one unit of commit cost occupies until the commit. */
  private static final int HEAP_BYTES_PER_COST_UNIT = 400;

  private final ShardLease lease;
  private final KeySchema schema;
  private final Settings settings;
  private final WriteBackCache cache;
  private final BatchLoader loader;
  private final PendingIncrements increments;
  private final PendingAppends appends;
  private final IdentityHashMap<PackedTable<?>, PackedTableState<?>> packedTables =
      new IdentityHashMap<>();
  private final List<PackedTableState<?>> packedStates = new ArrayList<>();
  private final Map<Long, RequestOutcomeWriter> outcomeWriters = new HashMap<>();
  private final List<byte[]> deletedKeys = new ArrayList<>();
  private final long packedCacheBytes;
  private final long maxCommitCost;
  private final long maxLoadedBytes;

  /**
   * The cost of the members and buckets, and the bytes of the large values and packed entries,
   * written since the last commit.
   */
  private long writeCost;

  private long writtenBytes;

  /** True once a value was read individually because prefetching had reached its limit. */
  private boolean prefetchExhausted;

  /**
   * Accessing a family that is not in {@code schema} throws IllegalStateException.
   *
   * @param cacheBytes the budget of the caches, which also scales the limits of a commit
   */
  public ShardState(ShardLease lease, KeySchema schema, Settings settings, long cacheBytes) {
    this.lease = lease;
    this.schema = schema;
    this.settings = settings;
    maxCommitCost =
        Math.max(
            MIN_COMMIT_COST_LIMIT,
            Math.min(MAX_COMMIT_COST, cacheBytes / HEAP_BYTES_PER_COST_UNIT));
    maxLoadedBytes = maxCommitCost * HEAP_BYTES_PER_COST_UNIT;
    long packedTableCount =
        schema.getFamilies().stream()
            .filter(family -> family instanceof PackedTable<?> table && table.isReadByRules())
            .count();
    packedCacheBytes = cacheBytes / 3 / Math.max(1, packedTableCount);
    cache = new WriteBackCache(schema, cacheBytes - packedCacheBytes * packedTableCount);
    loader = new BatchLoader(lease, maxLoadedBytes);
    increments = new PendingIncrements(schema);
    appends = new PendingAppends(settings);
  }

  public final Settings getSettings() {
    return settings;
  }

  /** Prefetches a member for {@link #get}. Returns its value if it is already cached. */
  public final <V> @Nullable V prefetch(Table<V> table, String entityId, String name) {
    CachedKey<V> cachedKey = cache.getOrCreate(table, entityId);
    V value = cachedKey.getIfCached(name);
    if (value == null && !cachedKey.isKnown(name)) {
      loader.requestMember(cachedKey, name, true);
    }
    return value;
  }

  /**
   * Prefetches a string of about {@code bytes} bytes. {@code callback} receives its committed
   * content no later than the next {@link #loadPrefetched}.
   */
  public final void prefetch(
      AppendOnlyString family, String entityId, long bytes, Consumer<byte[]> callback) {
    loader.requestString(family, entityId, bytes, false, callback);
  }

  /** Prefetches a complete hash for {@link #getAll}. */
  public final void prefetchAll(Table<?> table, String entityId) {
    CachedKey<?> cachedKey = cache.getOrCreate(table, entityId);
    if (!cachedKey.isComplete() && !cachedKey.rangeRequested) {
      cachedKey.rangeRequested = true;
      loader.requestAll(cachedKey);
    }
  }

  /** Executes all outstanding prefetches. */
  public final void loadPrefetched() {
    packedStates.forEach(PackedTableState::requestPrefetched);
    loader.loadRequested();
  }

  public final <V> @Nullable V get(Table<V> table, String entityId, String name) {
    CachedKey<V> cachedKey = cache.getOrCreate(table, entityId);
    V value = cachedKey.getIfCached(name);
    if (value != null || cachedKey.isKnown(name)) {
      return value;
    }
    recordMiss();
    loader.requestMember(cachedKey, name, false);
    loader.loadRequested();
    return cachedKey.getIfCached(name);
  }

  public final <V> V getOrDefault(Table<V> table, String entityId, String name, V defaultValue) {
    V value = get(table, entityId, name);
    return value == null ? defaultValue : value;
  }

  /** Returns all fields of a hash, which must be small. */
  public final <V> Map<String, V> getAll(Table<V> table, String entityId) {
    return copyCachedMembers(loadAllMembers(table, entityId));
  }

  /** Returns the number of fields of a hash, which must be small. */
  public final int getSize(Table<?> table, String entityId) {
    return loadAllMembers(table, entityId).getPresentCount();
  }

  private <V> CachedKey<V> loadAllMembers(Table<V> table, String entityId) {
    prefetchAll(table, entityId);
    loader.loadRequested();
    return cache.getOrCreate(table, entityId);
  }

  private static <V> Map<String, V> copyCachedMembers(CachedKey<V> cachedKey) {
    Map<String, V> members = new HashMap<>();
    cachedKey.forEachValue(false, members::put);
    return members;
  }

  /**
   * Visits every member of a sorted set of any size, unordered, reading one page at a time. Returns
   * the number of members.
   */
  public final long forEachMember(
      Table<Long> table, String entityId, BiConsumer<String, Long> action) {
    CachedKey<Long> cachedKey = cache.getOrCreate(table, entityId);
    if (cachedKey.isDeleted()) {
      return 0;
    }
    long[] size = {0};
    BiConsumer<String, Long> countingAction = action.andThen((name, score) -> size[0]++);
    for (int from = 0; ; from += MEMBERS_PER_PAGE) {
      Map<String, Long> page = readCommittedRange(table, entityId, from, MEMBERS_PER_PAGE);
      page.forEach(
          (name, score) -> {
            if (!cachedKey.isDirty(name)) {
              countingAction.accept(name, score);
            }
          });
      if (page.size() < MEMBERS_PER_PAGE) {
        break;
      }
    }
    cachedKey.forEachValue(true, countingAction);
    return size[0];
  }

  /**
   * Returns up to {@code count} members from rank {@code from}, ascending, as of the last commit.
   */
  public final Map<String, Long> readCommittedRange(
      Table<Long> table, String entityId, int from, int count) {
    Map<String, Long> members = new LinkedHashMap<>();
    if (executeRead(table, entityId, Opcode.ZRANGE, from, from + count - 1, "WITHSCORES")
        instanceof List<?> pairs) {
      for (int i = 0; i < pairs.size(); i += 2) {
        members.put(
            Codec.TEXT.decode((byte[]) pairs.get(i)),
            Codec.SCORE.decode((byte[]) pairs.get(i + 1)));
      }
    }
    return members;
  }

  /** Returns up to {@code count} bytes from offset {@code from}, as of the last commit. */
  public final byte[] readCommittedRange(
      AppendOnlyString family, String entityId, long from, long count) {
    Object reply = executeRead(family, entityId, Opcode.GETRANGE, from, from + count - 1);
    return reply instanceof byte[] bytes ? bytes : new byte[0];
  }

  private Object executeRead(
      KeyFamily family, String entityId, Opcode opcode, Object... arguments) {
    CommandBatch read = new CommandBatch();
    read.addCommand(opcode, lease.getKeys().getKey(family, entityId), arguments);
    return lease.load(read).get(0);
  }

  /**
   * Sets a value, or removes it if {@code value} is null. Only an indexed table needs a read for
   * this.
   */
  public final <V> void put(Table<V> table, String entityId, String name, @Nullable V value) {
    CachedKey<V> cachedKey = cache.getOrCreate(table, entityId);
    boolean indexed = table.isIndexed();
    if (indexed && !cachedKey.isComplete()) {
      get(table, entityId, name);
    }
    boolean hadChanges = cachedKey.hasChanges();
    if (cachedKey.put(name, value)) {
      writeCost += (indexed ? COST_PER_INDEXED_MEMBER : 1) + (hadChanges ? 0 : COST_PER_KEY);
      writtenBytes += table.estimateLargeValueBytes(value);
    }
  }

  /** Prefetches a {@link #getEntry}. */
  public final void prefetchEntry(PackedTable<?> table, String entityId, String member) {
    getPackedState(table).prefetch(entityId, member);
  }

  public final <V> @Nullable V getEntry(PackedTable<V> table, String entityId, String member) {
    return getPackedState(table).get(entityId, member);
  }

  public final <V> void putEntry(PackedTable<V> table, String entityId, String member, V value) {
    writtenBytes += getPackedState(table).put(entityId, member, value);
  }

  /**
   * Reports that {@code count} entries are no longer retained. They are removed once they are
   * numerous.
   */
  public final void expireEntries(PackedTable<?> table, long count) {
    getPackedState(table).addExpiredCount(count);
  }

  @SuppressWarnings("unchecked") // Each state is stored under its own table.
  private <V> PackedTableState<V> getPackedState(PackedTable<V> table) {
    PackedTableState<?> state = packedTables.get(table);
    if (state == null) {
      MemberRetention<?> retention = schema.getRetention(table);
      state =
          new PackedTableState<>(
              table,
              loader,
              this::recordMiss,
              members -> filterRetained(retention, members),
              table.isReadByRules() ? packedCacheBytes : 0);
      packedTables.put(table, state);
      packedStates.add(state);
    }
    return (PackedTableState<V>) state;
  }

  private <S> Set<String> filterRetained(MemberRetention<S> retention, Set<String> members) {
    members.forEach(member -> prefetch(retention.table(), KeyFamily.SHARD, member));
    return members.stream()
        .filter(member -> retention.isRetained(get(retention.table(), KeyFamily.SHARD, member)))
        .collect(Collectors.toSet());
  }

  private void recordMiss() {
    prefetchExhausted |= loader.getLoadedBytes() > maxLoadedBytes;
  }

  public final void increment(CounterTable table, String entityId, String name, long amount) {
    increments.increment(table, entityId, name, amount);
  }

  /**
   * Increments many members at no commit cost. {@code deltas} must not change before the commit.
   */
  public final void incrementAll(
      CounterTable table, String entityId, Object2LongOpenHashMap<String> deltas) {
    increments.incrementAll(table, entityId, deltas);
  }

  /** Adds the cost of writes that the caller buffers until the commit, in members written. */
  public final void addCommitCost(int cost) {
    writeCost += cost;
  }

  public final void append(AppendOnlyString family, String entityId, byte[] bytes) {
    schema.getFamily(family.name());
    appends.append(family, entityId, bytes);
  }

  /** Replaces a string's committed content. Must precede any append to it in the same commit. */
  public final void replace(AppendOnlyString family, String entityId, byte[] content) {
    schema.getFamily(family.name());
    appends.replace(family, entityId, content);
  }

  /** Deletes a key of any size. It must not be written again before the commit. */
  public final void delete(KeyFamily family, String entityId) {
    schema.getFamily(family.name());
    if (family instanceof PackedTable<?>
        || (family instanceof Table<?> table && table.isIndexed())) {
      throw new IllegalArgumentException(
          "a key of "
              + family.name()
              + " cannot be deleted as a whole, since it is packed or indexed");
    }
    if (family instanceof Table<?> table) {
      cache.getOrCreate(table, entityId).delete();
    } else {
      deletedKeys.add(lease.getKeys().getKey(family, entityId));
    }
    writeCost += COST_PER_KEY;
  }

  /** Returns the writer that records outcomes for {@code correlationId} in the next commit. */
  public final RequestOutcomeWriter getOutcomeWriter(
      long correlationId, int ttlSeconds, int maxRejectionDetails) {
    return outcomeWriters.computeIfAbsent(
        correlationId,
        unused -> new RequestOutcomeWriter(correlationId, ttlSeconds, maxRejectionDetails));
  }

  /** Returns the size of the next commit, in units of about one member written. */
  public final long estimateCommitCost() {
    long keyCount = appends.getKeyCount() + 2L * outcomeWriters.size();
    for (int i = 0; i < packedStates.size(); i++) {
      keyCount += packedStates.get(i).getUsedBucketCount();
    }
    return writeCost
        + COST_PER_KEY * keyCount
        + increments.getMemberCount()
        + (writtenBytes + appends.getBufferedBytes()) / BYTES_PER_COST_UNIT;
  }

  /**
   * Returns true if the caller must commit before it applies another record, to bound the duration
   * of the Redis call and the heap.
   *
   * @param otherCost the cost of writes that the caller has yet to pass to this state
   */
  public final boolean isCommitDue(long otherCost) {
    return prefetchExhausted || estimateCommitCost() + otherCost > maxCommitCost;
  }

  /**
   * Returns true if the caller must commit, which frees the loaded values, before it prefetches
   * more.
   */
  public final boolean isLoadLimitReached() {
    return loader.getLoadedBytes() > maxLoadedBytes / 2;
  }

  /** Writes the net change and {@code checkpoint} atomically. */
  public final void commit(Checkpoint checkpoint) {
    // An outstanding read would refer to cache entries that this commit evicts.
    loader.loadRequested();
    packedStates.forEach(PackedTableState::reorganizeBuckets);
    do {
      ShardKeys keys = lease.getKeys();
      CommandBatch commands = new CommandBatch();
      cache.writeChanges(keys, commands, settings);
      increments.writeChanges(keys, commands);
      // The reply starts with the lengths of these appends, so they precede the packed tables.
      appends.writeChanges(keys, commands);
      packedStates.forEach(state -> state.writeChanges(keys, commands));
      outcomeWriters.values().forEach(outcomeWriter -> outcomeWriter.writeChanges(keys, commands));
      deletedKeys.forEach(key -> commands.addCommand(Opcode.UNLINK, key));
      appends.completeCommit(lease.commit(commands, checkpoint));
      outcomeWriters.clear();
      deletedKeys.clear();

      writeCost = 0;
      writtenBytes = 0;
      prefetchExhausted = false;
      loader.resetLoadedBytes();
      // Trimmed content is written by the next commit, immediately if more trims are pending.
      appends.trimQueuedKeys(loader);
    } while (appends.hasPendingTrims());
  }
}
