package dev.fanfare.features.visibility.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Action;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.visibility.UserStatus;
import dev.fanfare.features.visibility.VisibilitySchema;
import dev.fanfare.store.Outcome;

/** Applies a ban or an unban, which sets {@code status}. The latest event time wins. */
record UserBanRule<A extends Action>(UserStatus status) implements Rule<A> {
  @Override
  public void prefetch(TimestampedEvent<A> event, RuleContext context) {
    context.prefetch(VisibilitySchema.BAN_TIMES, SHARD, event.action().key());
    UserStatusWriter.prefetchStatus(event.action().key(), context);
  }

  @Override
  public Outcome apply(TimestampedEvent<A> event, RuleContext context) {
    String user = event.action().key();
    if (event.supersedes(
        context.getOrDefault(VisibilitySchema.BAN_TIMES, SHARD, user, Long.MIN_VALUE))) {
      context.put(VisibilitySchema.BAN_TIMES, SHARD, user, event.timeMillis());
      UserStatusWriter.updateStatus(user, status, context);
    }
    return Outcome.APPLIED;
  }
}
