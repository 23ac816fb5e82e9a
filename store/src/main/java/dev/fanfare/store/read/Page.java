package dev.fanfare.store.read;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list.
 *
 * @param next the position after which the next page starts; null on the last page
 */
public record Page<T>(List<T> items, @Nullable ScoredMember next) {
  /** A page and the total size of its list. */
  public record WithTotal(Page<ScoredMember> page, long total) {}

  public <U> Page<U> withItems(List<U> newItems) {
    return new Page<>(newItems, next);
  }

  public <U> Page<U> map(Function<T, U> mapper) {
    return withItems(items.stream().map(mapper).toList());
  }
}
