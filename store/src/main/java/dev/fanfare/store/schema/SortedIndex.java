package dev.fanfare.store.schema;

import dev.fanfare.events.Settings;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A secondary index that orders a table's members by a score. Each commit derives it from the
 * table's values, so the two cannot diverge. Only queries read it; rules do not.
 *
 * @param table the sorted sets that store the index. Indexes that share them must select distinct
 *     entity ids
 * @param entityIds selects the distinct sorted sets that list a value
 */
public record SortedIndex<V>(
    Table<Long> table, Function<V, List<String>> entityIds, ToLongBiFunction<V, Settings> score) {
  /**
   * Returns an index that lists a value in one sorted set, or in none if {@code entityId} returns
   * null.
   */
  public static <V> SortedIndex<V> of(
      Table<Long> table,
      Function<V, @Nullable String> entityId,
      ToLongBiFunction<V, Settings> score) {
    return new SortedIndex<>(
        table,
        value -> {
          String id = entityId.apply(value);
          return id == null ? List.of() : List.of(id);
        },
        score);
  }
}
