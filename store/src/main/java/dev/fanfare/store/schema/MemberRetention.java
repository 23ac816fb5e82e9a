package dev.fanfare.store.schema;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which entries of a {@link PackedTable} are retained: those whose member has a value in
 * the shard's key of {@code table} that satisfies {@code predicate}. Other entries are removed
 * lazily, so they must not become retained again, and readers must skip them.
 */
public record MemberRetention<S>(Table<S> table, Predicate<S> predicate) {
  public boolean isRetained(@Nullable S value) {
    return value != null && predicate.test(value);
  }
}
