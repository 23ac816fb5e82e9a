package dev.fanfare.store.write;

import dev.fanfare.events.Settings;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.SortedIndex;
import dev.fanfare.store.schema.SumIndex;
import dev.fanfare.store.schema.Table;
import dev.fanfare.store.write.CommandBatch.Opcode;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The changes to derived indexes that one commit's table changes imply. */
final class PendingIndexUpdates {
  @SuppressWarnings("ArrayRecordComponent") // Never compared by content.
  private record ScoreUpdate(long score, byte[] member) {}

  private record KeyUpdates(List<ScoreUpdate> additions, List<byte[]> removals) {}

  private final IdentityHashMap<Table<Long>, Map<String, KeyUpdates>> updatesByTable =
      new IdentityHashMap<>();
  private final IdentityHashMap<Table<Long>, Object2LongOpenHashMap<String>> sumDeltasByTable =
      new IdentityHashMap<>();
  private final Settings settings;

  PendingIndexUpdates(Settings settings) {
    this.settings = settings;
  }

  /**
   * Records the difference in {@code index} between two values of {@code member}. Null means
   * absent.
   */
  <V> void addChange(SortedIndex<V> index, byte[] member, @Nullable V before, @Nullable V after) {
    List<String> oldEntityIds = before == null ? List.of() : index.entityIds().apply(before);
    List<String> newEntityIds = after == null ? List.of() : index.entityIds().apply(after);
    for (int i = 0; i < oldEntityIds.size(); i++) {
      if (!newEntityIds.contains(oldEntityIds.get(i))) {
        getUpdates(index.table(), oldEntityIds.get(i)).removals().add(member);
      }
    }
    if (after == null || newEntityIds.isEmpty()) {
      return;
    }
    long score = index.score().applyAsLong(after, settings);
    boolean sameScore =
        before != null
            && !oldEntityIds.isEmpty()
            && score == index.score().applyAsLong(before, settings);
    for (int i = 0; i < newEntityIds.size(); i++) {
      if (!sameScore || !oldEntityIds.contains(newEntityIds.get(i))) {
        getUpdates(index.table(), newEntityIds.get(i))
            .additions()
            .add(new ScoreUpdate(score, member));
      }
    }
  }

  /** Records the difference in {@code index} between two values of a member. Null means absent. */
  <V> void addChange(SumIndex<V> index, @Nullable V before, @Nullable V after) {
    String oldName = before == null ? null : index.name().apply(before);
    String newName = after == null ? null : index.name().apply(after);
    long oldAmount = before == null ? 0 : index.amount().applyAsLong(before);
    long newAmount = after == null ? 0 : index.amount().applyAsLong(after);
    if (Objects.equals(oldName, newName)) {
      addSumDelta(index.table(), newName, newAmount - oldAmount);
    } else {
      addSumDelta(index.table(), oldName, -oldAmount);
      addSumDelta(index.table(), newName, newAmount);
    }
  }

  private void addSumDelta(Table<Long> table, @Nullable String name, long delta) {
    if (name != null && delta != 0) {
      sumDeltasByTable
          .computeIfAbsent(table, unused -> new Object2LongOpenHashMap<>())
          .addTo(name, delta);
    }
  }

  private KeyUpdates getUpdates(Table<Long> table, String entityId) {
    return updatesByTable
        .computeIfAbsent(table, unused -> new HashMap<>())
        .computeIfAbsent(entityId, unused -> new KeyUpdates(new ArrayList<>(), new ArrayList<>()));
  }

  void writeChanges(ShardKeys keys, CommandBatch commands) {
    updatesByTable.forEach(
        (table, entities) ->
            entities.forEach(
                (entityId, updates) -> writeKey(keys.getKey(table, entityId), updates, commands)));
    sumDeltasByTable.forEach(
        (table, deltas) -> writeSums(keys.getKey(table, KeyFamily.SHARD), deltas, commands));
  }

  private static void writeSums(
      byte[] key, Object2LongOpenHashMap<String> deltas, CommandBatch commands) {
    commands.begin(Opcode.HINCRBY, key);
    deltas
        .object2LongEntrySet()
        .fastForEach(
            delta -> {
              if (delta.getLongValue() != 0) {
                commands
                    .addArgument(Codec.TEXT.encode(delta.getKey()))
                    .addArgument(delta.getLongValue());
              }
            });
  }

  /** Additions precede removals: see commit.lua. */
  private static void writeKey(byte[] key, KeyUpdates updates, CommandBatch commands) {
    // In score order, consecutive insertions visit the same skip list nodes, which stay in the CPU
    // cache.
    updates.additions().sort(Comparator.comparingLong(ScoreUpdate::score));
    commands.begin(Opcode.ZADD, key);
    updates
        .additions()
        .forEach(update -> commands.addArgument(update.score()).addArgument(update.member()));
    commands.begin(Opcode.ZREM, key);
    updates.removals().forEach(commands::addArgument);
  }
}
