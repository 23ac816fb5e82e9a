package dev.fanfare.bench.input;

import dev.fanfare.events.Action;
import dev.fanfare.events.CartAdd;
import dev.fanfare.events.CartClear;
import dev.fanfare.events.CartRemove;
import dev.fanfare.events.CartSet;
import dev.fanfare.events.Post;
import dev.fanfare.events.Vote;
import java.util.SplittableRandom;

/** Factories for the actions that several workloads share. */
final class RandomActions {
  static final int USER_COUNT = 1_000_000;

  private RandomActions() {}

  static String pickUser(SplittableRandom random) {
    return "u" + random.nextInt(USER_COUNT);
  }

  static Post createPost(int author, int postNumber) {
    return new Post("u" + author, "p" + postNumber).withTitle("The title of post " + postNumber);
  }

  /** Returns a vote by a random user: 10% are down-votes and 2% are retractions. */
  static Vote createVote(int postNumber, SplittableRandom random) {
    int percentile = random.nextInt(100);
    return new Vote(
        pickUser(random), "p" + postNumber, percentile < 2 ? 0 : percentile < 12 ? -1 : 1);
  }

  /** Returns a cart event on one of 20 items that depend on the user. */
  static Action createCartAction(int userNumber, SplittableRandom random) {
    String user = "u" + userNumber;
    String item = "i" + (userNumber * 31 + random.nextInt(20));
    int percentile = random.nextInt(100);
    if (percentile < 80) {
      return new CartAdd(user, item, percentile < 70 ? 1 : -1);
    }
    if (percentile < 90) {
      return new CartSet(user, item, random.nextInt(1, 6));
    }
    return percentile < 97 ? new CartRemove(user, item) : new CartClear(user);
  }
}
