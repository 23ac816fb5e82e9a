package dev.fanfare.store.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * An entry and its rank: unless stated otherwise, 1 plus the number of entries with a higher score.
 */
public record RankedMember(long rank, ScoredMember entry) {
  /**
   * Ranks consecutive {@code entries} of a ranking, as if no earlier entry had the score of the
   * first.
   *
   * @param startIndex the index of the first entry in the ranking
   */
  public static List<RankedMember> assignRanks(List<ScoredMember> entries, long startIndex) {
    List<RankedMember> ranked = new ArrayList<>(entries.size());
    long rank = 0;
    for (int i = 0; i < entries.size(); i++) {
      if (i == 0 || entries.get(i).score() != entries.get(i - 1).score()) {
        rank = startIndex + i + 1;
      }
      ranked.add(new RankedMember(rank, entries.get(i)));
    }
    return ranked;
  }

  /** Ranks consecutive {@code entries} by position, so that tied entries have different ranks. */
  public static List<RankedMember> assignDistinctRanks(
      List<ScoredMember> entries, long startIndex) {
    return IntStream.range(0, entries.size())
        .mapToObj(i -> new RankedMember(startIndex + i + 1, entries.get(i)))
        .toList();
  }

  /** Returns up to {@code limit} of {@code items}, from the index {@code start}. */
  public static Page<RankedMember> slicePage(List<RankedMember> items, int start, int limit) {
    int end = Math.min(items.size(), start + limit);
    return new Page<>(
        items.subList(Math.min(start, end), end),
        end < items.size() ? items.get(end - 1).entry() : null);
  }

  /** Returns the page centered on {@code member}, or empty if it is not among {@code items}. */
  public static Optional<Page<RankedMember>> slicePageAround(
      List<RankedMember> items, String member, int limit) {
    for (int index = 0; index < items.size(); index++) {
      if (items.get(index).entry().member().equals(member)) {
        int start = (int) PageRequest.computeCenteredStart(index, items.size(), limit);
        return Optional.of(slicePage(items, start, limit));
      }
    }
    return Optional.empty();
  }
}
