package dev.fanfare.features.likes;

import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.PackedTable;
import dev.fanfare.store.schema.Table;

/** The Redis key families of likes. */
public final class LikeSchema {
  /** Per post: the users who like it, scored by like time. */
  public static final Table<Long> LIKERS = Table.sortedSet("likers");

  /**
   * Per post: maps each user who unliked it to the unlike time. This tombstone prevents an older
   * like that arrives late from taking effect.
   */
  public static final Table<Long> UNLIKED = Table.hash("unliked", Codec.LONG);

  /** The value in {@link #LIKES_BY_USER} after an unlike. */
  public static final long NOT_LIKED = Long.MIN_VALUE;

  /** Per user and post, in the post's shard: the like time, or {@link #NOT_LIKED}. */
  public static final PackedTable<Long> LIKES_BY_USER =
      new PackedTable<>("user-likes", Codec.COMPACT_LONG, false);

  private LikeSchema() {}
}
