package dev.fanfare.bench.input;

import java.util.stream.Stream;

/** A number that every contender must compute correctly for the entity {@code name}. */
public record CheckedValue(CheckedQuantity quantity, String name) {
  /** No workload has clicks on more than this many UTC days, which end today. */
  public static final int BOARD_DAY_COUNT = 5;

  public static final String LEADERBOARD = "arcade";

  /** What is computed for the entity. */
  public enum CheckedQuantity {
    /** A topic's clicks over the last {@link #BOARD_DAY_COUNT} days. */
    CLICKS,
    /** The distinct users of a topic over the same days. It is an estimate. */
    TOPIC_USERS,
    /** A post's up-votes minus its down-votes; 0 if it is deleted. */
    VOTES,
    LIKES,
    COUNTER,
    /** The sum of a user's values on {@link #LEADERBOARD}, over every keep. */
    SCORES,
    /** The total quantity in a user's cart. */
    CART,
    FOLLOWERS,
    /** The {@link #computeChecksum} of the posts in a user's inbox. */
    INBOX,
    ENTRANTS
  }

  /** Returns a checksum of {@code postIds} that does not depend on their order. */
  public static long computeChecksum(Stream<String> postIds) {
    return postIds.mapToLong(String::hashCode).sum();
  }

  /** Returns how far a correct result may be from the exact value {@code expected}. */
  public long computeTolerance(long expected) {
    return quantity == CheckedQuantity.TOPIC_USERS ? 2 + expected * 3 / 100 : 0;
  }
}
