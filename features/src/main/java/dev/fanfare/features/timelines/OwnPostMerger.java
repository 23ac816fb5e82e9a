package dev.fanfare.features.timelines;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Merges a user's own posts into the candidates of their inbox. Few of them are on a typical page,
 * so only the newest are read in advance.
 */
final class OwnPostMerger implements SortedSource {
  static final int PREFETCH_COUNT = 4;

  private final SortedSource inbox;
  private final SortedSource ownPosts;
  private final List<ScoredMember> prefetched;

  /**
   * {@code prefetched} has the first {@link #PREFETCH_COUNT} of {@code ownPosts}, or all of them.
   */
  OwnPostMerger(SortedSource inbox, SortedSource ownPosts, List<ScoredMember> prefetched) {
    this.inbox = inbox;
    this.ownPosts = ownPosts;
    this.prefetched = prefetched;
  }

  @Override
  public CompletableFuture<List<ScoredMember>> fetchAfter(
      @Nullable ScoredMember position, int count) {
    return inbox
        .fetchAfter(position, count)
        .thenCompose(
            entries -> {
              List<ScoredMember> merged = merge(entries, prefetched, position, count);
              boolean complete =
                  prefetched.size() < PREFETCH_COUNT
                      || (merged.size() == count
                          && compare(ScoredMember.getLast(merged), ScoredMember.getLast(prefetched))
                              <= 0);
              return complete
                  ? completedFuture(merged)
                  : ownPosts
                      .fetchAfter(position, count)
                      .thenApply(own -> merge(entries, own, position, count));
            });
  }

  /**
   * Returns the first {@code count} distinct entries of two sorted lists after {@code position}.
   */
  private static List<ScoredMember> merge(
      List<ScoredMember> first,
      List<ScoredMember> second,
      @Nullable ScoredMember position,
      int count) {
    List<ScoredMember> entries = new ArrayList<>(first.size() + second.size());
    entries.addAll(first);
    entries.addAll(second);
    return ScoredMember.selectAfter(entries, position, count);
  }

  private static int compare(ScoredMember first, ScoredMember second) {
    return ScoredMember.HIGHEST_FIRST.compare(first, second);
  }
}
