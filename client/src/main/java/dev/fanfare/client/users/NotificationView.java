package dev.fanfare.client.users;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A notification. The likes of one post are one notification.
 *
 * @param post the liked post, or the reply, repost or mentioning post; null for a follow
 * @param users the newest 3 likers, the author or the follower
 * @param count the post's likes for a like, otherwise 1
 */
public record NotificationView(
    NotificationKind type,
    Instant time,
    @Nullable String post,
    List<String> users,
    long count,
    boolean unread) {
  /** The action that caused a notification. */
  public enum NotificationKind {
    LIKE,
    REPLY,
    REPOST,
    MENTION,
    FOLLOW,
    /** A type of a later server version. */
    @JsonEnumDefaultValue
    UNKNOWN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
