package dev.fanfare.features.notifications;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One item of a user's notifications.
 *
 * @param post null for a follow
 * @param users the actors, newest first
 */
public record Notification(
    NotificationType type, long timeMillis, @Nullable String post, List<String> users, long count) {
  /** What a notification reports. */
  public enum NotificationType {
    LIKE,
    REPLY,
    REPOST,
    MENTION,
    FOLLOW;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  Notification withCount(long newCount) {
    return new Notification(type, timeMillis, post, users, newCount);
  }
}
