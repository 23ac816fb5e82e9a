package dev.fanfare.features.timelines;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.posts.PostLoader;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSource;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A user's timeline: the newest --timeline-size candidates that are live posts of a followee, or
 * optionally of the user.
 */
final class TimelineSource implements SortedSource {
  private static final int INITIAL_CHUNK_SIZE = 64;

  private final String user;
  private final GenerationReader reader;
  private final int timelineSize;
  private final PostLoader loader;
  private final SortedSource candidates;
  private final boolean neverUnfollowed;
  private final SortedSource visiblePosts;

  /**
   * Creates the timeline of {@code user}.
   *
   * @param neverUnfollowed true if {@code user} follows or is the author of every candidate
   */
  TimelineSource(
      GenerationReader reader,
      String user,
      SortedSource candidates,
      boolean neverUnfollowed,
      PostLoader loader) {
    this.user = user;
    this.loader = loader;
    this.candidates = candidates;
    this.neverUnfollowed = neverUnfollowed;
    this.reader = reader;

    timelineSize = reader.getSettings().getTimelineSize();
    visiblePosts =
        candidates.filter(
            entries -> loader.filterLive(entries).thenCompose(this::filterByFollowedAuthor));
  }

  private CompletableFuture<List<ScoredMember>> filterByFollowedAuthor(List<ScoredMember> live) {
    return neverUnfollowed ? completedFuture(live) : removeUnfollowedAuthors(live);
  }

  /**
   * Removes the posts of authors whom the user no longer follows. The user's own posts pass, since
   * they are candidates only in a timeline, not in an inbox.
   */
  private CompletableFuture<List<ScoredMember>> removeUnfollowedAuthors(List<ScoredMember> live) {
    List<String> authors = live.stream().map(loader::getAuthor).toList();
    return reader
        .openSortedSet(FollowSchema.FOLLOWING, user)
        .containsEach(authors)
        .thenApply(
            followed ->
                IntStream.range(0, live.size())
                    .filter(i -> followed.get(i) || authors.get(i).equals(user))
                    .mapToObj(live::get)
                    .toList());
  }

  @Override
  public CompletableFuture<List<ScoredMember>> fetchAfter(
      @Nullable ScoredMember position, int count) {
    if (position == null) {
      return visiblePosts.fetchAfter(null, Math.min(count, timelineSize));
    }
    // The candidate count is a cheap upper bound, so visible posts are counted only near the limit.
    return countThrough(candidates, position, null, 0)
        .thenCompose(
            upperBound ->
                upperBound + count <= timelineSize
                    ? completedFuture(upperBound)
                    : countThrough(visiblePosts, position, null, 0))
        .thenCompose(
            precedingCount ->
                precedingCount == timelineSize
                    ? completedFuture(List.of())
                    : visiblePosts.fetchAfter(
                        position, Math.min(count, timelineSize - precedingCount)));
  }

  /**
   * Counts the entries of {@code source} at or before {@code position}, up to the timeline size.
   */
  private CompletableFuture<Integer> countThrough(
      SortedSource source, ScoredMember position, @Nullable ScoredMember cursor, int countSoFar) {
    int chunkSize = Math.min(Math.max(INITIAL_CHUNK_SIZE, countSoFar), timelineSize - countSoFar);
    return source
        .fetchAfter(cursor, chunkSize)
        .thenCompose(
            entries -> {
              int searchResult =
                  Collections.binarySearch(entries, position, ScoredMember.HIGHEST_FIRST);
              int precedingCount = Math.abs(searchResult + 1);
              return precedingCount < chunkSize || countSoFar + precedingCount == timelineSize
                  ? completedFuture(countSoFar + precedingCount)
                  : countThrough(
                      source, position, ScoredMember.getLast(entries), countSoFar + precedingCount);
            });
  }
}
