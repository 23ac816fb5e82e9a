package dev.fanfare.features.visibility.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.visibility.UserStatus;
import dev.fanfare.features.visibility.VisibilitySchema;

/** Changes a user's status, and publishes the shard's new version to readers. */
final class UserStatusWriter {
  private UserStatusWriter() {}

  static void prefetchStatus(String user, RuleContext context) {
    context.prefetch(VisibilitySchema.STATUSES, SHARD, user);
    context.prefetch(VisibilitySchema.STATUS_VERSION, SHARD, SHARD);
  }

  /** Sets the status of {@code user}, unless they are erased. */
  static void updateStatus(String user, UserStatus status, RuleContext context) {
    UserStatus previous =
        UserStatus.fromScore(
            context.getOrDefault(
                VisibilitySchema.STATUSES, SHARD, user, UserStatus.VISIBLE.toScore(0)));
    if (previous == status || previous == UserStatus.ERASED) {
      return;
    }
    long version = context.getOrDefault(VisibilitySchema.STATUS_VERSION, SHARD, SHARD, 0L) + 1;
    context.put(VisibilitySchema.STATUS_VERSION, SHARD, SHARD, version);
    context.put(VisibilitySchema.STATUSES, SHARD, user, status.toScore(version));
    context.send(
        VisibilitySchema.VERSION_SHARD,
        new StatusVersionEffect(context.getSettings().computeShard(user), version));
  }
}
