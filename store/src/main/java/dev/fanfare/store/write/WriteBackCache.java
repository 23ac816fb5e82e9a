package dev.fanfare.store.write;

import dev.fanfare.events.Settings;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.KeySchema;
import dev.fanfare.store.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A shard's write-back cache of {@link CachedKey}s. It needs no invalidation, because each shard
 * has a single fenced writer.
 */
final class WriteBackCache {
  /** Entries that have been unused for at least this many commits count as equally old. */
  private static final int MAX_AGE = 4095;

  /** The keys of one table. Consecutive accesses usually concern the same key. */
  private static final class TableCache {
    final Map<String, CachedKey<?>> keys = new HashMap<>();
    @Nullable CachedKey<?> lastKey;
  }

  private final IdentityHashMap<Table<?>, TableCache> tables = new IdentityHashMap<>();
  private final List<CachedKey<?>> usedKeys = new ArrayList<>();
  private final KeySchema schema;
  private final long budgetBytes;
  private long heapBytes;

  /** The number of the next commit. It may overflow, so only differences are compared. */
  private int commitNumber;

  WriteBackCache(KeySchema schema, long budgetBytes) {
    this.schema = schema;
    this.budgetBytes = budgetBytes;
  }

  @SuppressWarnings("unchecked") // Each key is stored under its own table.
  <V> CachedKey<V> getOrCreate(Table<V> table, String entityId) {
    TableCache tableCache = tables.get(table);
    if (tableCache == null) {
      schema.getFamily(table.name());
      tableCache = new TableCache();
      tables.put(table, tableCache);
    }
    CachedKey<?> cachedKey = tableCache.lastKey;
    if (cachedKey == null || !cachedKey.entityId.equals(entityId)) {
      cachedKey = tableCache.keys.get(entityId);
      if (cachedKey == null) {
        cachedKey = new CachedKey<>(table, entityId);
        cachedKey.lastUsedCommit = commitNumber - 1;
        tableCache.keys.put(entityId, cachedKey);
      }
      if (cachedKey.lastUsedCommit != commitNumber) {
        cachedKey.lastUsedCommit = commitNumber;
        usedKeys.add(cachedKey);
      }
      tableCache.lastKey = cachedKey;
    }
    return (CachedKey<V>) cachedKey;
  }

  /** Adds every change to {@code commands}, then evicts if the cache exceeds its budget. */
  void writeChanges(ShardKeys keys, CommandBatch commands, Settings settings) {
    PendingIndexUpdates indexUpdates = new PendingIndexUpdates(settings);
    for (CachedKey<?> cachedKey : usedKeys) {
      if (cachedKey.hasChanges()) {
        cachedKey.writeChanges(keys, commands, indexUpdates);
      }
      cachedKey.rangeRequested = false;
      if (!cachedKey.table.isCached()) {
        cachedKey.evictValues();
      }
      cachedKey.limitMembershipFilter(budgetBytes / 4);
      if (updateAccountedBytes(cachedKey) == 0) {
        Objects.requireNonNull(tables.get(cachedKey.table)).keys.remove(cachedKey.entityId);
      }
    }
    indexUpdates.writeChanges(keys, commands);
    usedKeys.clear();
    tables.values().forEach(tableCache -> tableCache.lastKey = null);
    if (heapBytes > budgetBytes) {
      evictLeastRecentlyUsed(budgetBytes * 3 / 4);
    }
    commitNumber++;
  }

  private long updateAccountedBytes(CachedKey<?> cachedKey) {
    long bytes = cachedKey.estimateHeapBytes();
    heapBytes += bytes - cachedKey.accountedBytes;
    cachedKey.accountedBytes = bytes;
    return bytes;
  }

  /**
   * Scans the whole cache. Freeing a quarter of the budget at once amortizes that, and an access
   * only stores a commit number.
   */
  private void evictLeastRecentlyUsed(long targetBytes) {
    long[] bytesByAge = new long[MAX_AGE + 1];
    for (TableCache tableCache : tables.values()) {
      tableCache
          .keys
          .values()
          .forEach(
              cachedKey ->
                  cachedKey.forEachUsage(
                      (commit, bytes) ->
                          bytesByAge[
                                  Math.min(MAX_AGE, (commitNumber - commit) & Integer.MAX_VALUE)] +=
                              bytes));
    }
    int age = MAX_AGE;
    for (long remainingBytes = heapBytes - bytesByAge[age];
        remainingBytes > targetBytes && age > 0;
        remainingBytes -= bytesByAge[age]) {
      age--;
    }
    evictUsedUntil(commitNumber - age - 1, targetBytes);
    evictUsedUntil(commitNumber - age, targetBytes);
  }

  /**
   * Evicts what was last used at or before {@code commit}, until the cache has {@code targetBytes}.
   */
  private void evictUsedUntil(int commit, long targetBytes) {
    for (TableCache tableCache : tables.values()) {
      for (var iterator = tableCache.keys.values().iterator();
          iterator.hasNext() && heapBytes > targetBytes; ) {
        CachedKey<?> cachedKey = iterator.next();
        cachedKey.evictMembers(commit, heapBytes - targetBytes);
        updateAccountedBytes(cachedKey);
        if (heapBytes > targetBytes && cachedKey.lastUsedCommit - commit <= 0) {
          heapBytes -= cachedKey.accountedBytes;
          iterator.remove();
        }
      }
    }
  }
}
