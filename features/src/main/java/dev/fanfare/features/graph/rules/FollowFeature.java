package dev.fanfare.features.graph.rules;

import dev.fanfare.events.Follow;
import dev.fanfare.events.Unfollow;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.graph.FollowSchema;

/** Registers follows. */
public final class FollowFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    registry
        .addTables(FollowSchema.FOLLOWING, FollowSchema.UNFOLLOWED, FollowSchema.FOLLOWERS)
        .addRule(Follow.class, new FollowRule<>(Follow::target, true))
        .addRule(Unfollow.class, new FollowRule<>(Unfollow::target, false))
        .addEffect("followed", FollowerUpdateEffect.class, 1);
  }
}
