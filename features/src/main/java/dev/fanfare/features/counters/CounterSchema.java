package dev.fanfare.features.counters;

import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.SortedIndex;
import dev.fanfare.store.schema.Table;
import java.util.List;

/** The Redis key families of counters. */
public final class CounterSchema {
  /**
   * Per shard: the counter names. Scores are 0, because a double cannot represent every 64-bit
   * value.
   */
  public static final Table<Long> NAMES = Table.sortedSet("counter-names");

  /** Per shard: maps each counter name to its value. */
  public static final Table<Long> VALUES =
      Table.hash("counters", Codec.LONG)
          .withCaching()
          .withIndexes(
              List.of(SortedIndex.of(NAMES, value -> KeyFamily.SHARD, (value, settings) -> 0)));

  private CounterSchema() {}
}
