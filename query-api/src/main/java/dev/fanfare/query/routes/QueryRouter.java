package dev.fanfare.query.routes;

import dev.fanfare.features.query.Query;
import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.query.http.ChunkedResponseWriter;
import dev.fanfare.query.http.CsvRenderer;
import dev.fanfare.query.http.GzipEncoding;
import dev.fanfare.query.http.PageEventStream;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.RequestParameters;
import dev.fanfare.query.http.ResponseBody;
import dev.fanfare.query.http.ResponseFormat;
import dev.fanfare.query.http.Responses;
import dev.fanfare.query.http.RouteLabel;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/**
 * Adds GET routes under {@code /v1}, and gives them authorization, content negotiation, caching and
 * ETags. Every route declares its {@link RouteAccess}.
 */
final class QueryRouter {
  private static final CharSequence CACHE_CONTROL_REVALIDATE =
      HttpHeaders.createOptimized("private, no-cache");
  private static final CharSequence NEGOTIATED_HEADERS =
      HttpHeaders.createOptimized("accept, accept-encoding");

  /**
   * Validates a request's parameters and returns the query that produces its response. A query
   * parameter that {@link #parse} has not read when it returns is rejected.
   */
  interface QueryEndpoint {
    Query<ResponseBody> parse(QueryRequest request);
  }

  /** Everything that a response depends on, apart from the state in Redis. */
  private record ResponseCacheKey(
      String uri, boolean isAnonymous, boolean isCsv, boolean acceptsGzip) {}

  private final Router router;
  private final ReadGuard guard;
  private final QueryExecutor queryExecutor;
  private final ChunkedResponseWriter responseWriter;

  QueryRouter(
      Router router,
      ReadGuard guard,
      QueryExecutor queryExecutor,
      ChunkedResponseWriter responseWriter) {
    this.router = router;
    this.guard = guard;
    this.queryExecutor = queryExecutor;
    this.responseWriter = responseWriter;
  }

  /** Adds an uncached JSON route, for a read that costs no more than validating a cache entry. */
  void addLookup(String path, RouteAccess access, QueryEndpoint endpoint) {
    addHandler(
        path,
        access,
        (ctx, request) -> {
          ResponseFormat.requireJsonAccepted(ctx);
          Query<ResponseBody> query = parseRequest(path, endpoint, request);
          Responses.respondWhenComplete(
              ctx,
              queryExecutor.execute(GzipEncoding.isAccepted(ctx) ? toGzipQuery(query) : query),
              body -> sendBody(ctx, ResponseFormat.JSON, body));
        });
  }

  /** Adds a JSON route whose response is cached until a shard commits. */
  void addObject(String path, RouteAccess access, QueryEndpoint endpoint) {
    addCachedRoute(path, access, endpoint, List.of(ResponseFormat.JSON));
  }

  /** Adds a cached route whose response has {@code items}, as JSON or CSV. */
  void addList(String path, RouteAccess access, QueryEndpoint endpoint) {
    addCachedRoute(path, access, endpoint, List.of(ResponseFormat.JSON, ResponseFormat.CSV));
  }

  /** Adds a list route that can also stream its first page as server-sent events. */
  void addStreamableList(String path, RouteAccess access, QueryEndpoint endpoint) {
    addCachedRoute(path, access, endpoint, List.of(ResponseFormat.values()));
  }

  /**
   * Adds a route whose {@code handler} rejects unused parameters and writes the response itself.
   */
  void addHandler(
      String path, RouteAccess access, BiConsumer<RoutingContext, QueryRequest> handler) {
    RouteLabel label = RouteLabel.of(HttpMethod.GET, "/v1" + path);
    router
        .get("/v1" + path)
        .handler(
            ctx -> {
              label.attachTo(ctx);
              RequestParameters parameters = new RequestParameters(ctx);
              boolean isAnonymous = guard.admitRead(ctx, () -> access.isPublic(parameters));
              handler.accept(ctx, new QueryRequest(parameters, isAnonymous));
            });
  }

  /**
   * Returns the query of {@code request}. Under {@code /users}, an erased user reads as unknown.
   */
  private static Query<ResponseBody> parseRequest(
      String path, QueryEndpoint endpoint, QueryRequest request) {
    Query<ResponseBody> query = endpoint.parse(request);
    request.parameters().rejectUnused();
    if (!path.startsWith("/users/:user")) {
      return query;
    }
    String user = request.parameters().getPathName("user");
    String other = path.endsWith("/:other") ? request.parameters().getPathName("other") : user;
    return queries ->
        query.execute(
            queries.hiddenUsers().isErased(user) || queries.hiddenUsers().isErased(other)
                ? queries.withEmptyGeneration()
                : queries);
  }

  private void addCachedRoute(
      String path, RouteAccess access, QueryEndpoint endpoint, List<ResponseFormat> formats) {
    addHandler(
        path,
        access,
        (ctx, request) ->
            respondFromCache(
                ctx,
                request,
                ResponseFormat.negotiate(ctx, formats),
                parseRequest(path, endpoint, request)));
  }

  private void respondFromCache(
      RoutingContext ctx,
      QueryRequest request,
      ResponseFormat format,
      Query<ResponseBody> jsonQuery) {
    boolean isCsv = format == ResponseFormat.CSV;
    boolean acceptsGzip = format != ResponseFormat.EVENT_STREAM && GzipEncoding.isAccepted(ctx);
    Query<ResponseBody> identityQuery = isCsv ? toCsvQuery(jsonQuery) : jsonQuery;
    Query<ResponseBody> query = acceptsGzip ? toGzipQuery(identityQuery) : identityQuery;
    ResponseCacheKey key =
        new ResponseCacheKey(ctx.request().uri(), request.isAnonymous(), isCsv, acceptsGzip);
    if (format == ResponseFormat.EVENT_STREAM) {
      Pagination.requireFirstPage(request.parameters());
      PageEventStream.open(ctx, responseWriter, () -> queryExecutor.executeCached(key, query));
    } else {
      Responses.respondWhenComplete(
          ctx, queryExecutor.executeCached(key, query), body -> sendBody(ctx, format, body));
    }
  }

  private static Query<ResponseBody> toCsvQuery(Query<ResponseBody> jsonQuery) {
    return queries ->
        jsonQuery
            .execute(queries)
            .thenApplyAsync(CsvRenderer::render, queries.reader().getWorkers());
  }

  private static Query<ResponseBody> toGzipQuery(Query<ResponseBody> identityQuery) {
    return queries ->
        identityQuery
            .execute(queries)
            .thenCompose(
                body ->
                    GzipEncoding.isCompressible(body.content())
                        ? CompletableFuture.supplyAsync(
                            body::toGzipped, queries.reader().getWorkers())
                        : CompletableFuture.completedFuture(body));
  }

  private void sendBody(RoutingContext ctx, ResponseFormat format, ResponseBody body) {
    if (!ChunkedResponseWriter.isOpen(ctx)) {
      return;
    }
    HttpServerResponse response = ctx.response();
    byte[] content = body.content();
    if (body.matchesIfNoneMatch(ctx.request())) {
      setHeaders(ctx, format, body).setStatusCode(304).end();
    } else if (ChunkedResponseWriter.isLarge(content)) {
      String length = Integer.toString(content.length);
      responseWriter
          .write(
              ctx,
              content,
              () -> setHeaders(ctx, format, body).putHeader(HttpHeaders.CONTENT_LENGTH, length))
          .onSuccess(written -> response.end());
    } else {
      setHeaders(ctx, format, body).end(Buffer.buffer(content));
    }
  }

  private static HttpServerResponse setHeaders(
      RoutingContext ctx, ResponseFormat format, ResponseBody body) {
    HttpServerResponse response = ctx.response();
    response
        .headers()
        .set(HttpHeaders.CONTENT_TYPE, format.contentType)
        .set(HttpHeaders.ETAG, body.etag())
        .set(HttpHeaders.CACHE_CONTROL, CACHE_CONTROL_REVALIDATE)
        .add(HttpHeaders.VARY, NEGOTIATED_HEADERS);
    if (body.isGzipped()) {
      GzipEncoding.setContentEncoding(response);
    }
    if (format == ResponseFormat.CSV && body.next() != null) {
      response.putHeader(
          "Link", "<" + Pagination.buildNextLink(ctx, body.next()) + ">; rel=\"next\"");
    }
    return response;
  }
}
