package dev.fanfare.features.visibility.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.visibility.VisibilitySchema;

/**
 * Applied in {@link VisibilitySchema#VERSION_SHARD}: publishes the status version of {@code shard}.
 */
public record StatusVersionEffect(int shard, long version) implements Effect {
  @Override
  public void apply(RuleContext context) {
    context.put(VisibilitySchema.PUBLISHED_VERSIONS, SHARD, Integer.toString(shard), version);
  }
}
