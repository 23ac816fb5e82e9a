package dev.fanfare.features.graph.rules;

import dev.fanfare.events.Action;
import dev.fanfare.features.api.LastWriteWinsSet;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.timelines.rules.SubscriptionManager;
import dev.fanfare.store.Outcome;
import java.util.function.Function;

/** Applies a follow or an unfollow in the follower's shard. The latest event time wins. */
public final class FollowRule<A extends Action> implements Rule<A> {
  private static final LastWriteWinsSet FOLLOWING =
      new LastWriteWinsSet(FollowSchema.FOLLOWING, FollowSchema.UNFOLLOWED);

  private final Function<A, String> targetExtractor;
  private final boolean following;

  public FollowRule(Function<A, String> targetExtractor, boolean following) {
    this.targetExtractor = targetExtractor;
    this.following = following;
  }

  @Override
  public void prefetch(TimestampedEvent<A> event, RuleContext context) {
    String author = targetExtractor.apply(event.action());
    FOLLOWING.prefetch(context, event.action().key(), author);
    if (!following) {
      SubscriptionManager.prefetchAtFollower(event.action().key(), author, context);
    }
  }

  @Override
  public Outcome apply(TimestampedEvent<A> event, RuleContext context) {
    String user = event.action().key();
    String author = targetExtractor.apply(event.action());
    LastWriteWinsSet.MembershipChange change =
        FOLLOWING.setMembership(context, user, author, following, event);
    if (change == LastWriteWinsSet.MembershipChange.ADDED) {
      SubscriptionManager.startPulling(user, author, context);
    } else if (change == LastWriteWinsSet.MembershipChange.REMOVED) {
      SubscriptionManager.stopDelivery(user, author, context);
    }
    if (change != LastWriteWinsSet.MembershipChange.NONE) {
      context.send(author, new FollowerUpdateEffect(user, author, event.timeMillis(), following));
    }
    return Outcome.APPLIED;
  }
}
