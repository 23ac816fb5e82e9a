package dev.fanfare.features.timelines;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.events.Topic;
import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.store.read.CausalityCheck;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.MergedSource;
import dev.fanfare.store.read.RangeBatchReader;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Completes an inbox on read from its authors' posts, and caches the result as an {@link
 * InboxSnapshot}.
 */
final class InboxBackfiller {
  private static final Duration SNAPSHOT_TTL = Duration.ofDays(1);

  private final GenerationReader reader;
  private final RangeBatchReader authoredPosts;
  private final boolean storesSnapshots;

  InboxBackfiller(GenerationReader reader, boolean storesSnapshots) {
    this.reader = reader;
    this.storesSnapshots = storesSnapshots;
    authoredPosts = new RangeBatchReader(reader, TimelineSchema.AUTHORED);
  }

  /** Returns the number of posts that cover a whole timeline, with a margin for deleted ones. */
  int getFullDepth() {
    int size = reader.getSettings().getTimelineSize();
    return size + size / 8 + 2;
  }

  SortedSource mergeAuthorPosts(List<String> authors) {
    return new MergedSource(
        authors.stream().map(authoredPosts::open).toList(), ScoredMember.HIGHEST_FIRST);
  }

  /**
   * Merges the posts of all of {@code user}'s followees. Each fetch reads one range per followee.
   */
  CompletableFuture<SortedSource> mergeFolloweePosts(String user) {
    return reader
        .openSortedSet(FollowSchema.FOLLOWING, user)
        .fetchAll()
        .thenApply(followees -> mergeAuthorPosts(ScoredMember.toMembers(followees)));
  }

  /** Returns an inbox of the newest {@link #getFullDepth} posts of {@code followeePosts}. */
  CompletableFuture<byte[]> encodeNewest(SortedSource followeePosts) {
    int depth = getFullDepth();
    return followeePosts
        .fetchAfter(null, depth + 1)
        .thenApply(InboxContent::encodePosts)
        .thenApply(entries -> InboxCodec.trimToNewest(entries, depth, depth).orElse(entries));
  }

  /**
   * Returns {@code inbox} with the newest {@code depth} posts of its gaps. It reads at most {@code
   * depth} authors, regardless of how many {@code user} follows.
   */
  CompletableFuture<byte[]> fillGaps(String user, InboxContent inbox, int depth) {
    List<ScoredMember> gaps = inbox.listGaps();
    int selectedCount = Math.min(depth, gaps.size());
    return reader
        .openSortedSet(FollowSchema.FOLLOWING, user)
        .filterByMembership(gaps.subList(0, selectedCount), true)
        .thenCompose(
            followed ->
                new MergedSource(
                        followed.stream().map(this::openGap).toList(), ScoredMember.HIGHEST_FIRST)
                    .fetchAfter(null, depth)
                    .thenApply(
                        posts -> {
                          List<ScoredMember> remaining =
                              new ArrayList<>(gaps.subList(selectedCount, gaps.size()));
                          if (posts.size() == depth) {
                            long oldestMillis = ScoredMember.getLast(posts).score();
                            followed.forEach(
                                gap ->
                                    remaining.add(
                                        new ScoredMember(
                                            Math.min(gap.score(), oldestMillis), gap.member())));
                          }
                          return inbox.encodeWithGaps(remaining, posts);
                        }))
        .thenApply(
            entries ->
                InboxCodec.trimToNewest(entries, 3 * getFullDepth(), 2 * getFullDepth())
                    .orElse(entries));
  }

  private SortedSource openGap(ScoredMember gap) {
    SortedSource posts = authoredPosts.open(gap.member());
    // The empty member sorts last, so all later entries are at or before the gap's time.
    ScoredMember start = new ScoredMember(gap.score() + 1, "");
    return (position, count) -> posts.fetchAfter(position == null ? start : position, count);
  }

  /**
   * Runs {@code backfill}, and caches its result as the snapshot of {@code storedInbox} unless an
   * author's shard may lack posts that the inbox omits.
   */
  CompletableFuture<byte[]> computeAndCache(
      String user, byte[] storedInbox, Supplier<CompletableFuture<byte[]>> backfill) {
    if (!storesSnapshots) {
      return backfill.get();
    }
    return areAuthorsCommitted(user)
        .thenCompose(
            cacheable ->
                backfill
                    .get()
                    .thenCompose(
                        entries ->
                            cacheable
                                ? storeSnapshot(user, InboxSnapshot.encode(storedInbox, entries))
                                    .thenApply(done -> entries)
                                : completedFuture(entries)));
  }

  private CompletableFuture<Boolean> areAuthorsCommitted(String user) {
    return CausalityCheck.areSendersCommitted(
            reader, Topic.RELAY, reader.getSettings().computeShard(user))
        .exceptionally(failure -> false);
  }

  /**
   * Stores {@code snapshot} if possible. A failure, as when Redis is full, only loses the cache
   * entry.
   */
  private CompletableFuture<?> storeSnapshot(String user, byte[] snapshot) {
    byte[] key = reader.buildKey(TimelineSchema.INBOX_SNAPSHOTS, user);
    // Check again, because a failover may have reverted an author's shard during the backfill.
    return areAuthorsCommitted(user)
        .thenCompose(
            cacheable ->
                cacheable
                    ? reader
                        .getConnection()
                        .getCommands()
                        .setex(key, SNAPSHOT_TTL.toSeconds(), snapshot)
                    : completedFuture(""))
        .exceptionally(failure -> "");
  }
}
