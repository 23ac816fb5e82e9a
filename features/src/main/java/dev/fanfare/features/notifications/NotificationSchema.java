package dev.fanfare.features.notifications;

import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.Table;

/** The Redis key families of notifications. Their indexes of posts are in {@link PostSchema}. */
public final class NotificationSchema {
  /** Per shard: the latest time of each user's {@code notifications.read} events. */
  public static final Table<Long> READ_TIMES = Table.hash("read-times", Codec.LONG);

  private NotificationSchema() {}
}
