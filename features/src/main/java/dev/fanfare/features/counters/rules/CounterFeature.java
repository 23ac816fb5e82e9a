package dev.fanfare.features.counters.rules;

import dev.fanfare.events.Count;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.counters.CounterSchema;

/** Registers counters. */
public final class CounterFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    registry.addTables(CounterSchema.VALUES).addRule(Count.class, new CountRule());
  }
}
