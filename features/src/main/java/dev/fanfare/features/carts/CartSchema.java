package dev.fanfare.features.carts;

import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.Table;

/** The Redis key families of carts. */
public final class CartSchema {
  /** Per user: maps each item to its quantity. */
  public static final Table<Long> LINES = Table.hash("cart", Codec.LONG).withCaching();

  /**
   * Per shard: every user who has a cart event, by {@link #toUpdateScore}. One sorted set stores
   * the times and lists the carts, so a changed cart costs a commit only one more member.
   */
  public static final Table<Long> UPDATES = Table.sortedSet("cart-updates").withCaching();

  /** Exceeds twice the magnitude of every event time in milliseconds. */
  private static final long EMPTY_CART_OFFSET = 1L << 50;

  private CartSchema() {}

  /** Returns a score by which non-empty carts descend from the oldest, before all empty carts. */
  public static long toUpdateScore(long updatedMillis, boolean isEmpty) {
    return -updatedMillis - (isEmpty ? EMPTY_CART_OFFSET : 0);
  }

  public static long toUpdatedMillis(long updateScore) {
    return -updateScore - (isEmptyCart(updateScore) ? EMPTY_CART_OFFSET : 0);
  }

  static boolean isEmptyCart(long updateScore) {
    return updateScore < -EMPTY_CART_OFFSET / 2;
  }
}
