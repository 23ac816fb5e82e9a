package dev.fanfare.features.timelines.rules;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.timelines.InboxCodec;
import dev.fanfare.features.timelines.TimelineSchema;

/**
 * Applied in the follower's shard: starts the push of {@code author}'s posts to {@code user}. It
 * copies no post. The inbox gets a gap instead, which a query fills if it reads that far.
 *
 * @param newestPostMillis the time of the author's newest post so far; {@link
 *     InboxCodec#NO_WATERMARK} if there is none
 */
public record SubscriptionEffect(String user, String author, long newestPostMillis)
    implements Effect {
  @Override
  public void prefetch(RuleContext context) {
    SubscriptionManager.prefetchAtFollower(user, author, context);
  }

  @Override
  public void apply(RuleContext context) {
    // After an unfollow, the next follow causes another subscription.
    if (context.get(FollowSchema.FOLLOWING, user, author) != null) {
      SubscriptionManager.setSubscribed(user, author, true, context);
      if (newestPostMillis != InboxCodec.NO_WATERMARK) {
        context.append(
            TimelineSchema.INBOXES, user, InboxCodec.encodeGap(newestPostMillis, author));
      }
    }
  }
}
