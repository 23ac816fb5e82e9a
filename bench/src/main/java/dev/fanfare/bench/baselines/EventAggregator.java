package dev.fanfare.bench.baselines;

import dev.fanfare.bench.baselines.BatchScriptCall.ScriptSection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reduces a batch's deduplicated events to one write for each counter, score, like, follow and cart
 * line. {@link BatchedLuaSink} handles clicks, votes and new posts.
 */
final class EventAggregator {
  private record UserAndSubject(String user, String subject) {}

  /** The net effect on a quantity q: {@code minimum} if absolute, else max(minimum, q + delta). */
  private static final class CartLineChange {
    boolean isAbsolute;
    long minimum;
    long delta;
  }

  private static final class CartChange {
    boolean isCleared;
    final Map<String, CartLineChange> linesByItem = new HashMap<>();
  }

  private final BatchScriptCall call;
  private final ScoreAggregator scores = new ScoreAggregator();
  private final Map<String, Long> incrementsByCounter = new HashMap<>();
  private final Map<UserAndSubject, BaselineEvent> latestLikes = new HashMap<>();
  private final Map<UserAndSubject, BaselineEvent> latestFollows = new HashMap<>();
  private final Map<String, CartChange> cartsByUser = new HashMap<>();

  private EventAggregator(BatchScriptCall call) {
    this.call = call;
  }

  /** Adds the writes for {@code events} to {@code call}. */
  static void addEvents(BatchScriptCall call, BaselineKeys keys, List<BaselineEvent> events) {
    EventAggregator aggregator = new EventAggregator(call);
    events.forEach(event -> aggregator.addEvent(keys, event));
    aggregator.incrementsByCounter.forEach(
        (counter, increment) ->
            call.addCommand("HINCRBY", "counters", counter, increment.toString()));
    aggregator.latestLikes.values().forEach(aggregator::writeLike);
    aggregator.latestFollows.values().forEach(aggregator::writeFollow);
    aggregator.cartsByUser.forEach(aggregator::writeCart);
    aggregator.scores.writeScores(call, keys);
  }

  private void addEvent(BaselineKeys keys, BaselineEvent event) {
    switch (event.type) {
      case COUNT -> incrementsByCounter.merge(event.subject, (long) event.amount, Long::sum);
      case SCORE -> scores.addScore(event);
      case LIKE, UNLIKE -> latestLikes.put(new UserAndSubject(event.user, event.subject), event);
      case FOLLOW, UNFOLLOW ->
          latestFollows.put(new UserAndSubject(event.user, event.subject), event);
      case CART_ADD, CART_SET, CART_REMOVE, CART_CLEAR -> addCartEvent(event);
      case POST_EDIT -> call.addCommand("HSET", "post:" + event.subject, "title", event.title);
      case POST_DELETE ->
          call.getSection(ScriptSection.DELETES)
              .add(event.subject)
              .add(keys.getVoteCounts())
              .add(keys.getPostRanking());
      case LOTTERY_ENTER -> call.appendValues("SADD", "entrants:" + event.subject, event.user);
      case LOTTERY_DRAW ->
          call.getSection(ScriptSection.DRAWS).add(event.subject).add(event.amount);
      case CLICK, VOTE, POST ->
          throw new IllegalArgumentException("unexpected event type " + event.type);
    }
  }

  private void addCartEvent(BaselineEvent event) {
    CartChange cart = cartsByUser.computeIfAbsent(event.user, user -> new CartChange());
    if (event.type == BaselineEventType.CART_CLEAR) {
      cart.isCleared = true;
      cart.linesByItem.clear();
      return;
    }
    CartLineChange line =
        cart.linesByItem.computeIfAbsent(event.subject, item -> new CartLineChange());
    if (event.type == BaselineEventType.CART_ADD) {
      line.minimum = Math.max(0, line.minimum + event.amount);
      line.delta += event.amount;
    } else {
      line.isAbsolute = true;
      line.minimum = event.type == BaselineEventType.CART_SET ? event.amount : 0;
    }
  }

  private void writeCart(String user, CartChange cart) {
    String key = "cart:" + user;
    if (cart.isCleared) {
      call.addCommand("DEL", key);
    }
    cart.linesByItem.forEach(
        (item, line) -> {
          if (!cart.isCleared && !line.isAbsolute) {
            call.getSection(ScriptSection.CART_LINES)
                .add(key)
                .add(item)
                .add(line.delta)
                .add(line.minimum);
          } else if (line.minimum > 0) {
            call.appendValues("HSET", key, item, Long.toString(line.minimum));
          } else if (!cart.isCleared) {
            call.appendValues("HDEL", key, item);
          }
        });
  }

  private void writeLike(BaselineEvent event) {
    if (event.type == BaselineEventType.LIKE) {
      call.appendValues(
          "ZADD", "likes:" + event.subject, Long.toString(event.timeMillis), event.user);
    } else {
      call.appendValues("ZREM", "likes:" + event.subject, event.user);
    }
  }

  private void writeFollow(BaselineEvent event) {
    if (event.type == BaselineEventType.FOLLOW) {
      String time = Long.toString(event.timeMillis);
      call.appendValues("ZADD", "following:" + event.user, time, event.subject);
      call.appendValues("ZADD", "followers:" + event.subject, time, event.user);
      call.getSection(ScriptSection.FOLLOWS)
          .add("inbox:" + event.user)
          .add("posts:" + event.subject);
    } else {
      call.appendValues("ZREM", "following:" + event.user, event.subject);
      call.appendValues("ZREM", "followers:" + event.subject, event.user);
      call.getSection(ScriptSection.UNFOLLOWS)
          .add("inbox:" + event.user)
          .add("posts:" + event.subject);
    }
  }
}
