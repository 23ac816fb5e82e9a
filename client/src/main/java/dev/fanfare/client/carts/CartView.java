package dev.fanfare.client.carts;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cart's items by name, their number and total quantity. {@code updated} is null if the cart has
 * no event.
 */
public record CartView(List<CartItem> items, long lines, long quantity, @Nullable Instant updated) {
  /** One line of a cart. */
  public record CartItem(String item, long quantity) {}
}
