package dev.fanfare.features.posts.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.posts.PostRelations;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;

/**
 * Applied in the shard of {@code target}: counts {@code post}, a reply to it or a repost of it,
 * when it is created ({@code added}) or deleted. Like likes, the counts do not wait for the target
 * to arrive.
 */
public record ReferenceEffect(
    String target, String post, String author, long timeMillis, boolean isRepost, boolean added)
    implements Effect {
  @Override
  public void prefetch(RuleContext context) {
    context.prefetch(PostSchema.STATES, SHARD, target);
  }

  @Override
  public void apply(RuleContext context) {
    PostState state = context.getOrDefault(PostSchema.STATES, SHARD, target, PostState.UNSEEN);
    if (!state.deleted()) {
      long delta = added ? 1 : -1;
      PostRelations relations =
          isRepost
              ? state.relations().withRepostDelta(delta)
              : state.relations().withReplyDelta(delta, context.getSettings().computeShard(post));
      context.put(
          PostSchema.STATES,
          SHARD,
          target,
          state.withRelations(relations.withReferenceTime(timeMillis)));
      context.put(PostSchema.REFERENCES, target, post, added ? timeMillis : null);
    }
  }
}
