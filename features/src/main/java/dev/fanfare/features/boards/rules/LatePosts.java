package dev.fanfare.features.boards.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Action;
import dev.fanfare.events.Post;
import dev.fanfare.events.Topic;
import dev.fanfare.features.api.RetentionPolicy;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.features.boards.BucketUnit;
import dev.fanfare.store.schema.Table;
import org.jspecify.annotations.Nullable;

/**
 * Decides in a post's shard whether its hashtags are counted by hour. An hour expires up to an hour
 * after a post in it becomes too late. Only a post that arrives in that interval needs a record, so
 * that its edits and its delete leave the hour unchanged.
 */
public final class LatePosts implements RetentionPolicy {
  LatePosts() {}

  /** Call once, when {@code event} creates its post. */
  public static void recordArrival(TimestampedEvent<Post> event, RuleContext context) {
    if (!BoardHours.isCountedByHour(event) && !BoardHours.isExpired(event.timeMillis(), event)) {
      context.put(
          BoardSchema.LATE_POSTS,
          SHARD,
          event.action().post(),
          BoardHours.computePurgeMillis(BucketUnit.toEpochHour(event.timeMillis())));
    }
  }

  /**
   * Returns {@link HashtagCountEffect#arrivalHour} for a post, edit or delete {@code event}.
   *
   * @param maxArrivalMillis any time at or after the arrival of the post
   */
  public static @Nullable Long findArrivalHour(
      TimestampedEvent<? extends Action> event,
      long postTimeMillis,
      long maxArrivalMillis,
      RuleContext context) {
    boolean isLate =
        BoardHours.isExpired(postTimeMillis, event)
            || (maxArrivalMillis - postTimeMillis > BucketUnit.HOUR_RETENTION_MILLIS
                && context.get(BoardSchema.LATE_POSTS, SHARD, event.action().key()) != null);
    return isLate ? null : (Long) BucketUnit.toEpochHour(event.streamTimeMillis());
  }

  @Override
  public Topic getStreamTimeTopic() {
    return Topic.POSTS;
  }

  @Override
  public Table<Long> getExpiryQueue() {
    return BoardSchema.LATE_POSTS;
  }

  @Override
  public void prefetch(String post, RuleContext context) {
    context.prefetch(BoardSchema.LATE_POSTS, SHARD, post);
  }

  @Override
  public long computeExpiryMillis(String post, RuleContext context) {
    return context.getOrDefault(BoardSchema.LATE_POSTS, SHARD, post, 0L);
  }

  /** The member of the queue is the only state. */
  @Override
  public void purge(String post, RuleContext context) {}
}
