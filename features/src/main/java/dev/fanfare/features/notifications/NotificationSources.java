package dev.fanfare.features.notifications;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.likes.LikeSchema;
import dev.fanfare.features.notifications.Notification.NotificationType;
import dev.fanfare.features.notifications.ScanEntry.PendingRead;
import dev.fanfare.features.notifications.ScanEntry.ResolvedItem;
import dev.fanfare.features.notifications.ScanEntry.TieRank;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.features.timelines.TimelineSchema;
import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.features.visibility.VisibilityFilter;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.RangeBatchReader;
import dev.fanfare.store.read.RequestCoalescer;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.ShardedHashReader;
import dev.fanfare.store.read.SortedSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Creates the reads that yield one user's notifications, for a single query. */
final class NotificationSources {
  private static final int LIKERS_PER_ITEM = 3;

  /** The size of the first read of a post's replies and reposts. */
  private static final int FIRST_CHUNK_SIZE = 4;

  private static final int CHUNK_GROWTH_FACTOR = 4;

  /** The number of posts that the first read of a shard fetches beyond itemCount / shardCount. */
  private static final int EXTRA_POSTS_PER_SHARD = 3;

  /** The readers that all queries share, so that their Redis calls are coalesced. */
  record SharedReaders(
      ShardedHashReader states,
      RangeBatchReader likedPosts,
      RangeBatchReader likers,
      RangeBatchReader referencedPosts,
      RangeBatchReader references,
      RangeBatchReader mentions,
      RangeBatchReader followers) {
    static SharedReaders of(GenerationReader reader) {
      RangeBatchReader likedPosts = new RangeBatchReader(reader, PostSchema.LIKED_POSTS);
      return new SharedReaders(
          new ShardedHashReader(reader, PostSchema.STATES),
          likedPosts,
          likedPosts.withFamily(LikeSchema.LIKERS),
          likedPosts.withFamily(PostSchema.REFERENCED_POSTS),
          likedPosts.withFamily(PostSchema.REFERENCES),
          likedPosts.withFamily(TimelineSchema.MENTIONS),
          likedPosts.withFamily(FollowSchema.FOLLOWERS));
    }
  }

  /** Converts a chunk of a sorted set to entries of the scan. */
  private interface ChunkResolver {
    CompletableFuture<List<ScanEntry>> resolve(List<ScoredMember> chunk);
  }

  private final SharedReaders readers;
  private final String user;
  private final HiddenUsers hiddenUsers;

  /** Finds, for all concurrent reads at once, the users whom no block or mute hides. */
  private final RequestCoalescer<List<String>, Set<String>> exclusionFilter;

  NotificationSources(SharedReaders readers, String user, VisibilityFilter visibility) {
    this.readers = readers;
    this.user = user;
    hiddenUsers = visibility.getHiddenUsers();
    exclusionFilter =
        new RequestCoalescer<>(
            batch ->
                visibility
                    .filterExcluded(
                        batch.stream().flatMap(List::stream).toList(), Function.identity())
                    .thenApply(HashSet::new));
  }

  /** Reads the start of every index, for a scan of about {@code itemCount} items. */
  CompletableFuture<List<ScanEntry>> fetchInitialEntries(int shardCount, int itemCount) {
    int countPerShard = Math.min(itemCount, itemCount / shardCount + EXTRA_POSTS_PER_SHARD);
    List<CompletableFuture<List<ScanEntry>>> parts = new ArrayList<>();
    parts.add(
        fetchChunk(
            readers.followers().open(user),
            null,
            itemCount,
            TieRank.FOLLOW,
            this::resolveFollowers));
    parts.add(
        fetchMembers(
            readers.mentions().open(user), itemCount, TieRank.MENTION, this::fetchMention));
    for (int shard = 0; shard < shardCount; shard++) {
      parts.add(
          fetchMembers(
              readers.likedPosts().open(shard, user),
              countPerShard,
              TieRank.LIKE,
              this::fetchLike));
      parts.add(
          fetchMembers(
              readers.referencedPosts().open(shard, user),
              countPerShard,
              TieRank.REFERENCED_POST,
              this::fetchReferences));
    }
    return Futures.invokeAll(parts.size(), parts::get)
        .thenApply(entries -> entries.stream().flatMap(List::stream).toList());
  }

  /**
   * Fetches the first {@code count} members of {@code source}, and defers {@code memberReader} for
   * each.
   */
  private static CompletableFuture<List<ScanEntry>> fetchMembers(
      SortedSource source,
      int count,
      TieRank rank,
      Function<ScoredMember, CompletableFuture<List<ScanEntry>>> memberReader) {
    return fetchChunk(
        source,
        null,
        count,
        rank,
        chunk ->
            completedFuture(
                chunk.stream()
                    .<ScanEntry>map(
                        member ->
                            new PendingRead(
                                rank.toPosition(member), () -> memberReader.apply(member)))
                    .toList()));
  }

  /**
   * Returns the entries of one chunk of {@code source} and, if it is full, the read of the next.
   */
  private static CompletableFuture<List<ScanEntry>> fetchChunk(
      SortedSource source,
      @Nullable ScoredMember position,
      int count,
      TieRank rank,
      ChunkResolver resolver) {
    return source
        .fetchAfter(position, count)
        .thenCompose(
            chunk ->
                resolver
                    .resolve(chunk)
                    .thenApply(
                        entries -> {
                          if (chunk.size() < count) {
                            return entries;
                          }
                          ScoredMember last = ScoredMember.getLast(chunk);
                          List<ScanEntry> extended = new ArrayList<>(entries);
                          extended.add(
                              new PendingRead(
                                  rank.toPosition(last),
                                  () ->
                                      fetchChunk(
                                          source,
                                          last,
                                          computeNextChunkSize(count),
                                          rank,
                                          resolver)));
                          return extended;
                        }));
  }

  private static int computeNextChunkSize(int count) {
    return Math.min(SortedSource.MAX_CHUNK_SIZE, CHUNK_GROWTH_FACTOR * count);
  }

  private CompletableFuture<List<ScanEntry>> resolveFollowers(List<ScoredMember> followers) {
    return filterActors(followers)
        .thenApply(
            visible ->
                visible.stream()
                    .<ScanEntry>map(
                        follower ->
                            new ResolvedItem(
                                TieRank.FOLLOW.toPosition(follower),
                                new Notification(
                                    NotificationType.FOLLOW,
                                    follower.score(),
                                    null,
                                    List.of(follower.member()),
                                    1)))
                    .toList());
  }

  /** Fetches the like item of {@code post}. Its count is only a lower bound. */
  private CompletableFuture<List<ScanEntry>> fetchLike(ScoredMember post) {
    return readers
        .likers()
        .open(post.member())
        .filter(this::filterActors)
        .fetchAfter(null, LIKERS_PER_ITEM)
        .thenApply(
            likers -> {
              if (likers.isEmpty()) {
                return List.of();
              }
              long timeMillis = likers.get(0).score();
              return List.of(
                  new ResolvedItem(
                      TieRank.LIKE.toPosition(new ScoredMember(timeMillis, post.member())),
                      new Notification(
                          NotificationType.LIKE,
                          timeMillis,
                          post.member(),
                          ScoredMember.toMembers(likers),
                          likers.size())));
            });
  }

  private CompletableFuture<List<ScanEntry>> fetchReferences(ScoredMember target) {
    return fetchMembers(
        readers.references().open(target.member()),
        FIRST_CHUNK_SIZE,
        TieRank.REFERENCE,
        post ->
            fetchState(post.member())
                .thenCompose(
                    state ->
                        resolvePost(
                            post,
                            state,
                            TieRank.REFERENCE,
                            state.relations().replyTo() == null
                                ? NotificationType.REPOST
                                : NotificationType.REPLY,
                            null)));
  }

  /** Fetches the mention item of {@code post}, unless it is a reply to or a repost of the user. */
  private CompletableFuture<List<ScanEntry>> fetchMention(ScoredMember post) {
    return fetchState(post.member())
        .thenCompose(
            state ->
                fetchState(state.relations().findTarget())
                    .thenCompose(
                        target ->
                            user.equals(target.user())
                                ? completedFuture(List.of())
                                : resolvePost(
                                    post,
                                    state,
                                    TieRank.MENTION,
                                    NotificationType.MENTION,
                                    state.relations().repostOf() == null ? null : target.user())));
  }

  /**
   * Returns the item of {@code post}, or nothing if it is deleted or hidden.
   *
   * @param originalAuthor the author of the post that it shares, whose mute also hides it
   */
  private CompletableFuture<List<ScanEntry>> resolvePost(
      ScoredMember post,
      PostState state,
      TieRank rank,
      NotificationType type,
      @Nullable String originalAuthor) {
    String author = state.user();
    if (author == null || !isActor(author)) {
      return completedFuture(List.of());
    }
    List<String> authors =
        originalAuthor == null ? List.of(author) : List.of(author, originalAuthor);
    return exclusionFilter
        .submit(authors)
        .thenApply(
            visible ->
                visible.containsAll(authors)
                    ? List.of(
                        new ResolvedItem(
                            rank.toPosition(post),
                            new Notification(
                                type, post.score(), post.member(), List.of(author), 1)))
                    : List.of());
  }

  private CompletableFuture<PostState> fetchState(@Nullable String post) {
    return post == null
        ? completedFuture(PostState.UNSEEN)
        : readers
            .states()
            .fetchValues(List.of(post))
            .thenApply(stored -> PostSchema.decodeState(stored.get(post)));
  }

  /** Returns the {@code users} whose actions notify the user. */
  private CompletableFuture<List<ScoredMember>> filterActors(List<ScoredMember> users) {
    return exclusionFilter
        .submit(ScoredMember.toMembers(users))
        .thenApply(
            visible ->
                users.stream()
                    .filter(entry -> isActor(entry.member()) && visible.contains(entry.member()))
                    .toList());
  }

  /** Returns false for the user themself, and for a banned or erased user. */
  private boolean isActor(String name) {
    return !name.equals(user) && !hiddenUsers.isHidden(name);
  }
}
