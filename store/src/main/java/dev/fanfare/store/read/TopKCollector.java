package dev.fanfare.store.read;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Collects the first {@code limit} entries after {@code position} by {@code order}, from entries
 * offered in any order.
 */
public final class TopKCollector {
  private final Comparator<ScoredMember> order;
  private final @Nullable ScoredMember position;
  private final int limit;
  private final TreeSet<ScoredMember> retained;
  private @Nullable ScoredMember cutoff;

  public TopKCollector(Comparator<ScoredMember> order, @Nullable ScoredMember position, int limit) {
    this.order = order;
    this.position = position;
    this.limit = limit;
    retained = new TreeSet<>(order);
  }

  public void offer(ScoredMember entry) {
    if (accepts(entry) && retained.add(entry) && retained.size() >= limit) {
      if (retained.size() > limit) {
        retained.pollLast();
      }
      cutoff = retained.last();
    }
  }

  public boolean accepts(ScoredMember entry) {
    return (position == null || order.compare(entry, position) > 0) && !isCompleteAt(entry);
  }

  /** Returns true if no entry at or after {@code bound} can change the result. */
  public boolean isCompleteAt(ScoredMember bound) {
    return cutoff != null && order.compare(cutoff, bound) <= 0;
  }

  public List<ScoredMember> toList() {
    return new ArrayList<>(retained);
  }
}
