package dev.fanfare.features.graph;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.features.visibility.VisibilityFilter;
import dev.fanfare.store.read.ChunkedCalls;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SerialExecutor;
import dev.fanfare.store.read.SortedSetReader;
import dev.fanfare.store.read.SortedSource;
import dev.fanfare.store.read.TopKCollector;
import it.unimi.dsi.fastutil.objects.Object2IntMaps;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Ranks the followees of a user's followees. Aggregation runs in the JVM, so Redis only reads. */
final class FollowSuggestionQuery {
  /** Only this many of the newest follows are read per user, at each of the two hops. */
  private static final int MAX_FOLLOWS_PER_HOP = 1000;

  private static final int MAX_CONCURRENT_LIST_READS = 16;

  private final GenerationReader reader;
  private final HiddenUsers hiddenUsers;

  /** Serializes large queries, each of which may aggregate a million names on the heap. */
  private final SerialExecutor largeQueryExecutor;

  FollowSuggestionQuery(GenerationReader reader, HiddenUsers hiddenUsers) {
    this.hiddenUsers = hiddenUsers;
    this.reader = reader;
    largeQueryExecutor = new SerialExecutor(reader.getWorkers());
  }

  CompletableFuture<Page<ScoredMember>> listSuggestions(
      String user, @Nullable String via, PageRequest pageRequest) {
    CompletableFuture<List<String>> followees =
        via == null
            ? fetchNewestFollowees(user)
            : completedFuture(hiddenUsers.isErased(via) ? List.of() : List.of(via));
    return followees.thenCompose(
        names ->
            names.size() <= 2 * MAX_CONCURRENT_LIST_READS
                ? computePage(user, names, pageRequest)
                : largeQueryExecutor.submit(() -> computePage(user, names, pageRequest)));
  }

  private CompletableFuture<Page<ScoredMember>> computePage(
      String user, List<String> followees, PageRequest pageRequest) {
    Object2IntOpenHashMap<String> mutualCounts = new Object2IntOpenHashMap<>();
    SortedSetReader followed = reader.openSortedSet(FollowSchema.FOLLOWING, user);
    VisibilityFilter visibility = new VisibilityFilter(reader, hiddenUsers).withViewer(user);
    return ChunkedCalls.map(
            followees,
            MAX_CONCURRENT_LIST_READS,
            followee ->
                fetchNewestFollowees(followee)
                    .thenAcceptAsync(
                        names -> incrementCounts(names, mutualCounts), reader.getWorkers()))
        .thenCompose(
            ignored -> {
              mutualCounts.removeInt(user);
              return pageRequest.fetchPage(
                  rankByCount(mutualCounts)
                      .filter(
                          entries ->
                              followed
                                  .filterByMembership(entries, false)
                                  .thenCompose(
                                      unfollowed ->
                                          visibility.filterByUser(
                                              unfollowed, ScoredMember::member))));
            });
  }

  private static void incrementCounts(
      List<String> names, Object2IntOpenHashMap<String> mutualCounts) {
    synchronized (mutualCounts) {
      names.forEach(name -> mutualCounts.addTo(name, 1));
    }
  }

  private SortedSource rankByCount(Object2IntOpenHashMap<String> mutualCounts) {
    return (position, count) ->
        CompletableFuture.supplyAsync(
            () -> {
              TopKCollector collector =
                  new TopKCollector(ScoredMember.HIGHEST_FIRST, position, count);
              Object2IntMaps.fastForEach(
                  mutualCounts,
                  name -> collector.offer(new ScoredMember(name.getIntValue(), name.getKey())));
              return collector.toList();
            },
            reader.getWorkers());
  }

  private CompletableFuture<List<String>> fetchNewestFollowees(String user) {
    return reader
        .openSortedSet(FollowSchema.FOLLOWING, user)
        .fetchAfter(null, MAX_FOLLOWS_PER_HOP)
        .thenApply(ScoredMember::toMembers);
  }
}
