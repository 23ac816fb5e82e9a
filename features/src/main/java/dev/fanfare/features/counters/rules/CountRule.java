package dev.fanfare.features.counters.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Code;
import dev.fanfare.events.Count;
import dev.fanfare.events.Refusal;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.counters.CounterSchema;
import dev.fanfare.store.Outcome;

/** Adds to a counter, which is an exact signed 64-bit sum. An overflow is rejected. */
public final class CountRule implements Rule<Count> {
  @Override
  public void prefetch(TimestampedEvent<Count> event, RuleContext context) {
    context.prefetch(CounterSchema.VALUES, SHARD, event.action().counter());
  }

  @Override
  public Outcome apply(TimestampedEvent<Count> event, RuleContext context) {
    Count count = event.action();
    long before = context.getOrDefault(CounterSchema.VALUES, SHARD, count.counter(), 0L);
    long after;
    try {
      after = Math.addExact(before, count.by());
    } catch (ArithmeticException overflow) {
      throw new Refusal(
          Code.OUT_OF_RANGE,
          "\"by\" is %d, which would overflow 64 bits in counter %s (current value: %d)"
              .formatted(count.by(), Refusal.quote(count.counter()), before));
    }
    context.put(CounterSchema.VALUES, SHARD, count.counter(), after);
    return Outcome.APPLIED;
  }

  @Override
  public boolean requiresDeduplication(Count count) {
    return true;
  }
}
