package dev.fanfare.features.timelines.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.timelines.SubscriberList;
import dev.fanfare.features.timelines.TimelineSchema;
import dev.fanfare.features.timelines.TimelineSchema.AuthorState;
import java.util.Map;
import java.util.TreeMap;

/**
 * Decides for each follow whether posts are pushed or pulled. A follower pulls from the time of the
 * follow until the author's shard subscribes them, which it does if the author has fewer than
 * --push-followers subscribers. A post therefore costs at most that many inbox appends, and a
 * timeline is correct in every intermediate state.
 */
public final class SubscriptionManager {
  private SubscriptionManager() {}

  public static void prefetchAtAuthor(String user, String author, RuleContext context) {
    context.prefetch(TimelineSchema.AUTHORS, SHARD, author);
    context.prefetch(TimelineSchema.SUBSCRIBERS, author, user);
  }

  /** Starts or ends the subscription of {@code user} to {@code author}, in the author's shard. */
  public static void updateSubscription(
      String user, String author, boolean following, RuleContext context) {
    AuthorState before = getAuthorState(author, context);
    boolean subscribed = context.get(TimelineSchema.SUBSCRIBERS, author, user) != null;
    if (following == subscribed || (following && !hasCapacity(before, context))) {
      return;
    }
    int followerShard = context.getSettings().computeShard(user);
    Map<Integer, Integer> counts = new TreeMap<>(before.subscriberCounts());
    counts.merge(followerShard, following ? 1 : -1, Integer::sum);
    counts.remove(followerShard, 0);
    AuthorState after = new AuthorState(before.newestPostMillis(), counts);
    context.put(
        TimelineSchema.AUTHORS, SHARD, author, after.equals(AuthorState.INITIAL) ? null : after);
    context.put(TimelineSchema.SUBSCRIBERS, author, user, following ? (long) followerShard : null);
    context.send(
        followerShard,
        following
            ? new SubscriptionEffect(user, author, after.newestPostMillis())
            : new UnsubscriptionEffect(user, author));
  }

  static AuthorState getAuthorState(String author, RuleContext context) {
    return context.getOrDefault(TimelineSchema.AUTHORS, SHARD, author, AuthorState.INITIAL);
  }

  private static boolean hasCapacity(AuthorState state, RuleContext context) {
    int subscriberCount = 0;
    for (int shardCount : state.subscriberCounts().values()) {
      subscriberCount += shardCount;
    }
    return subscriberCount < context.getSettings().getMaxPushFollowers();
  }

  public static void prefetchAtFollower(String user, String author, RuleContext context) {
    context.prefetch(FollowSchema.FOLLOWING, user, author);
    context.prefetch(TimelineSchema.SUBSCRIBER_LISTS, SHARD, author);
  }

  /**
   * Makes {@code user}, who has just followed {@code author}, pull until a subscription arrives.
   */
  public static void startPulling(String user, String author, RuleContext context) {
    context.put(TimelineSchema.PULLED, user, author, 0L);
  }

  /**
   * Ends both push and pull after {@code user} has unfollowed {@code author}, and frees the inbox
   * snapshot, which may consist of the author's posts.
   */
  public static void stopDelivery(String user, String author, RuleContext context) {
    setSubscribed(user, author, false, context);
    context.delete(TimelineSchema.INBOX_SNAPSHOTS, user);
  }

  /**
   * Adds {@code user} to the subscriber list of {@code author} or removes them, in the follower's
   * shard. A follower pulls if and only if they are not in the list.
   */
  static void setSubscribed(String user, String author, boolean subscribed, RuleContext context) {
    SubscriberList before = getSubscriberList(author, context);
    if (before.contains(user) != subscribed) {
      SubscriberList after = subscribed ? before.withUser(user) : before.withoutUser(user);
      context.put(
          TimelineSchema.SUBSCRIBER_LISTS,
          SHARD,
          author,
          after.equals(SubscriberList.EMPTY) ? null : after);
    }
    boolean pulls = !subscribed && context.get(FollowSchema.FOLLOWING, user, author) != null;
    context.put(TimelineSchema.PULLED, user, author, pulls ? 0L : null);
  }

  static SubscriberList getSubscriberList(String author, RuleContext context) {
    return context.getOrDefault(
        TimelineSchema.SUBSCRIBER_LISTS, SHARD, author, SubscriberList.EMPTY);
  }
}
