package dev.fanfare.features.graph;

import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSetReader;
import dev.fanfare.store.read.SortedSource;
import dev.fanfare.store.read.TopKCollector;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Queries the follow graph. */
public final class FollowQuery {
  private final GenerationReader reader;
  private final HiddenUsers hiddenUsers;
  private final FollowSuggestionQuery suggestionQuery;

  public FollowQuery(GenerationReader reader, HiddenUsers hiddenUsers) {
    this.hiddenUsers = hiddenUsers;
    this.reader = reader;
    suggestionQuery = new FollowSuggestionQuery(reader, hiddenUsers);
  }

  /** Opens the set of users whom {@code user} follows, scored by follow time. */
  public SortedSetReader openFollowing(String user) {
    return reader.openSortedSet(FollowSchema.FOLLOWING, user);
  }

  /** Opens the set of {@code user}'s followers, scored by follow time. */
  public SortedSetReader openFollowers(String user) {
    return reader.openSortedSet(FollowSchema.FOLLOWERS, user);
  }

  /** Lists the users whom both {@code user} and {@code other} follow, ordered by name. */
  public CompletableFuture<Page<ScoredMember>> listCommonFollowees(
      String user, String other, PageRequest pageRequest) {
    return pageRequest.fetchPage(intersect(openFollowing(user), openFollowing(other)));
  }

  /** Lists the followees of {@code user} who follow {@code target}, ordered by name. */
  public CompletableFuture<Page<ScoredMember>> listFolloweesFollowing(
      String user, String target, PageRequest pageRequest) {
    return pageRequest.fetchPage(intersect(openFollowing(user), openFollowers(target)));
  }

  /**
   * Lists users whom {@code user} does not follow, scored by the number of {@code user}'s followees
   * who do.
   *
   * @param via if not null, only this user's follows are counted
   */
  public CompletableFuture<Page<ScoredMember>> listSuggestions(
      String user, @Nullable String via, PageRequest pageRequest) {
    return suggestionQuery.listSuggestions(user, via, pageRequest);
  }

  /** Intersects two sets by scanning the smaller and looking up its members in the larger. */
  private SortedSource intersect(SortedSetReader first, SortedSetReader other) {
    return (position, count) ->
        first
            .countMembers()
            .thenCombine(other.countMembers(), (a, b) -> a <= b)
            .thenCompose(
                firstIsSmaller -> {
                  SortedSetReader larger = firstIsSmaller ? other : first;
                  TopKCollector collector =
                      new TopKCollector(ScoredMember.BY_NAME, position, count);
                  return (firstIsSmaller ? first : other)
                      .forEachChunk(
                          entries ->
                              larger
                                  .filterByMembership(
                                      entries.stream()
                                          .filter(
                                              entry ->
                                                  collector.accepts(entry)
                                                      && !hiddenUsers.isHidden(entry.member()))
                                          .toList(),
                                      true)
                                  .thenAccept(common -> common.forEach(collector::offer)))
                      .thenApply(done -> collector.toList());
                });
  }
}
