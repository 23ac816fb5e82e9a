package dev.fanfare.features.posts.rules;

import dev.fanfare.events.Post;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.PostEdit;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.TimeIndexes;

/** Registers posts, edits and deletes. */
public final class PostFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    registry
        .addTables(PostSchema.STATES, PostSchema.BODIES, PostSchema.REFERENCES)
        .addTables(TimeIndexes.TAG_POSTS, TimeIndexes.UNTIERED_TAG_POSTS)
        .addRule(Post.class, new PostRule())
        .addRule(PostEdit.class, new PostEditRule())
        .addRule(PostDelete.class, new PostDeleteRule())
        .addEffect("referenced", ReferenceEffect.class, 1);
  }
}
