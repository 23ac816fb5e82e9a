package dev.fanfare.store.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The consecutive entries of a ranking on both sides of a position, highest score first.
 *
 * @param position null for the start of the ranking
 * @param higherCount the number of entries in the ranking whose score exceeds the position's
 * @param throughCount the number of entries in the ranking at or before the position
 * @param above the last entries at or before the position
 * @param below the first entries after the position
 */
record RankingWindow(
    @Nullable ScoredMember position,
    long higherCount,
    long throughCount,
    List<ScoredMember> above,
    List<ScoredMember> below,
    boolean reachesStart,
    boolean reachesEnd) {

  /**
   * Merges the windows of disjoint rankings at one position. It omits the entries that a shard's
   * unread entries could separate from the position.
   */
  static RankingWindow merge(List<RankingWindow> shards) {
    long higherCount = 0;
    long throughCount = 0;
    boolean reachesStart = true;
    boolean reachesEnd = true;
    List<ScoredMember> above = new ArrayList<>();
    List<ScoredMember> below = new ArrayList<>();
    for (RankingWindow shard : shards) {
      higherCount += shard.higherCount;
      throughCount += shard.throughCount;
      reachesStart &= shard.reachesStart;
      reachesEnd &= shard.reachesEnd;
      above.addAll(shard.above);
      below.addAll(shard.below);
    }
    above.sort(ScoredMember.HIGHEST_FIRST);
    below.sort(ScoredMember.HIGHEST_FIRST);
    int start = 0;
    int end = below.size();
    for (RankingWindow shard : shards) {
      if (!shard.reachesStart && !shard.above.isEmpty()) {
        start = Math.max(start, findIndex(above, shard.above.get(0)));
      }
      if (!shard.reachesEnd && !shard.below.isEmpty()) {
        end = Math.min(end, findIndex(below, ScoredMember.getLast(shard.below)) + 1);
      }
    }
    return new RankingWindow(
        shards.get(0).position,
        higherCount,
        throughCount,
        above.subList(start, above.size()),
        below.subList(0, end),
        reachesStart,
        reachesEnd);
  }

  private static int findIndex(List<ScoredMember> sorted, ScoredMember entry) {
    return Collections.binarySearch(sorted, entry, ScoredMember.HIGHEST_FIRST);
  }

  /** Returns this window extended by {@code previous}, whose position is this one's first entry. */
  RankingWindow prepend(RankingWindow previous) {
    List<ScoredMember> extended = new ArrayList<>(previous.above);
    extended.remove(above.get(0));
    extended.addAll(above);
    return new RankingWindow(
        position, higherCount, throughCount, extended, below, previous.reachesStart, reachesEnd);
  }

  /** Returns this window extended by {@code next}, whose position is this one's last entry. */
  RankingWindow append(RankingWindow next) {
    List<ScoredMember> extended = new ArrayList<>(below);
    extended.addAll(next.below);
    return new RankingWindow(
        position, higherCount, throughCount, above, extended, reachesStart, next.reachesEnd);
  }

  ScoredMember getFirstEntry() {
    return (above.isEmpty() ? below : above).get(0);
  }

  /**
   * Ranks the entries, and returns the visible ones. The rank of those that tie with the first
   * entry is an upper bound. A member that moved between two reads is returned once.
   */
  List<RankedMember> rankVisibleEntries(Predicate<String> isVisible, boolean sharesRanks) {
    List<ScoredMember> entries = new ArrayList<>(above);
    entries.addAll(below);
    long startIndex = reachesStart ? 0 : Math.max(0, throughCount - above.size());
    List<RankedMember> ranked =
        sharesRanks
            ? RankedMember.assignRanks(entries, startIndex)
            : new ArrayList<>(RankedMember.assignDistinctRanks(entries, startIndex));
    Set<String> seenMembers = new HashSet<>(2 * ranked.size());
    ranked.removeIf(
        item -> !isVisible.test(item.entry().member()) || !seenMembers.add(item.entry().member()));
    return ranked;
  }
}
