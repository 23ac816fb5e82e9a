package dev.fanfare.features.boards.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Topic;
import dev.fanfare.features.api.RetentionPolicy;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.features.boards.BucketUnit;
import dev.fanfare.store.schema.Table;

/** Purges the expired hours of every board except hashtags, which {@link HashtagHours} purges. */
final class BoardHourRetention implements RetentionPolicy {
  static void schedulePurge(BoardBucket hour, RuleContext context) {
    context.put(
        BoardSchema.HOUR_EXPIRY_QUEUE,
        SHARD,
        hour.entityId(),
        BoardHours.computePurgeMillis(hour.index()));
  }

  @Override
  public Topic getStreamTimeTopic() {
    return Topic.CLICKS;
  }

  @Override
  public Table<Long> getExpiryQueue() {
    return BoardSchema.HOUR_EXPIRY_QUEUE;
  }

  @Override
  public void prefetch(String entityId, RuleContext context) {}

  @Override
  public long computeExpiryMillis(String entityId, RuleContext context) {
    return BoardHours.computePurgeMillis(
        BoardBucket.fromEntityId(BucketUnit.HOUR, entityId).index());
  }

  @Override
  public void purge(String entityId, RuleContext context) {
    BoardHours.purgeHour(BoardBucket.fromEntityId(BucketUnit.HOUR, entityId), context);
  }
}
