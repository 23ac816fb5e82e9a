package dev.fanfare.gateway;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.PATCH;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;

import dev.fanfare.gateway.ingest.EventRoutes;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.RequestParameters;
import dev.fanfare.query.http.ResponseFormat;
import dev.fanfare.query.http.RouteLabel;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Adds the routes that require the write key. A read-only gateway adds them too, and responds with
 * 403 {@code read_only}.
 */
final class WriteRouter {
  private final Router router;
  private final AccessControl access;

  WriteRouter(Router router, AccessControl access) {
    this.router = router;
    this.access = access;
  }

  void mount(@Nullable EventRoutes events, @Nullable ToolkitRoutes toolkit) {
    addRoute(POST, "/v1/events", events, EventRoutes::handleEvents, "wait", "timeout");
    addRoute(POST, "/v1/sync", events, EventRoutes::handleSync, "timeout");
    addRoute(GET, "/v1/cache/:key", toolkit, ToolkitRoutes::getCached, "fields");
    addRoute(PUT, "/v1/cache/:key", toolkit, ToolkitRoutes::putCached, "ttl");
    addRoute(PATCH, "/v1/cache/:key", toolkit, ToolkitRoutes::patchCached, "ttl");
    addRoute(DELETE, "/v1/cache/:key", toolkit, ToolkitRoutes::deleteCached);
    addRoute(GET, "/v1/cache", toolkit, ToolkitRoutes::getAllCached, "key");
    addRoute(PUT, "/v1/cache", toolkit, ToolkitRoutes::putAllCached, "ttl");
    addRoute(POST, "/v1/sessions", toolkit, ToolkitRoutes::createSession, "ttl");
    addRoute(GET, "/v1/sessions/:id", toolkit, ToolkitRoutes::getSession, "fields");
    addRoute(PATCH, "/v1/sessions/:id", toolkit, ToolkitRoutes::patchSession);
    addRoute(DELETE, "/v1/sessions/:id", toolkit, ToolkitRoutes::deleteSession);
    addRoute(POST, "/v1/locks/:name", toolkit, ToolkitRoutes::acquireLock, "ttl", "wait");
    addRoute(PUT, "/v1/locks/:name/:token", toolkit, ToolkitRoutes::extendLock, "ttl");
    addRoute(DELETE, "/v1/locks/:name/:token", toolkit, ToolkitRoutes::releaseLock);
    addRoute(POST, "/v1/lists/:name", toolkit, ToolkitRoutes::pushItem);
    addRoute(POST, "/v1/lists/:name/pop", toolkit, ToolkitRoutes::popItem, "from", "wait");
    addRoute(GET, "/v1/lists/:name", toolkit, ToolkitRoutes::listItems, "limit", "page", "cursor");
    addRoute(POST, "/v1/serials/:name", toolkit, ToolkitRoutes::allocateSerials, "count");
  }

  /**
   * Adds a route. Its {@code queryParameters} are declared, so that any other is rejected before
   * {@code handler} has an effect.
   */
  private <R> void addRoute(
      HttpMethod method,
      String path,
      @Nullable R routes,
      BiConsumer<R, RoutingContext> handler,
      String... queryParameters) {
    RouteLabel label = RouteLabel.of(method, path);
    router
        .route(method, path)
        .handler(
            ctx -> {
              label.attachTo(ctx);
              access.requireWriteKey(ctx);
              if (routes == null) {
                throw new ProblemException(
                    403,
                    "read_only",
                    "this server runs with --read-only; send the request to a writable server");
              }
              if (method.equals(GET)) {
                ResponseFormat.requireJsonAccepted(ctx);
              }
              new RequestParameters(ctx).rejectUnused(queryParameters);
              handler.accept(routes, ctx);
            });
  }
}
