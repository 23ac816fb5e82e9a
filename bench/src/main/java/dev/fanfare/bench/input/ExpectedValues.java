package dev.fanfare.bench.input;

import dev.fanfare.bench.input.CheckedValue.CheckedQuantity;
import dev.fanfare.events.Action;
import dev.fanfare.events.CartAdd;
import dev.fanfare.events.CartClear;
import dev.fanfare.events.CartRemove;
import dev.fanfare.events.CartSet;
import dev.fanfare.events.Click;
import dev.fanfare.events.Count;
import dev.fanfare.events.Follow;
import dev.fanfare.events.Like;
import dev.fanfare.events.LotteryEnter;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.Score;
import dev.fanfare.events.Unfollow;
import dev.fanfare.events.Unlike;
import dev.fanfare.events.Vote;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Computes the correct values for a sample of entities: the first 20, and one in 997 of the rest.
 */
final class ExpectedValues {
  private static final int TIMELINE_SIZE = 1000;
  private static final int MAX_NUMBERED_NAME_LENGTH = 10;

  /** Each value is the sum of its terms, such as a post's votes by voter. */
  private final Map<CheckedValue, Map<String, Long>> termsByValue = new LinkedHashMap<>();

  private final Map<String, Set<String>> followedAuthorsByUser = new HashMap<>();

  /** Live posts, oldest first. */
  private final Map<String, String> authorsByPost = new LinkedHashMap<>();

  /** Applies {@code action}, which must be newer than all earlier ones and not a duplicate. */
  void addAction(Action action) {
    if (action instanceof Click click) {
      updateTerms(
          CheckedQuantity.CLICKS,
          click.topic(),
          terms -> terms.merge("", click.count(), Long::sum));
      String user = click.user();
      if (user != null) {
        updateTerms(CheckedQuantity.TOPIC_USERS, click.topic(), users -> users.put(user, 1L));
      }
    } else if (action instanceof Count count) {
      updateTerms(
          CheckedQuantity.COUNTER,
          count.counter(),
          terms -> terms.merge("", count.by(), Long::sum));
    } else if (action instanceof Score score) {
      updateTerms(
          CheckedQuantity.SCORES,
          score.user(),
          valuesByKeep ->
              valuesByKeep.merge(
                  score.keep().toString(),
                  score.value(),
                  (stored, value) ->
                      switch (score.keep()) {
                        case MAX -> Math.max(stored, value);
                        case MIN -> Math.min(stored, value);
                        case LATEST -> value;
                        case SUM -> stored + value;
                      }));
    } else if (action instanceof LotteryEnter entry) {
      updateTerms(CheckedQuantity.ENTRANTS, entry.lottery(), users -> users.put(entry.user(), 1L));
    } else {
      addPostAction(action);
      addFollowAction(action);
      addCartAction(action);
    }
  }

  private void addPostAction(Action action) {
    if (action instanceof Vote vote) {
      updateTerms(
          CheckedQuantity.VOTES, vote.post(), voters -> voters.put(vote.user(), vote.value()));
    } else if (action instanceof Like like) {
      updateTerms(CheckedQuantity.LIKES, like.post(), users -> users.put(like.user(), 1L));
    } else if (action instanceof Unlike unlike) {
      updateTerms(CheckedQuantity.LIKES, unlike.post(), users -> users.remove(unlike.user()));
    } else if (action instanceof Post post) {
      updateTerms(CheckedQuantity.VOTES, post.post(), voters -> voters.put(post.user(), 1L));
      authorsByPost.put(post.post(), post.user());
    } else if (action instanceof PostDelete delete) {
      updateTerms(CheckedQuantity.VOTES, delete.post(), Map::clear);
      authorsByPost.remove(delete.post());
    }
  }

  private void addFollowAction(Action action) {
    if (action instanceof Follow follow) {
      updateTerms(
          CheckedQuantity.FOLLOWERS, follow.target(), users -> users.put(follow.user(), 1L));
      if (isSampled(follow.user())) {
        followedAuthorsByUser
            .computeIfAbsent(follow.user(), user -> new HashSet<>())
            .add(follow.target());
      }
    } else if (action instanceof Unfollow unfollow) {
      updateTerms(
          CheckedQuantity.FOLLOWERS, unfollow.target(), users -> users.remove(unfollow.user()));
      followedAuthorsByUser
          .getOrDefault(unfollow.user(), new HashSet<>())
          .remove(unfollow.target());
    }
  }

  private void addCartAction(Action action) {
    if (action instanceof CartAdd add) {
      updateTerms(
          CheckedQuantity.CART,
          add.user(),
          cart ->
              cart.put(
                  add.item(), Math.max(0, cart.getOrDefault(add.item(), 0L) + add.quantity())));
    } else if (action instanceof CartSet set) {
      updateTerms(CheckedQuantity.CART, set.user(), cart -> cart.put(set.item(), set.quantity()));
    } else if (action instanceof CartRemove remove) {
      updateTerms(CheckedQuantity.CART, remove.user(), cart -> cart.remove(remove.item()));
    } else if (action instanceof CartClear clear) {
      updateTerms(CheckedQuantity.CART, clear.user(), Map::clear);
    }
  }

  private void updateTerms(
      CheckedQuantity quantity, String name, Consumer<Map<String, Long>> update) {
    if (isSampled(name)) {
      update.accept(
          termsByValue.computeIfAbsent(new CheckedValue(quantity, name), value -> new HashMap<>()));
    }
  }

  private static boolean isSampled(String name) {
    if (name.length() > MAX_NUMBERED_NAME_LENGTH) {
      return false;
    }
    int number = Integer.parseInt(name, 1, name.length(), 10);
    return number < 20 || number % 997 == 0;
  }

  Map<CheckedValue, Long> computeValues() {
    Map<CheckedValue, Long> values = new LinkedHashMap<>();
    termsByValue.forEach(
        (value, terms) -> values.put(value, terms.values().stream().reduce(0L, Long::sum)));
    Map<String, List<Deque<String>>> inboxesByAuthor = new HashMap<>();
    Map<String, Deque<String>> inboxesByUser = new HashMap<>();
    followedAuthorsByUser.forEach(
        (user, authors) -> {
          Deque<String> inbox = new ArrayDeque<>();
          inboxesByUser.put(user, inbox);
          authors.forEach(
              author ->
                  inboxesByAuthor.computeIfAbsent(author, unused -> new ArrayList<>()).add(inbox));
        });
    authorsByPost.forEach(
        (post, author) ->
            inboxesByAuthor.getOrDefault(author, List.of()).forEach(inbox -> inbox.addFirst(post)));
    inboxesByUser.forEach(
        (user, inbox) ->
            values.put(
                new CheckedValue(CheckedQuantity.INBOX, user),
                CheckedValue.computeChecksum(inbox.stream().limit(TIMELINE_SIZE))));
    return values;
  }
}
