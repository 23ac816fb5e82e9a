package dev.fanfare.query.routes;

import dev.fanfare.query.http.RequestParameters;
import java.util.function.Predicate;

/** Declares which requests to a route {@code --public-reads} allows without a key. */
public interface RouteAccess {
  /** Every request requires a key. */
  RouteAccess PRIVATE = parameters -> false;

  /** A request is public unless it has {@code viewer}, which reveals one user's votes and likes. */
  RouteAccess PUBLIC = parameters -> !parameters.has("viewer");

  /** Returns whether a request with {@code parameters} is public. */
  boolean isPublic(RequestParameters parameters);

  /** Returns this access, but private for the requests that match {@code isPrivate}. */
  default RouteAccess except(Predicate<RequestParameters> isPrivate) {
    return parameters -> !isPrivate.test(parameters) && isPublic(parameters);
  }
}
