package dev.fanfare.features.boards.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Click;
import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.features.boards.BucketUnit;
import dev.fanfare.store.Outcome;
import java.time.Duration;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Adds a click's count to its topic on its board, on the day and in the hour of its event time. */
public final class ClickRule implements Rule<Click> {
  /** Redis scores are doubles. Up to this limit, a sum of 30 days is exact. */
  private static final long MAX_DAILY_TOTAL = 1L << 48;

  private final ClickBucketsCache bucketsCache = new ClickBucketsCache();

  @Override
  public void prefetch(TimestampedEvent<Click> event, RuleContext context) {
    BoardDayRetention.prefetchState(resolveDay(event, context), context);
  }

  @Override
  public Outcome apply(TimestampedEvent<Click> event, RuleContext context) {
    Click click = event.action();
    ClickBuckets buckets = resolveBuckets(event, context);
    BoardBucket day = buckets.day();
    BoardSchema.BucketState before = BoardDayRetention.getState(day, context);
    if (before.expired()
        || event.streamTimeMillis()
            > BoardDayRetention.computeDayExpiryMillis(day, before, context.getSettings())) {
      throw new Refusal(
          Code.TOO_LATE,
          "\"time\" is on %s, which expired from board %s (--board-days=%d); run `fanfare rebuild` with a larger --board-days"
              .formatted(
                  LocalDate.ofEpochDay(day.index()),
                  Refusal.quote(click.board()),
                  Duration.ofMillis(context.getSettings().getBoardRetentionMillis()).toDays()));
    }
    if (before.total() + click.count() > MAX_DAILY_TOTAL) {
      throw new Refusal(
          Code.OUT_OF_RANGE,
          "\"count\" is %d, which would raise the daily total of board %s above 2^48 in one shard; use a counter for larger sums"
              .formatted(click.count(), Refusal.quote(click.board())));
    }
    BoardDayRetention.addTotal(
        day, before, click.count(), event.getRetentionStartMillis(), context);
    context.getBuffer(buckets).addClick(click, context);
    if (click.board().equals(BoardSchema.HASHTAGS) && isCountedByHour(event, context)) {
      HashtagHours.addCount(
          click.topic(),
          event.timeMillis(),
          click.count(),
          BucketUnit.toEpochHour(event.streamTimeMillis()),
          context);
    }
    return Outcome.APPLIED;
  }

  @Override
  public boolean requiresDeduplication(Click click) {
    return true;
  }

  @Override
  public @Nullable String getDedupId(TimestampedEvent<Click> event) {
    // The separator is unambiguous because a name cannot contain a line feed.
    return event.id() == null ? null : event.action().board() + "\n" + event.id();
  }

  private static boolean isCountedByHour(TimestampedEvent<Click> event, RuleContext context) {
    return BoardHours.isCountedByHour(event) && !context.isConvertedEvent();
  }

  private BoardBucket resolveDay(TimestampedEvent<Click> event, RuleContext context) {
    return resolveBuckets(event, context).day();
  }

  private ClickBuckets resolveBuckets(TimestampedEvent<Click> event, RuleContext context) {
    String board = event.action().board();
    return bucketsCache.resolveBuckets(
        board,
        TimestampedEvent.toEpochDay(event.timeMillis(), context.getSettings().getZone()),
        isCountedByHour(event, context) && !board.equals(BoardSchema.HASHTAGS)
            ? BucketUnit.toEpochHour(event.timeMillis())
            : ClickBucketsCache.NO_HOUR);
  }

  /** Opens the day of a dropped click, so that it expires again and rejects a resent click. */
  @Override
  public void applyTombstone(TimestampedEvent<Click> placeholder, RuleContext context) {
    BoardBucket day = resolveDay(placeholder, context);
    BoardSchema.BucketState before = BoardDayRetention.getState(day, context);
    if (before.version() == 0) {
      BoardDayRetention.openDay(
          day,
          new BoardSchema.BucketState(0, 1, placeholder.getRetentionStartMillis(), false),
          context);
    }
  }

  @Override
  public void extendRetention(TimestampedEvent<Click> event, RuleContext context) {
    BoardBucket day = resolveDay(event, context);
    BoardSchema.BucketState before = BoardDayRetention.getState(day, context);
    if (before.version() > 0
        && !before.expired()
        && event.getRetentionStartMillis() > before.lastClickAppendMillis()
        && event.streamTimeMillis()
            <= BoardDayRetention.computeDayExpiryMillis(day, before, context.getSettings())) {
      context.put(
          BoardSchema.DAYS,
          day.board(),
          day.field(),
          new BoardSchema.BucketState(
              before.total(), before.version(), event.getRetentionStartMillis(), false));
    }
  }

  /** Leaves a day with counts unchanged: after a change of --shards, they are another shard's. */
  @Override
  public void applyExpiry(TimestampedEvent<Click> placeholder, RuleContext context) {
    BoardBucket day = resolveDay(placeholder, context);
    if (BoardDayRetention.getState(day, context).version() == 0) {
      context.put(BoardSchema.NAMES, SHARD, day.board(), 0L);
      new BoardDayRetention().purge(day.entityId(), context);
    }
  }
}
