package dev.fanfare.features.graph;

import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.Table;

/** The Redis key families of the follow graph. A followee is a user whom another user follows. */
public final class FollowSchema {
  /** Per user: their followees, scored by follow time. */
  public static final Table<Long> FOLLOWING = Table.sortedSet("following");

  /**
   * Per user: maps each unfollowed user to the unfollow time. This tombstone prevents an older
   * follow that arrives late from taking effect.
   */
  public static final Table<Long> UNFOLLOWED = Table.hash("unfollowed", Codec.LONG);

  /** Per user: their followers, scored by follow time. */
  public static final Table<Long> FOLLOWERS = Table.sortedSet("followers");

  private FollowSchema() {}
}
