package dev.fanfare.features;

import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.boards.rules.BoardFeature;
import dev.fanfare.features.carts.rules.CartFeature;
import dev.fanfare.features.counters.rules.CounterFeature;
import dev.fanfare.features.graph.rules.FollowFeature;
import dev.fanfare.features.leaderboards.rules.LeaderboardFeature;
import dev.fanfare.features.likes.rules.LikeFeature;
import dev.fanfare.features.links.rules.LinkFeature;
import dev.fanfare.features.lotteries.rules.LotteryFeature;
import dev.fanfare.features.notifications.rules.NotificationFeature;
import dev.fanfare.features.posts.rules.PostFeature;
import dev.fanfare.features.timelines.rules.TimelineFeature;
import dev.fanfare.features.visibility.rules.LateErasureEffect;
import dev.fanfare.features.visibility.rules.VisibilityFeature;
import dev.fanfare.features.voting.rules.VoteFeature;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.status.SyncBarrier;
import java.util.List;

/** The list of all features. */
public final class Features {
  public static final List<Feature> ALL =
      List.of(
          new PostFeature(),
          new VoteFeature(),
          new LikeFeature(),
          new FollowFeature(),
          new VisibilityFeature(),
          new TimelineFeature(),
          new NotificationFeature(),
          new BoardFeature(),
          new LinkFeature(),
          new CounterFeature(),
          new LeaderboardFeature(),
          new CartFeature(),
          new LotteryFeature());

  private Features() {}

  /** Returns a barrier that waits for the longest chain of effects of any feature. */
  public static SyncBarrier createSyncBarrier(
      NamespaceStore store, SyncBarrier.EndOffsetSource endOffsetSource) {
    return new SyncBarrier(store, endOffsetSource, FeatureRegistry.of(ALL).getMaxEffectDepth());
  }

  /** Counts the compacted erasure of the user with the keyed hash {@code userHash} as pending. */
  public static void markErasurePending(String userHash, long appendMillis, RuleContext context) {
    context.send(userHash, new LateErasureEffect(userHash, appendMillis));
  }
}
