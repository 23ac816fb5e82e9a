package dev.fanfare.query.http;

import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;

/**
 * The operation that a request has matched, such as {@code GET /v1/posts/{post}}, for metrics. The
 * router's own current route is lost when a request fails.
 */
public record RouteLabel(String value) {
  private static final String CONTEXT_KEY = "route-label";

  /** Returns the label of {@code method} and the router's {@code pathPattern}. */
  public static RouteLabel of(HttpMethod method, String pathPattern) {
    return new RouteLabel(method.name() + " " + pathPattern.replaceAll(":(\\w+)", "{$1}"));
  }

  public void attachTo(RoutingContext ctx) {
    ctx.put(CONTEXT_KEY, value);
  }

  /** Returns the label that is attached to {@code ctx}, or "other". */
  public static String getAttachedValue(RoutingContext ctx) {
    return ctx.get(CONTEXT_KEY, "other");
  }
}
