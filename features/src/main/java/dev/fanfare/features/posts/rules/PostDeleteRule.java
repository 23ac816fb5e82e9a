package dev.fanfare.features.posts.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.PostDelete;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.likes.rules.LikeRule;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.features.voting.rules.VoterRetention;
import dev.fanfare.store.Outcome;

/** Deletes a post permanently, leaving only a tombstone. */
public final class PostDeleteRule implements Rule<PostDelete> {
  @Override
  public void prefetch(TimestampedEvent<PostDelete> event, RuleContext context) {
    PostBodyWriter.prefetchPost(event.action().post(), context);
  }

  @Override
  public Outcome apply(TimestampedEvent<PostDelete> event, RuleContext context) {
    String post = event.action().post();
    PostState state = context.getOrDefault(PostSchema.STATES, SHARD, post, PostState.UNSEEN);
    if (!state.live()) {
      return state.deleted() ? Outcome.DUPLICATE : Outcome.WAITING;
    }
    PostBodyWriter.replaceBody(event, state, PostBodyWriter.getBody(post, context), null, context);
    context.put(PostSchema.STATES, SHARD, post, PostState.DELETED);
    VoterRetention.deleteVoters(post, state, context);
    deleteReactions(post, state, context);
    return Outcome.APPLIED;
  }

  /** Marks a post as deleted in the position of the event that created it. */
  @Override
  public void applyTombstone(TimestampedEvent<PostDelete> placeholder, RuleContext context) {
    String post = placeholder.action().post();
    deleteReactions(
        post, context.getOrDefault(PostSchema.STATES, SHARD, post, PostState.UNSEEN), context);
    context.put(PostSchema.STATES, SHARD, post, PostState.DELETED);
    context.replayPending(post);
  }

  /** Deletes the likes of {@code post}, and its index of replies and reposts. */
  private static void deleteReactions(String post, PostState state, RuleContext context) {
    LikeRule.deleteLikes(post, state, context);
    if (state.relations().hasReferences()) {
      context.delete(PostSchema.REFERENCES, post);
    }
  }
}
