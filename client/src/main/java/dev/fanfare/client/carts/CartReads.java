package dev.fanfare.client.carts;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.fanfare.client.http.HttpTransport;
import dev.fanfare.client.http.Resource;
import dev.fanfare.client.paging.ItemPage;
import dev.fanfare.client.paging.Pager;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads carts. */
public final class CartReads {
  private final HttpTransport transport;

  public CartReads(HttpTransport transport) {
    this.transport = transport;
  }

  /** Returns the cart of {@code user}. */
  public CartView getCart(String user) {
    return transport.getValue(Resource.of("users", user, "cart"), CartView.class);
  }

  /** Lists the non-empty carts, least recently updated first. */
  public Pager<CartInfo, ItemPage<CartInfo>> listCarts() {
    return listCarts(null);
  }

  /** Lists only the carts last updated before {@code updatedBefore}, unless it is null. */
  public Pager<CartInfo, ItemPage<CartInfo>> listCarts(@Nullable Instant updatedBefore) {
    return new Pager<>(
        transport,
        Resource.of("carts").withParameter("updated_before", updatedBefore),
        new TypeReference<ItemPage<CartInfo>>() {});
  }
}
