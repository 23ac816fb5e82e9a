package dev.fanfare.features.timelines.rules;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.timelines.TimelineSchema;

/**
 * Applied in {@code author}'s shard: adds a {@code live} reply to their replies, or removes a
 * deleted one.
 */
public record AuthorReplyIndexEffect(String author, String post, long timeMillis, boolean live)
    implements Effect {
  @Override
  public void apply(RuleContext context) {
    context.put(TimelineSchema.AUTHORED_REPLIES, author, post, live ? timeMillis : null);
  }
}
