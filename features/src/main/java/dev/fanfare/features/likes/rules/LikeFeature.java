package dev.fanfare.features.likes.rules;

import dev.fanfare.events.Like;
import dev.fanfare.events.Unlike;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.likes.LikeSchema;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.store.schema.MemberRetention;

/** Registers likes. */
public final class LikeFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    registry
        .addTables(LikeSchema.LIKERS, LikeSchema.UNLIKED)
        .addPackedTable(
            LikeSchema.LIKES_BY_USER,
            new MemberRetention<>(PostSchema.STATES, state -> !state.deleted()))
        .addRule(Like.class, new LikeRule<>(Like::user, true))
        .addRule(Unlike.class, new LikeRule<>(Unlike::user, false));
  }
}
