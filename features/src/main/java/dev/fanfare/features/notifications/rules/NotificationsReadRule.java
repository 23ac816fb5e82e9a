package dev.fanfare.features.notifications.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.NotificationsRead;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.notifications.NotificationSchema;
import dev.fanfare.store.Outcome;

/** Moves a user's read marker. The latest event time wins. */
final class NotificationsReadRule implements Rule<NotificationsRead> {
  @Override
  public void prefetch(TimestampedEvent<NotificationsRead> event, RuleContext context) {
    context.prefetch(NotificationSchema.READ_TIMES, SHARD, event.action().user());
  }

  @Override
  public Outcome apply(TimestampedEvent<NotificationsRead> event, RuleContext context) {
    String user = event.action().user();
    if (event.supersedes(
        context.getOrDefault(NotificationSchema.READ_TIMES, SHARD, user, Long.MIN_VALUE))) {
      context.put(NotificationSchema.READ_TIMES, SHARD, user, event.timeMillis());
    }
    return Outcome.APPLIED;
  }
}
