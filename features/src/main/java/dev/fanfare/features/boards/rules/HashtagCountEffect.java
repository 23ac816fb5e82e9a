package dev.fanfare.features.boards.rules;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BoardSchema;
import org.jspecify.annotations.Nullable;

/**
 * Applied in the hashtag's shard: increments ({@code added}) or decrements the number of live posts
 * that contain {@code tag}, on the day and in the hour of {@code timeMillis}.
 *
 * @param arrivalHour the epoch hour of the sender's stream time; null if the post is not counted by
 *     hour
 */
public record HashtagCountEffect(
    String tag, long timeMillis, boolean added, @Nullable Long arrivalHour) implements Effect {
  @Override
  public void prefetch(RuleContext context) {
    BoardDayRetention.prefetchState(
        BoardDayRetention.resolveDay(BoardSchema.HASHTAGS, timeMillis, context), context);
    if (arrivalHour != null) {
      HashtagHours.prefetch(timeMillis, context);
    }
  }

  @Override
  public void apply(RuleContext context) {
    BoardBucket day = BoardDayRetention.resolveDay(BoardSchema.HASHTAGS, timeMillis, context);
    long amount = added ? 1 : -1;
    BoardDayRetention.addTotal(day, BoardDayRetention.getState(day, context), amount, 0, context);
    context.increment(BoardSchema.COUNTS, day.entityId(), tag, amount);
    if (arrivalHour != null) {
      HashtagHours.addCount(tag, timeMillis, amount, arrivalHour, context);
    }
  }
}
