package dev.fanfare.features.timelines.rules;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.timelines.TimelineSchema;

/**
 * Applied in {@code user}'s shard: adds {@code post} to their mentions if {@code added} is true, or
 * removes it.
 */
public record MentionIndexEffect(String user, String post, long timeMillis, boolean added)
    implements Effect {
  @Override
  public void apply(RuleContext context) {
    context.put(TimelineSchema.MENTIONS, user, post, added ? timeMillis : null);
  }
}
