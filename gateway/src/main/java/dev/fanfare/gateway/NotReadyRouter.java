package dev.fanfare.gateway;

import dev.fanfare.query.http.FailureHandlers;
import dev.fanfare.query.http.Responses;
import dev.fanfare.store.NotReadyException;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.util.Map;

/**
 * The routes of a gateway that cannot use its namespace yet. They expose no data, so need no key.
 */
final class NotReadyRouter {
  private NotReadyRouter() {}

  static Router createRouter(Vertx vertx, String reason) {
    Router router = Router.router(vertx);
    HealthRoutes.mountLiveness(router);
    router
        .get("/v1/status")
        .handler(ctx -> Responses.sendJson(ctx, 503, Map.of("ready", false, "reason", reason)));
    router.route().handler(ctx -> ctx.fail(new NotReadyException(reason, false)));
    FailureHandlers.install(router);
    return router;
  }
}
