package dev.fanfare.gateway;

import dev.fanfare.events.Refusal;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.Responses;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.RefillMarker;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;

/** The liveness and readiness probes. They require no key, so they do not disclose a reason. */
final class HealthRoutes {
  private static final int READINESS_TIMEOUT_SECONDS = 2;

  private HealthRoutes() {}

  /** Adds {@code /healthz}, which depends on neither Kafka nor Redis. */
  static void mountLiveness(Router router) {
    router.get("/healthz").method(HttpMethod.HEAD).handler(ctx -> sendResult(ctx, true));
  }

  /** Adds {@code /readyz}, which succeeds while reads do, or always with {@code exclude=redis}. */
  static void mountReadiness(Router router, NamespaceStore store) {
    RefillMarker refillMarker = new RefillMarker(store);
    router
        .get("/readyz")
        .method(HttpMethod.HEAD)
        .handler(ctx -> handleReadiness(ctx, refillMarker));
  }

  private static void handleReadiness(RoutingContext ctx, RefillMarker refillMarker) {
    String excluded = ctx.request().getParam("exclude", "");
    if (excluded.equals("redis")) {
      sendResult(ctx, true);
    } else if (excluded.isEmpty()) {
      Responses.respondWhenComplete(
          ctx,
          refillMarker
              .fetchReadableGeneration()
              .orTimeout(READINESS_TIMEOUT_SECONDS, TimeUnit.SECONDS)
              .handle((generation, failure) -> failure == null),
          isReady -> sendResult(ctx, isReady));
    } else {
      throw ProblemException.invalidParameter(
          "exclude", "must be redis, not " + Refusal.quote(excluded));
    }
  }

  private static void sendResult(RoutingContext ctx, boolean isOk) {
    ctx.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    Responses.sendBytes(
        ctx,
        isOk ? 200 : 503,
        "text/plain",
        (isOk ? "ok\n" : "not ready; see /v1/status\n").getBytes(StandardCharsets.UTF_8));
  }
}
