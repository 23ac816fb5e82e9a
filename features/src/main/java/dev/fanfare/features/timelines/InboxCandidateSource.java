package dev.fanfare.features.timelines;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.store.read.MergedSource;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A superset of the posts in one user's inbox, newest first: the pushed posts merged with those of
 * the pulled authors. A fetch that reaches a gap or the trim watermark backfills the inbox first.
 * Fetches must not overlap.
 */
final class InboxCandidateSource implements SortedSource {
  /** The depth of a query's first backfill: a few pages. */
  private static final int INITIAL_BACKFILL_DEPTH = 128;

  private final InboxBackfiller backfiller;
  private final String user;
  private final InboxReader.StoredInbox stored;
  private InboxContent inbox;

  /** The depth of this query's latest backfill of gaps; 0 before the first. */
  private int gapDepth;

  private boolean rebuilt;
  private @Nullable CompletableFuture<SortedSource> followeePosts;

  InboxCandidateSource(InboxBackfiller backfiller, String user, InboxReader.StoredInbox stored) {
    this.backfiller = backfiller;
    this.user = user;
    this.stored = stored;
    inbox = new InboxContent(InboxSnapshot.applyTo(stored.inbox(), stored.snapshot()));
  }

  @Override
  public CompletableFuture<List<ScoredMember>> fetchAfter(
      @Nullable ScoredMember position, int count) {
    List<String> pulledAuthors = stored.pulledAuthors();
    if (pulledAuthors.size() == InboxReader.PULL_ALL_THRESHOLD) {
      return fetchFromFollowees(position, count);
    }
    SortedSource known =
        pulledAuthors.isEmpty()
            ? inbox
            : new MergedSource(
                List.of(inbox, backfiller.mergeAuthorPosts(pulledAuthors)),
                ScoredMember.HIGHEST_FIRST);
    long incompleteMillis = inbox.getIncompleteMillis();
    return known
        .fetchAfter(position, count)
        .thenCompose(
            entries ->
                incompleteMillis == InboxCodec.NO_WATERMARK
                        || (entries.size() == count
                            && ScoredMember.getLast(entries).score() > incompleteMillis)
                    ? completedFuture(entries)
                    : backfillAndFetch(position, count));
  }

  /** Runs the cheapest backfill that this query has not yet tried, and repeats the fetch. */
  private CompletableFuture<List<ScoredMember>> backfillAndFetch(
      @Nullable ScoredMember position, int count) {
    int fullDepth = backfiller.getFullDepth();
    Supplier<CompletableFuture<byte[]>> backfill;
    if (inbox.hasGapAboveWatermark() && gapDepth < fullDepth) {
      gapDepth =
          gapDepth == 0 && count < INITIAL_BACKFILL_DEPTH
              ? Math.min(INITIAL_BACKFILL_DEPTH, fullDepth)
              : fullDepth;
      backfill = () -> backfiller.fillGaps(user, inbox, gapDepth);
    } else if (!rebuilt) {
      rebuilt = true;
      backfill = () -> getFolloweePosts().thenCompose(backfiller::encodeNewest);
    } else {
      return fetchFromFollowees(position, count);
    }
    return backfiller
        .computeAndCache(user, stored.inbox(), backfill)
        .thenCompose(
            entries -> {
              inbox = new InboxContent(entries);
              return fetchAfter(position, count);
            });
  }

  private CompletableFuture<List<ScoredMember>> fetchFromFollowees(
      @Nullable ScoredMember position, int count) {
    return getFolloweePosts().thenCompose(posts -> posts.fetchAfter(position, count));
  }

  private CompletableFuture<SortedSource> getFolloweePosts() {
    if (followeePosts == null) {
      followeePosts = backfiller.mergeFolloweePosts(user);
    }
    return followeePosts;
  }
}
