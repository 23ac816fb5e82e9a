package dev.fanfare.store.schema;

import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sums of a table's values, by name. Each commit adds the net change of each sum, with no read, so
 * the two cannot diverge. Only queries read it; rules do not.
 *
 * @param table has one hash per shard, from a name to its sum. A sum of 0 is absent
 * @param name selects the sum to which a value contributes; null for none
 */
public record SumIndex<V>(
    Table<Long> table, Function<V, @Nullable String> name, ToLongFunction<V> amount) {}
