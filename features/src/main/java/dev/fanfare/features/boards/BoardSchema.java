package dev.fanfare.features.boards;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.fanfare.store.schema.AppendOnlyString;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.CounterTable;
import dev.fanfare.store.schema.Table;

/** The Redis key families of boards. */
public final class BoardSchema {
  /** The board that counts live posts per hashtag. Its days never expire. */
  public static final String HASHTAGS = "hashtags";

  /** The board that counts redirects per short-link code. */
  public static final String LINKS = "links";

  /**
   * The state of one {@link BoardBucket} in one shard.
   *
   * @param version incremented by each change to the bucket's counts
   * @param lastClickAppendMillis the stream time of the latest click; 0 for an hour
   * @param expired true if a day's counts have been purged. A purged hour has no state
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record BucketState(long total, long version, long lastClickAppendMillis, boolean expired) {
    public static final BucketState UNSEEN = new BucketState(0, 0, 0, false);
  }

  /** Per board day: its topics, scored by count. */
  public static final CounterTable COUNTS = new CounterTable("board");

  /** Per board: maps each epoch day that has had counts to its state. */
  public static final Table<BucketState> DAYS =
      Table.hash("board-days", Codec.json(BucketState.class)).withCaching();

  /** Per shard: the names of boards that have had counts. Scores are 0. */
  public static final Table<Long> NAMES = Table.sortedSet("boards");

  /** Per shard: the entity ids of days, scored by a lower bound on their expiry time. */
  public static final Table<Long> EXPIRY_QUEUE = Table.sortedSet("boards-due");

  /** Per board hour: its topics, scored by count. */
  public static final CounterTable HOUR_COUNTS = new CounterTable("board-hour");

  /** Per board: maps each retained epoch hour to its state. A query decodes up to 48 per shard. */
  public static final Table<BucketState> HOURS =
      Table.hash(
              "board-hours",
              Codec.TEXT.map(BoardSchema::formatHourState, BoardSchema::parseHourState))
          .withCaching();

  /**
   * Per shard: the entity ids of hours, except those of {@link #HASHTAGS}, scored by purge time.
   */
  public static final Table<Long> HOUR_EXPIRY_QUEUE = Table.sortedSet("board-hours-due");

  /**
   * Per shard: maps {@link #HASHTAGS} to the latest epoch hour in which an hourly count arrived.
   */
  public static final Table<Long> LATEST_ARRIVAL_HOUR =
      Table.hash("board-arrival-hour", Codec.LONG).withCaching();

  /**
   * Per shard: posts that arrived too late for an hour that had not expired, scored by purge time.
   */
  public static final Table<Long> LATE_POSTS = Table.sortedSet("late-posts");

  /** Per board day and {@link UserSketchCodec} slot: the sketches of the users who clicked. */
  public static final AppendOnlyString USER_SKETCHES =
      new AppendOnlyString("board-users", UserSketchCodec.TRIM_POLICY);

  /** Per board day: the slots that have a key in {@link #USER_SKETCHES}. Values are 0. */
  public static final Table<Long> USER_SLOTS =
      Table.hash("board-user-slots", Codec.LONG).withCaching();

  private BoardSchema() {}

  private static String formatHourState(BucketState state) {
    return state.total() + "," + state.version();
  }

  private static BucketState parseHourState(String text) {
    int comma = text.indexOf(',');
    return new BucketState(
        Long.parseLong(text, 0, comma, 10),
        Long.parseLong(text, comma + 1, text.length(), 10),
        0,
        false);
  }
}
