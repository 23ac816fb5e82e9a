package dev.fanfare.features.timelines.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.timelines.InboxCodec;
import dev.fanfare.features.timelines.TimelineSchema;

/**
 * Applied in each shard with subscribers of {@code author}: appends {@code post} to their inboxes.
 */
public record InboxFanOutEffect(String author, String post, long timeMillis) implements Effect {
  @Override
  public void prefetch(RuleContext context) {
    context.prefetch(TimelineSchema.SUBSCRIBER_LISTS, SHARD, author);
  }

  @Override
  public void apply(RuleContext context) {
    byte[] entry = InboxCodec.encodeEntry(timeMillis, post);
    SubscriptionManager.getSubscriberList(author, context)
        .forEach(user -> context.append(TimelineSchema.INBOXES, user, entry));
  }
}
