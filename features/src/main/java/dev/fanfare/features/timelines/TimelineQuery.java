package dev.fanfare.features.timelines;

import dev.fanfare.features.posts.PostLoader;
import dev.fanfare.features.posts.PostQuery;
import dev.fanfare.features.posts.RenderedPost;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.SortedSource;
import java.util.concurrent.CompletableFuture;

/** Queries a user's lists of posts. All are ordered newest first. */
public final class TimelineQuery {
  private final GenerationReader reader;
  private final PostQuery posts;
  private final InboxReader inboxReader;
  private final InboxBackfiller backfiller;

  public TimelineQuery(GenerationReader reader, PostQuery posts) {
    this(reader, posts, true);
  }

  private TimelineQuery(GenerationReader reader, PostQuery posts, boolean storesSnapshots) {
    this.reader = reader;
    this.posts = posts;
    inboxReader = new InboxReader(reader);
    backfiller = new InboxBackfiller(reader, storesSnapshots);
  }

  private TimelineQuery(TimelineQuery original, PostQuery posts) {
    reader = original.reader;
    inboxReader = original.inboxReader;
    backfiller = original.backfiller;
    this.posts = posts;
  }

  /** Returns a copy that loads posts with {@code newPosts}. */
  public TimelineQuery withPosts(PostQuery newPosts) {
    return new TimelineQuery(this, newPosts);
  }

  /** Returns a query that caches nothing in Redis, for a scan of all users. */
  public static TimelineQuery ofReadOnly(GenerationReader reader, PostQuery posts) {
    return new TimelineQuery(reader, posts, false);
  }

  public CompletableFuture<Long> countAuthored(String user) {
    return reader.openSortedSet(TimelineSchema.AUTHORED, user).countMembers();
  }

  public CompletableFuture<Page<RenderedPost>> listAuthored(String user, PageRequest pageRequest) {
    return posts.listByAuthor(
        user, reader.openSortedSet(TimelineSchema.AUTHORED, user), pageRequest);
  }

  public CompletableFuture<Page<RenderedPost>> listAuthoredReplies(
      String user, PageRequest pageRequest) {
    return posts.listByAuthor(
        user, reader.openSortedSet(TimelineSchema.AUTHORED_REPLIES, user), pageRequest);
  }

  public CompletableFuture<Page<RenderedPost>> listMentions(String user, PageRequest pageRequest) {
    return posts
        .withViewer(user)
        .listLive(reader.openSortedSet(TimelineSchema.MENTIONS, user), pageRequest);
  }

  /** Lists the posts of {@code user} and of their followees. */
  public CompletableFuture<Page<RenderedPost>> listTimeline(String user, PageRequest pageRequest) {
    return listMerged(user, true, pageRequest);
  }

  /** Lists the posts of {@code user}'s followees. */
  public CompletableFuture<Page<RenderedPost>> listInbox(String user, PageRequest pageRequest) {
    return listMerged(user, false, pageRequest);
  }

  private CompletableFuture<Page<RenderedPost>> listMerged(
      String user, boolean includeOwnPosts, PageRequest pageRequest) {
    return inboxReader
        .fetch(user, includeOwnPosts ? OwnPostMerger.PREFETCH_COUNT : 0)
        .thenCompose(stored -> loadPage(user, stored, pageRequest));
  }

  private CompletableFuture<Page<RenderedPost>> loadPage(
      String user, InboxReader.StoredInbox stored, PageRequest pageRequest) {
    PostLoader loader = (stored.hasExclusions() ? posts.withViewer(user) : posts).createLoader();
    SortedSource candidates = new InboxCandidateSource(backfiller, user, stored);
    if (!stored.ownPosts().isEmpty()) {
      candidates =
          new OwnPostMerger(
              candidates, reader.openSortedSet(TimelineSchema.AUTHORED, user), stored.ownPosts());
    }
    return pageRequest
        .fetchPage(new TimelineSource(reader, user, candidates, stored.neverUnfollowed(), loader))
        .thenCompose(loader::loadPage);
  }
}
