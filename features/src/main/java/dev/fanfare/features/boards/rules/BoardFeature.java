package dev.fanfare.features.boards.rules;

import dev.fanfare.events.Click;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.boards.BoardSchema;

/** Registers clicks and boards. */
public final class BoardFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    registry
        .addTables(BoardSchema.COUNTS, BoardSchema.DAYS, BoardSchema.NAMES)
        .addTables(
            BoardSchema.HOUR_COUNTS,
            BoardSchema.HOURS,
            BoardSchema.HOUR_EXPIRY_QUEUE,
            BoardSchema.LATEST_ARRIVAL_HOUR,
            BoardSchema.LATE_POSTS)
        .addTables(BoardSchema.USER_SKETCHES, BoardSchema.USER_SLOTS)
        .addTimingDependentTables(BoardSchema.EXPIRY_QUEUE)
        .addRule(Click.class, new ClickRule())
        .addEffect("tagged", HashtagCountEffect.class, 1)
        .addRetentionPolicy(new BoardDayRetention())
        .addRetentionPolicy(new BoardHourRetention())
        .addRetentionPolicy(new LatePosts());
  }
}
