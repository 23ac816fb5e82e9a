package dev.fanfare.features.api;

import dev.fanfare.events.Settings;
import dev.fanfare.store.schema.AppendOnlyString;
import dev.fanfare.store.schema.CounterTable;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.PackedTable;
import dev.fanfare.store.schema.Table;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a rule, an effect or a retention policy can read and write: the state of its own
 * shard, and effects for other shards.
 *
 * <p>Reads see earlier writes. The {@code prefetch} methods request values so that a whole batch
 * loads in one Redis call; a read that was not prefetched is correct, but costs a round trip.
 */
public interface RuleContext {
  Settings getSettings();

  /** Returns the namespace's secret, which no sender knows and every generation shares. */
  String getSecret();

  /**
   * Returns the result that the draw being applied had before events were removed, or null if it
   * had none.
   */
  @Nullable PublishedDraw getPublishedDraw();

  /** Prefetches a {@link #get}, and returns the value if it is already cached. */
  <V> @Nullable V prefetch(Table<V> table, String entityId, String member);

  /** Prefetches a {@link #getAll} or {@link #getSize}. */
  void prefetchAll(Table<?> table, String entityId);

  /**
   * Prefetches what is needed to buffer an event under {@code key}, or to replay those buffered.
   */
  void prefetchPending(String key);

  <V> @Nullable V get(Table<V> table, String entityId, String member);

  <V> V getOrDefault(Table<V> table, String entityId, String member, V defaultValue);

  /** Returns every field of a hash that is known to be small. */
  <V> Map<String, V> getAll(Table<V> table, String entityId);

  /** Returns the field count of a hash that is known to be small. */
  int getSize(Table<?> table, String entityId);

  /** Visits every member of a sorted set of any size, in no order, and returns the member count. */
  long forEachMember(Table<Long> table, String entityId, BiConsumer<String, Long> action);

  /**
   * Sets a member, or removes it if {@code value} is null. Derived indexes follow at the commit.
   */
  <V> void put(Table<V> table, String entityId, String member, @Nullable V value);

  /** Prefetches a {@link #getEntry}. */
  void prefetchEntry(PackedTable<?> table, String entityId, String member);

  <V> @Nullable V getEntry(PackedTable<V> table, String entityId, String member);

  /** Sets an entry, with no read. */
  <V> void putEntry(PackedTable<V> table, String entityId, String member, V value);

  /**
   * Reports that {@code count} entries are no longer retained. They are removed once they are
   * numerous.
   */
  void expireEntries(PackedTable<?> table, long count);

  /** Adds {@code amount} to a member, with no read. */
  void increment(CounterTable table, String entityId, String member, long amount);

  /** Increments many members from {@link WriteBuffer#flush}. {@code deltas} is not copied. */
  void incrementAll(CounterTable table, String entityId, Object2LongOpenHashMap<String> deltas);

  /** Returns the buffer of {@code key} for the next commit, and creates it on first use. */
  <B extends WriteBuffer> B getBuffer(WriteBuffer.BufferKey<B> key);

  /**
   * Reports that a buffer has grown by about {@code cost} members, so that commits stay bounded.
   */
  void addCommitCost(int cost);

  /** Appends {@code bytes} to a string, with no read. */
  void append(AppendOnlyString family, String entityId, byte[] bytes);

  /** Deletes a key of any size. It must not be written again before the next commit. */
  void delete(KeyFamily family, String entityId);

  /** Sends an effect to {@code shard}. See {@link Effect} for the constraints. */
  void send(int shard, Effect effect);

  /** Sends an effect to the shard of {@code key}. */
  default void send(String key, Effect effect) {
    send(getSettings().computeShard(key), effect);
  }

  /** Applies the events that are buffered under {@code key}, directly after the current event. */
  void replayPending(String key);

  /**
   * Returns true if the event being applied was converted from 0.1's view. Such a click is the sum
   * of a day, so its time has no hour.
   */
  boolean isConvertedEvent();
}
