package dev.fanfare.features.timelines.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.timelines.TimelineSchema;

/**
 * Applied in {@code author}'s shard: adds a {@code live} post to the author's index and starts its
 * fan-out, or removes a deleted one. Deleted posts remain in inboxes, where readers skip them.
 */
public record AuthorIndexEffect(String author, String post, long timeMillis, boolean live)
    implements Effect {
  @Override
  public void prefetch(RuleContext context) {
    context.prefetch(TimelineSchema.AUTHORS, SHARD, author);
  }

  @Override
  public void apply(RuleContext context) {
    context.put(TimelineSchema.AUTHORED, author, post, live ? timeMillis : null);
    if (live) {
      TimelineSchema.AuthorState state = SubscriptionManager.getAuthorState(author, context);
      if (timeMillis > state.newestPostMillis()) {
        context.put(
            TimelineSchema.AUTHORS,
            SHARD,
            author,
            new TimelineSchema.AuthorState(timeMillis, state.subscriberCounts()));
      }
      InboxFanOutEffect fanOut = new InboxFanOutEffect(author, post, timeMillis);
      state.subscriberCounts().keySet().forEach(targetShard -> context.send(targetShard, fanOut));
    }
  }
}
