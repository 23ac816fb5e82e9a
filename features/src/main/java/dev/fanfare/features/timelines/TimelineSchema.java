package dev.fanfare.features.timelines;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.fanfare.store.schema.AppendOnlyString;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.Table;
import java.util.Map;

/** The Redis key families of timelines. Keys are sharded by entity id unless stated otherwise. */
public final class TimelineSchema {
  /**
   * What an author's shard needs for fan-out.
   *
   * @param newestPostMillis the highest time of the author's posts, deleted ones included; {@link
   *     InboxCodec#NO_WATERMARK} if there is none
   * @param subscriberCounts maps each shard that has subscribers to their number
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record AuthorState(long newestPostMillis, Map<Integer, Integer> subscriberCounts) {
    public static final AuthorState INITIAL = new AuthorState(InboxCodec.NO_WATERMARK, Map.of());
  }

  /** Per author: their live posts other than replies, scored by time. */
  public static final Table<Long> AUTHORED = Table.sortedSet("authored");

  /** Per author: their live replies, scored by time. */
  public static final Table<Long> AUTHORED_REPLIES = Table.sortedSet("authored-replies");

  /** Per user: the live posts that mention them, scored by time. */
  public static final Table<Long> MENTIONS = Table.sortedSet("mentions");

  /** Per user: the posts pushed to them, encoded by {@link InboxCodec}. */
  public static final AppendOnlyString INBOXES =
      new AppendOnlyString("inbox", InboxCodec.TRIM_POLICY);

  /**
   * Per user: an {@link InboxSnapshot}. Queries write it with a TTL, and it may be deleted at any
   * time.
   */
  public static final AppendOnlyString INBOX_SNAPSHOTS =
      new AppendOnlyString("inbox-snapshot", null);

  /** Per user: the followees whose posts are pulled on read instead of pushed. Scores are 0. */
  public static final Table<Long> PULLED = Table.sortedSet("pulled");

  /** Per author: maps each subscribed follower to the follower's shard. */
  public static final Table<Long> SUBSCRIBERS = Table.hash("subscribers", Codec.LONG);

  /** Per shard: the state of each of its authors who has posted or has subscribers. */
  public static final Table<AuthorState> AUTHORS =
      Table.hash("authors", Codec.binary(AuthorState.class)).withCaching();

  /** Per shard: maps an author of any shard to their subscribers in this shard. */
  public static final Table<SubscriberList> SUBSCRIBER_LISTS =
      Table.hash("audiences", Codec.TEXT.map(SubscriberList::lines, SubscriberList::new))
          .withCaching();

  private TimelineSchema() {}
}
