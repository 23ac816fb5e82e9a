package dev.fanfare.features.query;

import dev.fanfare.features.activity.ActivityQuery;
import dev.fanfare.features.boards.BoardQuery;
import dev.fanfare.features.carts.CartQuery;
import dev.fanfare.features.counters.CounterQuery;
import dev.fanfare.features.graph.FollowQuery;
import dev.fanfare.features.leaderboards.LeaderboardQuery;
import dev.fanfare.features.likes.LikeQuery;
import dev.fanfare.features.links.LinkQuery;
import dev.fanfare.features.lotteries.LotteryQuery;
import dev.fanfare.features.notifications.NotificationQuery;
import dev.fanfare.features.posts.PostQuery;
import dev.fanfare.features.replies.ReplyQuery;
import dev.fanfare.features.timelines.TimelineQuery;
import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.store.read.GenerationReader;
import org.jspecify.annotations.Nullable;

/** The query objects of all features for one generation. Their caches live as long as it does. */
public record FeatureQueries(
    GenerationReader reader,
    HiddenUsers hiddenUsers,
    PostQuery posts,
    ReplyQuery replies,
    LikeQuery likes,
    ActivityQuery activity,
    NotificationQuery notifications,
    FollowQuery graph,
    TimelineQuery timelines,
    BoardQuery boards,
    CounterQuery counters,
    LeaderboardQuery leaderboards,
    CartQuery carts,
    LotteryQuery lotteries,
    LinkQuery links) {

  static FeatureQueries of(GenerationReader reader) {
    HiddenUsers hiddenUsers = new HiddenUsers(reader);
    PostQuery posts = new PostQuery(reader, hiddenUsers);
    return new FeatureQueries(
        reader,
        hiddenUsers,
        posts,
        new ReplyQuery(reader),
        new LikeQuery(reader),
        new ActivityQuery(reader, hiddenUsers),
        new NotificationQuery(reader, hiddenUsers),
        new FollowQuery(reader, hiddenUsers),
        new TimelineQuery(reader, posts),
        new BoardQuery(reader),
        new CounterQuery(reader),
        new LeaderboardQuery(reader, hiddenUsers),
        new CartQuery(reader, hiddenUsers),
        new LotteryQuery(reader, hiddenUsers),
        new LinkQuery(reader, hiddenUsers));
  }

  /**
   * Returns the queries for one request whose lists of posts apply the blocks and mutes of {@code
   * viewer}.
   */
  public FeatureQueries withViewer(@Nullable String viewer) {
    if (viewer == null) {
      return this;
    }
    PostQuery viewerPosts = posts.withViewer(viewer);
    return new FeatureQueries(
        reader,
        hiddenUsers,
        viewerPosts,
        replies,
        likes,
        activity,
        notifications,
        graph,
        timelines.withPosts(viewerPosts),
        boards,
        counters,
        leaderboards,
        carts,
        lotteries,
        links);
  }

  /** Returns queries of a generation with no data, in which every user is unknown. */
  public FeatureQueries withEmptyGeneration() {
    return of(reader.withEmptyGeneration());
  }
}
