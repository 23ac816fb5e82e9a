package dev.fanfare.query.dashboard;

import dev.fanfare.query.http.GzipEncoding;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.ResponseBody;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.MimeMapping;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;

/** Serves the dashboard and the API reference. They contain no data, so they require no key. */
public final class DashboardRoutes {
  private static final String ASSETS_PREFIX = "/assets/";
  private static final String SAME_ORIGIN_CSP =
      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; img-src 'self'";

  /** With Trusted Types, the browser rejects any conversion of a string to markup. */
  private static final String DASHBOARD_CSP =
      SAME_ORIGIN_CSP + "; require-trusted-types-for 'script'";

  /**
   * Omits Trusted Types and allows data URLs: Swagger UI renders Markdown, and its style sheet
   * embeds images.
   */
  private static final String API_REFERENCE_CSP = SAME_ORIGIN_CSP + " data:";

  private final StaticAssetCache assets = new StaticAssetCache();

  public void mount(Router router) {
    addRoute(router, "/").handler(ctx -> serveFile(ctx, "index.html", DASHBOARD_CSP));
    addRoute(router, "/docs").handler(this::handleApiReference);
    addRoute(router, "/openapi.json")
        .handler(ctx -> serveFile(ctx, StaticAssetCache.OPENAPI, DASHBOARD_CSP));
    addRoute(router, ASSETS_PREFIX + "*").handler(this::handleAsset);
  }

  private static Route addRoute(Router router, String path) {
    return router.get(path).method(HttpMethod.HEAD);
  }

  /**
   * Serves {@code /docs}, and redirects {@code /docs/} to it. Links are relative, to work under a
   * proxy's path prefix, so a trailing slash would change their targets.
   */
  private void handleApiReference(RoutingContext ctx) {
    if (ctx.request().path().endsWith("/")) {
      ctx.response().setStatusCode(302).putHeader(HttpHeaders.LOCATION, "../docs").end();
    } else {
      serveFile(ctx, "docs.html", API_REFERENCE_CSP);
    }
  }

  private void handleAsset(RoutingContext ctx) {
    String path = ctx.request().path();
    String name = path.startsWith(ASSETS_PREFIX) ? path.substring(ASSETS_PREFIX.length()) : "";
    if (!StaticAssetCache.isAssetName(name)) {
      throw ProblemException.notFound("file", name);
    }
    serveFile(ctx, name, DASHBOARD_CSP);
  }

  private void serveFile(RoutingContext ctx, String name, String policy) {
    boolean acceptsGzip = GzipEncoding.isAccepted(ctx);
    ctx.vertx()
        .executeBlocking(() -> assets.getAsset(name, acceptsGzip), false)
        .onSuccess(file -> sendFile(ctx, name, file, policy))
        .onFailure(ctx::fail);
  }

  private static void sendFile(RoutingContext ctx, String name, ResponseBody file, String policy) {
    HttpServerResponse response = ctx.response();
    if (response.closed()) {
      return;
    }
    response
        .putHeader(HttpHeaders.ETAG, file.etag())
        .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
        .putHeader("Content-Security-Policy", policy)
        .putHeader("Referrer-Policy", "same-origin");
    response.headers().add(HttpHeaders.VARY, HttpHeaders.ACCEPT_ENCODING);
    if (file.matchesIfNoneMatch(ctx.request())) {
      response.setStatusCode(304).end();
    } else {
      if (file.isGzipped()) {
        GzipEncoding.setContentEncoding(response);
      }
      String type = MimeMapping.mimeTypeForFilename(name) + "; charset=utf-8";
      response.putHeader(HttpHeaders.CONTENT_TYPE, type).end(Buffer.buffer(file.content()));
    }
  }
}
