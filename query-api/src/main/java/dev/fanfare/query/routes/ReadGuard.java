package dev.fanfare.query.routes;

import io.vertx.ext.web.RoutingContext;
import java.util.function.BooleanSupplier;

/** The server's authorization and admission check, which runs before every read route. */
public interface ReadGuard {
  /**
   * Admits the request, or throws {@link dev.fanfare.query.http.ProblemException}.
   *
   * @param isPublic whether the route's {@link RouteAccess} declares this request public. It parses
   *     parameters and may throw, so it is evaluated only under {@code --public-reads}
   * @return true if the request is anonymous: it has no key, and only {@code --public-reads} admits
   *     it
   */
  boolean admitRead(RoutingContext ctx, BooleanSupplier isPublic);
}
