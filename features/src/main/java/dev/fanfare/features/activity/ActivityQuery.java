package dev.fanfare.features.activity;

import dev.fanfare.features.likes.LikeSchema;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.features.timelines.TimelineSchema;
import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.features.voting.VoteSchema;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.ShardedHashReader;
import dev.fanfare.store.read.ShardedPackedReader;
import dev.fanfare.store.read.SortedSource;
import dev.fanfare.store.schema.KeyFamily;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Queries a user's votes, likes and karma. Lists are ordered newest first. */
public final class ActivityQuery {
  public record PostVote(String post, long value, long timeMillis) {}

  private final GenerationReader reader;
  private final HiddenUsers hiddenUsers;
  private final ShardedHashReader states;
  private final ShardedPackedReader<VoteSchema.Ballot> ballots;
  private final ShardedPackedReader<Long> likes;

  public ActivityQuery(GenerationReader reader, HiddenUsers hiddenUsers) {
    this.reader = reader;
    this.hiddenUsers = hiddenUsers;
    states = new ShardedHashReader(reader, PostSchema.STATES);
    ballots = new ShardedPackedReader<>(reader, VoteSchema.BALLOTS);
    likes = new ShardedPackedReader<>(reader, LikeSchema.LIKES_BY_USER);
  }

  /** Lists the non-zero votes of {@code user} on visible posts whose voters are retained. */
  public CompletableFuture<Page<PostVote>> listVotes(String user, PageRequest pageRequest) {
    return ballots.querySorted(
        user,
        ballot -> ballot.value() == 0 ? null : ballot.timeMillis(),
        source ->
            pageRequest
                .fetchPage(filterPosts(source, PostState::retainsBallots))
                .thenApply(
                    page ->
                        page.map(
                            entry ->
                                new PostVote(
                                    entry.member(),
                                    source.getValue(entry).value(),
                                    entry.score()))));
  }

  /**
   * Lists the ids that {@code user} likes, scored by like time, including ids that have no post
   * yet.
   */
  public CompletableFuture<Page<ScoredMember>> listLikes(String user, PageRequest pageRequest) {
    return likes.querySorted(
        user,
        likeMillis -> likeMillis == LikeSchema.NOT_LIKED ? null : likeMillis,
        source -> pageRequest.fetchPage(filterPosts(source, state -> !state.deleted())));
  }

  /**
   * Returns the {@code posts} whose state satisfies {@code predicate} and whose author is not
   * hidden.
   */
  private SortedSource filterPosts(SortedSource posts, Predicate<PostState> predicate) {
    return posts.filterWithOverfetch(
        entries ->
            states
                .fetchValues(ScoredMember.toMembers(entries))
                .thenApply(
                    stored ->
                        entries.stream()
                            .filter(
                                entry -> {
                                  PostState state =
                                      PostSchema.decodeState(stored.get(entry.member()));
                                  return predicate.test(state)
                                      && (state.user() == null
                                          || !hiddenUsers.isHidden(state.user()));
                                })
                            .toList()));
  }

  /** Fetches the sum of the votes of {@code user}'s live posts. */
  public CompletableFuture<Long> fetchKarma(String user) {
    return Futures.invokeAll(
            reader.getShardCount(),
            shard -> reader.openHash(shard, PostSchema.VOTE_SUMS, KeyFamily.SHARD).fetch(user))
        .thenApply(sums -> sums.stream().mapToLong(sum -> sum.orElse(0L)).sum())
        .thenCombine(reader.openSortedSet(TimelineSchema.AUTHORED, user).countMembers(), Long::sum)
        .thenCombine(
            reader.openSortedSet(TimelineSchema.AUTHORED_REPLIES, user).countMembers(), Long::sum);
  }
}
