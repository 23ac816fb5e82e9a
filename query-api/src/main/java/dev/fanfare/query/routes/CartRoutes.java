package dev.fanfare.query.routes;

import dev.fanfare.events.Json;
import dev.fanfare.features.query.Query;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.ResponseBody;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;

/** Routes for a user's cart, and for the list of carts. */
final class CartRoutes {
  private CartRoutes() {}

  static void register(QueryRouter routes) {
    routes.addList("/users/:user/cart", RouteAccess.PRIVATE, CartRoutes::getCart);
    routes.addList("/carts", RouteAccess.PRIVATE, CartRoutes::listCarts);
  }

  private static Query<ResponseBody> getCart(QueryRequest request) {
    String user = request.parameters().getPathName("user");
    return queries ->
        queries
            .carts()
            .fetchCart(user)
            .thenApply(
                cart -> ResponseBody.of(Json.write(cart), List.of("item", "quantity"), null));
  }

  private static Query<ResponseBody> listCarts(QueryRequest request) {
    Function<ZoneId, Instant> updatedBefore = request.parameters().getTime("updated_before");
    Pagination pagination = new Pagination(request.parameters(), "carts");
    return queries ->
        queries
            .carts()
            .listCarts(
                updatedBefore == null
                    ? Instant.MAX
                    : updatedBefore.apply(queries.reader().getSettings().getZone()),
                pagination.getPageRequest())
            .thenApply(
                page ->
                    pagination.renderPage(page, List.of("user", "updated", "lines", "quantity")));
  }
}
