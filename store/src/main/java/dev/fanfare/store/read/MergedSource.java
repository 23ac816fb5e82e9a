package dev.fanfare.store.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Merges {@code sources}, each sorted by {@code order}. A member that occurs more than once is
 * returned only at its first position.
 */
public record MergedSource(List<? extends SortedSource> sources, Comparator<ScoredMember> order)
    implements SortedSource {
  /**
   * The first round fetches twice the even share of a page plus this many entries from each source,
   * so that a page rarely needs a second round.
   */
  private static final int OVERFETCH_COUNT = 3;

  private record SourceCursor(SortedSource source, @Nullable ScoredMember position) {}

  @Override
  public CompletableFuture<List<ScoredMember>> fetchAfter(
      @Nullable ScoredMember position, int count) {
    if (sources.isEmpty()) {
      return completedFuture(List.of());
    }

    List<SourceCursor> cursors =
        sources.stream().map(source -> new SourceCursor(source, position)).toList();
    return fetchRound(cursors, computeFetchCount(count, sources.size()), List.of(), count);
  }

  /** Returns how many entries to fetch from each source for {@code count} merged ones. */
  static int computeFetchCount(int count, int sourceCount) {
    return Math.min(2 * count / sourceCount + OVERFETCH_COUNT, count);
  }

  /**
   * Fetches {@code countPerSource} entries from each of {@code cursors}, merges them into {@code
   * previous}, and repeats for the cursors whose next entries could be among the first {@code
   * count}.
   */
  private CompletableFuture<List<ScoredMember>> fetchRound(
      List<SourceCursor> cursors, int countPerSource, List<ScoredMember> previous, int count) {
    return ChunkedCalls.map(
            cursors, cursor -> cursor.source().fetchAfter(cursor.position(), countPerSource))
        .thenCompose(
            chunks -> {
              List<ScoredMember> candidates = new ArrayList<>(previous);
              chunks.forEach(candidates::addAll);
              List<ScoredMember> merged = mergeDistinct(candidates, count);
              List<SourceCursor> openCursors = new ArrayList<>();
              for (int i = 0; i < chunks.size(); i++) {
                List<ScoredMember> chunk = chunks.get(i);
                if (chunk.size() == countPerSource
                    && (merged.size() < count
                        || order.compare(ScoredMember.getLast(chunk), ScoredMember.getLast(merged))
                            < 0)) {
                  openCursors.add(
                      new SourceCursor(cursors.get(i).source(), ScoredMember.getLast(chunk)));
                }
              }
              return openCursors.isEmpty()
                  ? completedFuture(merged)
                  : fetchRound(openCursors, Math.min(4 * countPerSource, count), merged, count);
            });
  }

  private List<ScoredMember> mergeDistinct(List<ScoredMember> entries, int count) {
    entries.sort(order);
    Set<String> seenMembers = new HashSet<>(2 * count);
    List<ScoredMember> merged = new ArrayList<>(count);
    for (int i = 0; i < entries.size() && merged.size() < count; i++) {
      if (seenMembers.add(entries.get(i).member())) {
        merged.add(entries.get(i));
      }
    }
    return merged;
  }
}
