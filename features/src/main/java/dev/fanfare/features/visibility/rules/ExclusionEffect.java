package dev.fanfare.features.visibility.rules;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.visibility.VisibilitySchema;

/** Applied in the shard of {@code user}, whom {@code blocker} has blocked or unblocked. */
public record ExclusionEffect(String user, String blocker, long weightDelta) implements Effect {
  @Override
  public void apply(RuleContext context) {
    context.increment(VisibilitySchema.EXCLUSIONS, user, blocker, weightDelta);
  }
}
