package dev.fanfare.features.likes.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Action;
import dev.fanfare.features.api.LastWriteWinsSet;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.likes.LikeSchema;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.store.Outcome;
import java.util.function.Function;

/**
 * Applies a like or an unlike. The latest event time wins. Unlike votes, likes have no deadline and
 * do not wait for the post to arrive.
 */
public final class LikeRule<A extends Action> implements Rule<A> {
  private static final LastWriteWinsSet LIKERS =
      new LastWriteWinsSet(LikeSchema.LIKERS, LikeSchema.UNLIKED);

  private final Function<A, String> userExtractor;
  private final boolean liked;

  public LikeRule(Function<A, String> userExtractor, boolean liked) {
    this.userExtractor = userExtractor;
    this.liked = liked;
  }

  @Override
  public void prefetch(TimestampedEvent<A> event, RuleContext context) {
    String post = event.action().key();
    context.prefetch(PostSchema.STATES, SHARD, post);
    LIKERS.prefetch(context, post, userExtractor.apply(event.action()));
  }

  @Override
  public Outcome apply(TimestampedEvent<A> event, RuleContext context) {
    String post = event.action().key();
    PostState state = context.getOrDefault(PostSchema.STATES, SHARD, post, PostState.UNSEEN);
    if (state.deleted()) {
      return Outcome.APPLIED;
    }
    String user = userExtractor.apply(event.action());
    LastWriteWinsSet.MembershipChange change =
        LIKERS.setMembership(context, post, user, liked, event);
    // An unlike always writes, so that the stored entry does not depend on the arrival order.
    if (!liked || change != LastWriteWinsSet.MembershipChange.NONE) {
      long likeMillis =
          liked
              ? event.timeMillis()
              : context.getOrDefault(LikeSchema.LIKERS, post, user, LikeSchema.NOT_LIKED);
      context.putEntry(LikeSchema.LIKES_BY_USER, user, post, likeMillis);
    }
    long likeEventMillis = liked ? event.timeMillis() : 0;
    if (change.getSizeDelta() != 0 || likeEventMillis > state.newestLikeMillis()) {
      context.put(
          PostSchema.STATES,
          SHARD,
          post,
          state.withLikeChange(change.getSizeDelta(), likeEventMillis));
    }
    return Outcome.APPLIED;
  }

  /** Deletes the likes of {@code post}, whose state before its deletion was {@code state}. */
  public static void deleteLikes(String post, PostState state, RuleContext context) {
    LIKERS.delete(context, post);
    if (state.likes() > 0) {
      context.expireEntries(LikeSchema.LIKES_BY_USER, state.likes());
    }
  }
}
