package dev.fanfare.features.lotteries.rules;

import dev.fanfare.events.LotteryEnter;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.lotteries.LotterySchema;
import dev.fanfare.store.Outcome;

/** Adds a user to a lottery's entrants. Entering is idempotent. */
public final class LotteryEnterRule implements Rule<LotteryEnter> {
  @Override
  public Outcome apply(TimestampedEvent<LotteryEnter> event, RuleContext context) {
    context.put(LotterySchema.ENTRANTS, event.action().lottery(), event.action().user(), 0L);
    return Outcome.APPLIED;
  }
}
