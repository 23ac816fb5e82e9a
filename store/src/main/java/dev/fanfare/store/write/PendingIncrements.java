package dev.fanfare.store.write;

import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.CounterTable;
import dev.fanfare.store.schema.KeySchema;
import dev.fanfare.store.write.CommandBatch.Opcode;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The net increments of {@link CounterTable} members since the last commit. */
final class PendingIncrements {
  private record IncrementBatch(
      CounterTable table, String entityId, Object2LongOpenHashMap<String> deltas) {}

  private final IdentityHashMap<CounterTable, Map<String, Object2LongOpenHashMap<String>>>
      incrementsByTable = new IdentityHashMap<>();
  private final List<IncrementBatch> batches = new ArrayList<>();
  private final KeySchema schema;
  private int memberCount;

  PendingIncrements(KeySchema schema) {
    this.schema = schema;
  }

  void increment(CounterTable table, String entityId, String member, long amount) {
    var entities = incrementsByTable.get(table);
    if (entities == null) {
      schema.getFamily(table.name());
      entities = new HashMap<>();
      incrementsByTable.put(table, entities);
    }
    var deltas = entities.computeIfAbsent(entityId, unused -> new Object2LongOpenHashMap<>(4));
    int before = deltas.size();
    deltas.addTo(member, amount);
    // A new key costs about as much as two members.
    memberCount += before == 0 ? 3 : deltas.size() - before;
  }

  void incrementAll(CounterTable table, String entityId, Object2LongOpenHashMap<String> deltas) {
    schema.getFamily(table.name());
    batches.add(new IncrementBatch(table, entityId, deltas));
  }

  /** Returns the number of members to write, plus the cost of their keys. */
  int getMemberCount() {
    return memberCount;
  }

  void writeChanges(ShardKeys keys, CommandBatch commands) {
    incrementsByTable.forEach(
        (table, entities) ->
            entities.forEach(
                (entityId, deltas) ->
                    writeChanges(keys.getKey(table, entityId), deltas, commands)));
    batches.forEach(
        batch ->
            writeChanges(keys.getKey(batch.table(), batch.entityId()), batch.deltas(), commands));
    batches.clear();
    incrementsByTable.clear();
    memberCount = 0;
  }

  private static void writeChanges(
      byte[] key, Object2LongOpenHashMap<String> deltas, CommandBatch commands) {
    int commandCount = commands.keys.size();
    commands.begin(Opcode.ZINCRBY, key);
    deltas
        .object2LongEntrySet()
        .fastForEach(
            delta -> {
              if (delta.getLongValue() != 0) {
                commands
                    .addArgument(delta.getLongValue())
                    .addArgument(Codec.TEXT.encode(delta.getKey()));
              }
            });
    if (commands.keys.size() > commandCount) {
      commands.addCommand(Opcode.ZREMRANGEBYSCORE, key, 0, 0);
    }
  }
}
