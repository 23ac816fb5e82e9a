package dev.fanfare.features.visibility.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.UserErase;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.visibility.UserStatus;
import dev.fanfare.features.visibility.VisibilitySchema;
import dev.fanfare.store.Outcome;

/** Hides a user permanently, and records that their events await a compaction. */
public final class UserEraseRule implements Rule<UserErase> {
  @Override
  public void prefetch(TimestampedEvent<UserErase> event, RuleContext context) {
    context.prefetch(VisibilitySchema.PENDING_ERASURES, SHARD, event.action().user());
    UserStatusWriter.prefetchStatus(event.action().user(), context);
  }

  @Override
  public Outcome apply(TimestampedEvent<UserErase> event, RuleContext context) {
    UserStatusWriter.updateStatus(event.action().user(), UserStatus.ERASED, context);
    markPending(event.action().user(), event.arrivalMillis(), context);
    return Outcome.APPLIED;
  }

  /**
   * Records that the erasure of {@code member} is pending. The earliest {@code appendMillis} is
   * kept.
   */
  public static void markPending(String member, long appendMillis, RuleContext context) {
    if (appendMillis
        < context.getOrDefault(VisibilitySchema.PENDING_ERASURES, SHARD, member, Long.MAX_VALUE)) {
      context.put(VisibilitySchema.PENDING_ERASURES, SHARD, member, appendMillis);
    }
  }
}
