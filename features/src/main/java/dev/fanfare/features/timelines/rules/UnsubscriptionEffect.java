package dev.fanfare.features.timelines.rules;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;

/**
 * Applied in the follower's shard: ends the push of {@code author}'s posts to {@code user}. The
 * unfollow itself has done so too, but a {@link SubscriptionEffect} may have been in transit.
 */
public record UnsubscriptionEffect(String user, String author) implements Effect {
  @Override
  public void prefetch(RuleContext context) {
    SubscriptionManager.prefetchAtFollower(user, author, context);
  }

  @Override
  public void apply(RuleContext context) {
    SubscriptionManager.setSubscribed(user, author, false, context);
  }
}
