package dev.fanfare.features.posts.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Action;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.boards.rules.HashtagCountEffect;
import dev.fanfare.features.boards.rules.LatePosts;
import dev.fanfare.features.links.LinkSchema;
import dev.fanfare.features.links.rules.LinkRefCountEffect;
import dev.fanfare.features.posts.EntityLists;
import dev.fanfare.features.posts.PostBody;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.features.posts.TimeIndexes;
import dev.fanfare.features.timelines.rules.AuthorIndexEffect;
import dev.fanfare.features.timelines.rules.AuthorReplyIndexEffect;
import dev.fanfare.features.timelines.rules.MentionIndexEffect;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes a post's body, and sends the effects that update the indexes in other shards. */
final class PostBodyWriter {
  private PostBodyWriter() {}

  static void prefetchPost(String post, RuleContext context) {
    context.prefetch(PostSchema.STATES, SHARD, post);
    context.prefetch(PostSchema.BODIES, SHARD, post);
    context.prefetchPending(post);
  }

  /** Returns the body of {@code post}, which must be live. */
  static PostBody getBody(String post, RuleContext context) {
    return Objects.requireNonNull(
        context.get(PostSchema.BODIES, SHARD, post), () -> "no stored body for live post " + post);
  }

  /**
   * Replaces the stored body, and sends an effect for each changed entity.
   *
   * @param state the post's state while it is live
   * @param oldBody null for a new post
   * @param newBody null for a delete
   */
  static void replaceBody(
      TimestampedEvent<? extends Action> event,
      PostState state,
      @Nullable PostBody oldBody,
      @Nullable PostBody newBody,
      RuleContext context) {
    String id = event.action().key();
    long timeMillis = state.timeMillis();
    context.put(PostSchema.BODIES, SHARD, id, newBody);
    if (oldBody == null || newBody == null) {
      sendLifecycleEffects(id, state, newBody != null, context);
    }
    PostBody before = Objects.requireNonNullElse(oldBody, PostBody.EMPTY);
    PostBody after = Objects.requireNonNullElse(newBody, PostBody.EMPTY);
    forEachDifference(
        before.listMentions(),
        after.listMentions(),
        (user, added) -> context.send(user, new MentionIndexEffect(user, id, timeMillis, added)));
    forEachDifference(
        before.listHashtags(),
        after.listHashtags(),
        (tag, added) -> {
          Long arrivalHour =
              LatePosts.findArrivalHour(event, timeMillis, state.lastVoteAppendMillis(), context);
          context.send(tag, new HashtagCountEffect(tag, timeMillis, added, arrivalHour));
          if (state.isRanked()) {
            context.put(TimeIndexes.TAG_POSTS, tag, id, added ? timeMillis : null);
          }
        });
    if (state.isRanked()) {
      forEachDifference(
          listUntieredHashtags(before),
          listUntieredHashtags(after),
          (tag, added) ->
              context.put(TimeIndexes.UNTIERED_TAG_POSTS, tag, id, added ? timeMillis : null));
    }
    forEachDifference(
        before.listUrls(),
        after.listUrls(),
        (url, added) ->
            context.send(
                LinkSchema.computeCode(url),
                new LinkRefCountEffect(url, Objects.requireNonNull(state.user()), added)));
  }

  /** Sends the effects of the creation ({@code added}) or the deletion of post {@code id}. */
  private static void sendLifecycleEffects(
      String id, PostState state, boolean added, RuleContext context) {
    String author = Objects.requireNonNull(state.user());
    boolean isReply = state.relations().replyTo() != null;
    context.send(
        author,
        isReply
            ? new AuthorReplyIndexEffect(author, id, state.timeMillis(), added)
            : new AuthorIndexEffect(author, id, state.timeMillis(), added));
    String target = state.relations().findTarget();
    if (target != null) {
      context.send(
          target, new ReferenceEffect(target, id, author, state.timeMillis(), !isReply, added));
    }
  }

  /**
   * Calls {@code changeHandler} with false for each entity that is only in {@code before}, then
   * with true for each that is only in {@code after}.
   */
  private static void forEachDifference(
      EntityLists before, EntityLists after, BiConsumer<String, Boolean> changeHandler) {
    before.subtract(after).forEach(entity -> changeHandler.accept(entity, false));
    after.subtract(before).forEach(entity -> changeHandler.accept(entity, true));
  }

  private static EntityLists listUntieredHashtags(PostBody body) {
    EntityLists hashtags = body.listHashtags();
    return TimeIndexes.fitsInState(hashtags) ? EntityLists.NONE : hashtags;
  }
}
