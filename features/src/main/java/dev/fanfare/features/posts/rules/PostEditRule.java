package dev.fanfare.features.posts.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Field;
import dev.fanfare.events.PostEdit;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.posts.PostBody;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.store.Outcome;
import java.util.Objects;

/** Replaces the fields that an edit contains. Each field is last-write-wins by event time. */
public final class PostEditRule implements Rule<PostEdit> {
  @Override
  public void prefetch(TimestampedEvent<PostEdit> event, RuleContext context) {
    PostBodyWriter.prefetchPost(event.action().post(), context);
  }

  @Override
  public Outcome apply(TimestampedEvent<PostEdit> event, RuleContext context) {
    PostEdit edit = event.action();
    PostState state = context.getOrDefault(PostSchema.STATES, SHARD, edit.post(), PostState.UNSEEN);
    if (!state.live()) {
      return state.deleted() ? Outcome.APPLIED : Outcome.WAITING;
    }
    PostBody body = PostBodyWriter.getBody(edit.post(), context);
    PostBody after;
    PostState newState = state.withNextBodyVersion();
    if (edit.groups() == null) {
      after = body.withEdit(event, context.getSettings());
    } else {
      after = body.withOriginalGroup(state).withEdit(event, context.getSettings());
      newState = newState.withGroups(Objects.requireNonNull(after.fields().getNames(Field.GROUPS)));
    }
    context.put(PostSchema.STATES, SHARD, edit.post(), newState.withHashtagsOf(after));
    PostBodyWriter.replaceBody(event, state, body, after, context);
    return Outcome.APPLIED;
  }
}
