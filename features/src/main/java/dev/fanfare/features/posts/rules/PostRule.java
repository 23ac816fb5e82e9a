package dev.fanfare.features.posts.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Code;
import dev.fanfare.events.Field;
import dev.fanfare.events.Post;
import dev.fanfare.events.Refusal;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.boards.rules.LatePosts;
import dev.fanfare.features.posts.PostBody;
import dev.fanfare.features.posts.PostFields;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.features.voting.rules.VoterRetention;
import dev.fanfare.store.Outcome;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Creates a post. The first post with an id wins. A later one is a duplicate if every field that it
 * contains matches the original, and is rejected otherwise.
 */
public final class PostRule implements Rule<Post> {
  @Override
  public void prefetch(TimestampedEvent<Post> event, RuleContext context) {
    PostBodyWriter.prefetchPost(event.action().post(), context);
  }

  /**
   * Skips deduplication if the event id equals the post id, so that a conflicting post is rejected
   * instead of being silently dropped as a duplicate.
   */
  @Override
  public @Nullable String getDedupId(TimestampedEvent<Post> event) {
    return event.action().post().equals(event.id()) ? null : event.id();
  }

  @Override
  public Outcome apply(TimestampedEvent<Post> event, RuleContext context) {
    Post post = event.action();
    PostState before =
        context.getOrDefault(PostSchema.STATES, SHARD, post.post(), PostState.UNSEEN);
    if (before.live()) {
      checkMatchesOriginal(event, before, PostBodyWriter.getBody(post.post(), context).fields());
    }
    if (before.live() || before.deleted()) {
      return Outcome.DUPLICATE;
    }

    PostBody body = PostBody.of(post, context.getSettings());

    PostState state =
        PostState.of(post, event.timeMillis(), event.getRetentionStartMillis())
            .withHashtagsOf(body)
            .withEarlyCounts(before);
    context.put(PostSchema.STATES, SHARD, post.post(), state);
    VoterRetention.openVoting(post.post(), state, context);
    LatePosts.recordArrival(event, context);
    PostBodyWriter.replaceBody(event, state, null, body, context);
    context.replayPending(post.post());
    return Outcome.APPLIED;
  }

  private static void checkMatchesOriginal(
      TimestampedEvent<Post> event, PostState state, PostFields fields) {
    BiConsumer<Field, @Nullable Object> checkField =
        (field, provided) -> {
          if (provided != null && !matchesOriginal(field, provided, state, fields)) {
            throw new Refusal(
                Code.POST_EXISTS,
                "\"post\" %s already exists with a different \"%s\"; send post.edit to change a post"
                    .formatted(Refusal.quote(event.action().post()), field));
          }
        };
    event.action().fields(checkField);
    checkField.accept(Field.TIME, event.hasExplicitTime() ? event.timeMillis() : null);
  }

  private static boolean matchesOriginal(
      Field field, Object provided, PostState state, PostFields fields) {
    return switch (field) {
      case POST -> true;
      case USER -> provided.equals(state.user());
      case TIME -> provided.equals(state.timeMillis());
      case GROUP -> provided.equals(fields.getOriginalGroup(state));
      case REPLY_TO -> provided.equals(state.relations().replyTo());
      case REPOST_OF -> provided.equals(state.relations().repostOf());
      default -> fields.matchesOriginal(field, provided);
    };
  }

  @Override
  public void applyExpiry(TimestampedEvent<Post> event, RuleContext context) {
    VoterRetention.expireVoters(event.action().post(), context);
  }
}
