package dev.fanfare.query.http;

import dev.fanfare.events.Refusal;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;

/** Responds with a problem to every request that fails or matches no route. */
public final class FailureHandlers {
  private FailureHandlers() {}

  /** Installs the handlers. Call this after all routes are added to {@code router}. */
  public static void install(Router router) {
    List<Route> routes = router.getRoutes();
    Handler<RoutingContext> unmatchedHandler =
        ctx -> ProblemWriter.sendProblem(ctx.request(), createUnmatchedProblem(ctx, routes));
    router.route().failureHandler(FailureHandlers::handleFailure);
    router.errorHandler(404, unmatchedHandler);
    router.errorHandler(405, unmatchedHandler);
    router.uncaughtErrorHandler(FailureHandlers::handleFailure);
  }

  private static void handleFailure(RoutingContext ctx) {
    int status = ctx.statusCode();
    boolean rejectedByRouter =
        status >= 400 && status < 500 && !(ctx.failure() instanceof ProblemException);
    ProblemWriter.sendProblem(
        ctx.request(),
        rejectedByRouter || ctx.failure() == null
            ? new ProblemException(
                status >= 400 ? status : 400,
                status == 404 ? "not_found" : "bad_request",
                "the request's path, query or Host header is invalid")
            : ProblemMapper.toProblem(ctx.failure()));
  }

  /**
   * Returns a 405 if the path matches a route under another method, otherwise a 404. The router's
   * own status is unreliable: any later route that matches resets its 405.
   */
  private static ProblemException createUnmatchedProblem(RoutingContext ctx, List<Route> routes) {
    String path = String.valueOf(ctx.request().path());
    List<String> methods =
        routes.stream()
            .filter(route -> route.getPath() != null && route.methods() != null)
            .filter(route -> matchesPattern(route.getPath(), path))
            .flatMap(route -> route.methods().stream().map(HttpMethod::name))
            .distinct()
            .toList();
    if (methods.isEmpty() || methods.contains(ctx.request().method().name())) {
      return ProblemException.notFound("no route matches " + Refusal.quote(path) + "; see /docs");
    }
    String allow = String.join(", ", methods);
    ctx.response().putHeader(HttpHeaders.ALLOW, allow);
    return new ProblemException(
        405, "method_not_allowed", Refusal.quote(path) + " allows only " + allow);
  }

  private static boolean matchesPattern(String pattern, String path) {
    String[] patternSegments = pattern.split("/", -1);
    String[] pathSegments = path.split("/", -1);
    boolean matches = patternSegments.length == pathSegments.length;
    for (int i = 0; matches && i < patternSegments.length; i++) {
      matches =
          patternSegments[i].startsWith(":")
              ? !pathSegments[i].isEmpty()
              : patternSegments[i].equals(pathSegments[i]);
    }
    return matches;
  }
}
