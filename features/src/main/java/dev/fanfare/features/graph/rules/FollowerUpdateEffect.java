package dev.fanfare.features.graph.rules;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.timelines.rules.SubscriptionManager;

/**
 * Applied in {@code target}'s shard: adds {@code user} to the followers if {@code following} is
 * true, or removes them, and updates the subscription.
 */
public record FollowerUpdateEffect(String user, String target, long timeMillis, boolean following)
    implements Effect {
  @Override
  public void prefetch(RuleContext context) {
    SubscriptionManager.prefetchAtAuthor(user, target, context);
  }

  @Override
  public void apply(RuleContext context) {
    context.put(FollowSchema.FOLLOWERS, target, user, following ? timeMillis : null);
    SubscriptionManager.updateSubscription(user, target, following, context);
  }
}
