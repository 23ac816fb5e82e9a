package dev.fanfare.store.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Selects a page: up to {@code limit} items, after skipping {@code skip} items.
 *
 * @param after the exclusive start position; null for the start of the list
 */
public record PageRequest(@Nullable ScoredMember after, int skip, int limit) {
  public static PageRequest ofFirstPage(int limit) {
    return new PageRequest(null, 0, limit);
  }

  /**
   * Returns the start index of the page that is centered on {@code index} in a list of {@code size}
   * items. Near either end of the list, the page shifts so that it stays full.
   */
  public static long computeCenteredStart(long index, long size, int limit) {
    return Math.max(0, Math.min(index - (limit - 1) / 2, size - limit));
  }

  public CompletableFuture<Page<ScoredMember>> fetchPage(SortedSource source) {
    // Fetch one extra entry to detect whether there is a next page.
    return source
        .fetchAfter(after, skip + limit + 1)
        .thenApply(
            entries -> {
              int end = Math.min(entries.size(), skip + limit);
              return new Page<>(
                  entries.subList(Math.min(skip, end), end),
                  entries.size() > end ? entries.get(end - 1) : null);
            });
  }

  /** Returns the page of the append-only list {@code items}. A position's score is an offset. */
  public <T> Page<T> sliceList(List<T> items) {
    long startOffset = after == null ? 0 : Math.max(0, Math.min(after.score(), items.size()));
    int start = (int) Math.min(startOffset + skip, items.size());
    int end = Math.min(start + limit, items.size());
    return new Page<>(
        items.subList(start, end), end < items.size() ? new ScoredMember(end, "") : null);
  }

  /**
   * Fetches the page of {@code source}, applying {@code filter} only after the skipped entries. Use
   * it only if {@code filter} drops just entries that are about to be removed from {@code source}.
   */
  public CompletableFuture<Page<ScoredMember>> fetchPage(
      SortedSource source, SortedSource.BatchFilter filter) {
    if (skip == 0) {
      return fetchPage(source.filter(filter));
    }
    return source
        .fetchAfter(after, skip)
        .thenCompose(
            skipped ->
                skipped.size() < skip
                    ? completedFuture(new Page<>(List.of(), null))
                    : new PageRequest(ScoredMember.getLast(skipped), 0, limit)
                        .fetchPage(source, filter));
  }
}
