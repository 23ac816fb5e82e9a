package dev.fanfare.testkit.model;

import dev.fanfare.events.Action;
import dev.fanfare.events.CartAdd;
import dev.fanfare.events.CartClear;
import dev.fanfare.events.CartRemove;
import dev.fanfare.events.CartSet;
import dev.fanfare.events.Click;
import dev.fanfare.events.Code;
import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.Follow;
import dev.fanfare.events.Like;
import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.LotteryEnter;
import dev.fanfare.events.NotificationsRead;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.PostEdit;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Score;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unfollow;
import dev.fanfare.events.Unlike;
import dev.fanfare.events.Vote;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The state that results from a sequence of events. {@link ExpectedResponses} reads it. */
public final class ReferenceModel {
  final Settings settings;
  final PostModel posts;
  final RelationModel likes = new RelationModel();
  final RelationModel follows = new RelationModel();
  final VisibilityModel visibility = new VisibilityModel();
  final Map<String, Long> notificationReadTimes = new HashMap<>();
  final BoardModel clicks;
  final CounterModel counters = new CounterModel();
  final LeaderboardModel leaderboards = new LeaderboardModel();
  final CartModel carts = new CartModel();
  final LotteryModel lotteries = new LotteryModel();

  private final Set<String> seenIds = new HashSet<>();

  public ReferenceModel(Settings settings) {
    this.settings = settings;
    posts = new PostModel(settings);
    clicks = new BoardModel(settings.getZone());
  }

  /** Returns the model after applying {@code events} in order. */
  public static ReferenceModel of(Settings settings, List<Event> events) {
    ReferenceModel model = new ReferenceModel(settings);
    events.forEach(model::apply);
    return model;
  }

  /**
   * Applies the next event in log order, which must have a time.
   *
   * @return the rejection code, or empty if the event is accepted; a vote that is pending on its
   *     post is accepted
   */
  public Optional<Code> apply(Event event) {
    Instant time =
        Objects.requireNonNull(
            event.time(), "event.time() is null, and the model assigns no default time");
    Optional<String> id = getScopedId(event);
    if (id.isPresent() && seenIds.contains(id.get())) {
      return Optional.empty();
    }
    try {
      apply(event, time.toEpochMilli());
    } catch (Refusal rejection) {
      return Optional.of(rejection.code());
    }
    id.ifPresent(seenIds::add);
    return Optional.empty();
  }

  private void apply(Event event, long time) {
    Action action = event.action();
    if (action instanceof Post post) {
      posts.publish(post, time);
    } else if (action instanceof PostEdit edit) {
      posts.edit(edit, time);
    } else if (action instanceof PostDelete delete) {
      posts.delete(delete.post());
    } else if (action instanceof Vote vote) {
      posts.vote(vote, time);
    } else if (action instanceof Like like) {
      likes.set(like.post(), like.user(), true, time);
    } else if (action instanceof Unlike unlike) {
      likes.set(unlike.post(), unlike.user(), false, time);
    } else if (action instanceof Follow follow) {
      follows.set(follow.user(), follow.target(), true, time);
    } else if (action instanceof Unfollow unfollow) {
      follows.set(unfollow.user(), unfollow.target(), false, time);
    } else if (action instanceof NotificationsRead read) {
      notificationReadTimes.merge(read.user(), time, Math::max);
    } else if (action instanceof Click click) {
      clicks.add(click.board(), click.topic(), time, click.count(), click.user());
    } else if (action instanceof Count count) {
      counters.add(count.counter(), count.by());
    } else if (action instanceof Score score) {
      leaderboards.submit(score, time);
    } else if (action instanceof CartAdd add) {
      carts.add(add.user(), add.item(), add.quantity());
    } else if (action instanceof CartSet set) {
      carts.set(set.user(), set.item(), set.quantity());
    } else if (action instanceof CartRemove remove) {
      carts.set(remove.user(), remove.item(), 0);
    } else if (action instanceof CartClear clear) {
      carts.clear(clear.user());
    } else if (action instanceof LotteryEnter enter) {
      lotteries.enter(enter.lottery(), enter.user());
    } else if (action instanceof LotteryDraw draw) {
      lotteries.draw(Objects.requireNonNull(event.id()), draw);
    } else if (!visibility.apply(action, time)) {
      throw new IllegalArgumentException("the model has no rule for " + action.type());
    }
    if (action.type().getTopic() == Topic.CARTS) {
      carts.recordUpdate(action.key(), time);
    }
  }

  /**
   * Returns the deduplication key: an id is scoped by type, key and board or leaderboard. It is
   * empty for a post whose id is the event id, which has its own duplicate rule.
   */
  private static Optional<String> getScopedId(Event event) {
    Action action = event.action();
    if (event.id() == null || (action instanceof Post && event.id().equals(action.key()))) {
      return Optional.empty();
    }
    String board =
        action instanceof Click click
            ? click.board()
            : action instanceof Score score ? score.leaderboard() + "\n" + score.keep() : "";
    return Optional.of(
        String.join("\n", action.type().toString(), action.key(), board, event.id()));
  }
}
