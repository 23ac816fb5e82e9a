package dev.fanfare.query.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.ProblemWriter;
import dev.fanfare.query.http.ResponseFormat;
import dev.fanfare.query.http.Responses;
import dev.fanfare.store.status.StatusQuery;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** {@code GET /v1/status}. */
final class StatusRoutes {
  private StatusRoutes() {}

  static void register(
      QueryRouter routes, StatusQuery statusQuery, Supplier<HttpRejectionCounts> rejectionCounts) {
    routes.addHandler(
        "/status",
        RouteAccess.PRIVATE,
        (ctx, request) -> {
          ResponseFormat.requireJsonAccepted(ctx);
          request.parameters().rejectUnused();
          Responses.respondWhenComplete(
              ctx,
              StatusReport.fetch(statusQuery),
              report -> sendStatus(ctx, report, rejectionCounts.get()));
        });
  }

  private static void sendStatus(
      RoutingContext ctx, StatusReport report, HttpRejectionCounts rejectionCounts) {
    StatusQuery.PipelineStatus status = report.pipeline();
    ObjectNode json = StatusJson.of(report).putPOJO("http", rejectionCounts);
    if (status.ready()) {
      ctx.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
      Responses.sendJson(ctx, 200, json);
    } else {
      Map<String, Object> extensions = new LinkedHashMap<>();
      json.forEachEntry(extensions::put);
      ProblemWriter.sendProblem(
          ctx.request(),
          new ProblemException(503, "not_ready", String.valueOf(status.reason())),
          extensions);
    }
  }
}
