package dev.fanfare.features.boards.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.features.api.RetentionPolicy;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.features.boards.BoardSchema.BucketState;
import dev.fanfare.features.boards.BucketUnit;
import dev.fanfare.features.boards.UserSketchCodec;
import dev.fanfare.store.schema.Table;

/**
 * Updates and expires board days. A day is retained from its first count until --board-days after
 * the stream time of its last click.
 */
public final class BoardDayRetention implements RetentionPolicy {
  private static final long NEVER = Long.MAX_VALUE;

  static BoardBucket resolveDay(String board, long timeMillis, RuleContext context) {
    return BoardBucket.ofDay(
        board, TimestampedEvent.toEpochDay(timeMillis, context.getSettings().getZone()));
  }

  static void prefetchState(BoardBucket day, RuleContext context) {
    context.prefetch(BoardSchema.DAYS, day.board(), day.field());
  }

  static BucketState getState(BoardBucket day, RuleContext context) {
    return context.getOrDefault(BoardSchema.DAYS, day.board(), day.field(), BucketState.UNSEEN);
  }

  /** Adds {@code amount} to the total of {@code day}. The caller increments the topic. */
  static void addTotal(
      BoardBucket day,
      BucketState before,
      long amount,
      long streamTimeMillis,
      RuleContext context) {
    long lastClickAppendMillis = Math.max(before.lastClickAppendMillis(), streamTimeMillis);
    BucketState after =
        new BucketState(
            before.total() + amount, before.version() + 1, lastClickAppendMillis, false);
    context.put(BoardSchema.DAYS, day.board(), day.field(), after);
    if (before.version() == 0) {
      openDay(day, after, context);
    }
  }

  /**
   * Returns the stream time at which {@code day} expires. Hashtag days never expire, because posts
   * do not, and a delete must find the count that it decrements.
   */
  static long computeDayExpiryMillis(BoardBucket day, BucketState state, Settings settings) {
    boolean neverExpires = state.version() == 0 || day.board().equals(BoardSchema.HASHTAGS);
    return neverExpires
        ? NEVER
        : state.lastClickAppendMillis() + settings.getBoardRetentionMillis();
  }

  @Override
  public long computeExpiryMillis(String entityId, RuleContext context) {
    BoardBucket day = BoardBucket.fromEntityId(BucketUnit.DAY, entityId);
    return computeDayExpiryMillis(day, getState(day, context), context.getSettings());
  }

  @Override
  public Topic getStreamTimeTopic() {
    return Topic.CLICKS;
  }

  @Override
  public Table<Long> getExpiryQueue() {
    return BoardSchema.EXPIRY_QUEUE;
  }

  @Override
  public void prefetch(String entityId, RuleContext context) {
    prefetchState(BoardBucket.fromEntityId(BucketUnit.DAY, entityId), context);
    context.prefetchAll(BoardSchema.USER_SLOTS, entityId);
  }

  @Override
  public void purge(String entityId, RuleContext context) {
    BoardBucket day = BoardBucket.fromEntityId(BucketUnit.DAY, entityId);
    BucketState before = getState(day, context);
    context.delete(BoardSchema.COUNTS, entityId);
    for (String slot : context.getAll(BoardSchema.USER_SLOTS, entityId).keySet()) {
      context.delete(
          BoardSchema.USER_SKETCHES, UserSketchCodec.buildEntityId(day, Integer.parseInt(slot)));
    }
    context.delete(BoardSchema.USER_SLOTS, entityId);
    context.put(
        BoardSchema.DAYS,
        day.board(),
        day.field(),
        new BucketState(0, before.version() + 1, before.lastClickAppendMillis(), true));
  }

  /** Stores the first state of {@code day}, and schedules its expiry. */
  static void openDay(BoardBucket day, BucketState state, RuleContext context) {
    context.put(BoardSchema.DAYS, day.board(), day.field(), state);
    context.put(BoardSchema.NAMES, SHARD, day.board(), 0L);
    long expiryMillis = computeDayExpiryMillis(day, state, context.getSettings());
    if (expiryMillis != NEVER) {
      context.put(BoardSchema.EXPIRY_QUEUE, SHARD, day.entityId(), expiryMillis);
    }
  }
}
