package dev.fanfare.features.lotteries.rules;

import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.LotteryEnter;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.lotteries.LotterySchema;

/** Registers lotteries. */
public final class LotteryFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    registry
        .addTables(
            LotterySchema.ENTRANTS,
            LotterySchema.WINNERS,
            LotterySchema.DRAWS,
            LotterySchema.DRAW_ORDER,
            LotterySchema.DRAW_WINNERS,
            LotterySchema.DRAW_COUNTS)
        .addRule(LotteryEnter.class, new LotteryEnterRule())
        .addRule(LotteryDraw.class, new LotteryDrawRule());
  }
}
