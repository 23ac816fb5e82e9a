package dev.fanfare.gateway;

import dev.fanfare.events.Namespace;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Settings;
import dev.fanfare.features.Features;
import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.gateway.http.ConcurrencyLimiter;
import dev.fanfare.gateway.http.ConnectionLimiter;
import dev.fanfare.gateway.http.RequestBodyReader;
import dev.fanfare.gateway.http.RequestMemoryBudget;
import dev.fanfare.gateway.ingest.EventPublisher;
import dev.fanfare.gateway.ingest.EventRoutes;
import dev.fanfare.gateway.ingest.SyncCoalescer;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.Manifest;
import dev.fanfare.query.dashboard.DashboardRoutes;
import dev.fanfare.query.http.FailureHandlers;
import dev.fanfare.query.http.PercentEncoding;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.RequestParameters;
import dev.fanfare.query.http.ResponseFormat;
import dev.fanfare.query.http.Responses;
import dev.fanfare.query.http.RouteLabel;
import dev.fanfare.query.routes.QueryApi;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.status.RequestBarrier;
import dev.fanfare.store.status.RequestOutcomeReader;
import dev.fanfare.store.status.StatusQuery;
import dev.fanfare.store.status.SyncBarrier;
import dev.fanfare.toolkit.Toolkit;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Creates the router and owns its dependencies. The order of the routes determines which require a
 * key.
 */
final class RouterFactory implements AutoCloseable {
  private static final long GENERATION_POLL_MILLIS = 1000;
  private static final CharSequence TYPE_OPTIONS =
      HttpHeaders.createOptimized("x-content-type-options");
  private static final CharSequence NO_SNIFF = HttpHeaders.createOptimized("nosniff");

  private final Vertx vertx;
  private final ConnectionLimiter connectionLimiter;
  private final HeapBudget heapBudget;
  private final RequestMemoryBudget bodyBudget;
  private final ConcurrencyLimiter waitLimiter = new ConcurrencyLimiter("waiting requests");
  private final ConcurrencyLimiter streamLimiter = new ConcurrencyLimiter("open streams");
  private final Deque<Runnable> closers = new ArrayDeque<>();

  RouterFactory(Vertx vertx, ConnectionLimiter connectionLimiter, HeapBudget heapBudget) {
    this.vertx = vertx;
    this.connectionLimiter = connectionLimiter;
    this.heapBudget = heapBudget;
    bodyBudget = new RequestMemoryBudget("request bodies", heapBudget.getRequestBytes());
  }

  Router createRouter(
      GatewayOptions options, Redis redis, Namespace namespace, @Nullable EventLog log) {
    NamespaceStore store = new NamespaceStore(redis, namespace);
    closers.push(store::close);
    Supplier<ZoneId> zone = watchGeneration(log, store);
    EventPublisher publisher = log == null ? null : new EventPublisher(log);
    StatusQuery status =
        new StatusQuery(store, () -> publisher == null ? null : publisher.getOutageReason());
    MetricsEndpoint metrics = createMetrics(status);
    AccessControl access = new AccessControl(options);
    OriginFilter originFilter = new OriginFilter(options);
    Router router = Router.router(vertx);
    router.route().handler(ctx -> beginRequest(ctx, metrics, access, originFilter));

    Executor smallBodyExecutor = createWorkerPool("fanfare-small-writes");
    if (log == null || publisher == null) {
      new WriteRouter(router, access).mount(null, null);
    } else {
      closers.push(publisher::close);
      Toolkit toolkit = Toolkit.open(redis, namespace);
      closers.push(toolkit::close);
      RequestBodyReader bodyReader =
          new RequestBodyReader(bodyBudget, createWorkerPool("fanfare-large-writes"));
      SyncBarrier syncBarrier = Features.createSyncBarrier(store, log::listEndOffsets);
      var dependencies =
          new EventRoutes.IngestDependencies(
              publisher,
              new SyncCoalescer(syncBarrier),
              new RequestBarrier(store, syncBarrier),
              new RequestOutcomeReader(store),
              zone);
      new WriteRouter(router, access)
          .mount(
              new EventRoutes(
                  dependencies, bodyReader, smallBodyExecutor, waitLimiter, metrics::countEvents),
              new ToolkitRoutes(toolkit, bodyReader, waitLimiter, heapBudget));
    }

    // These routes require no key.
    new DashboardRoutes().mount(router);
    QueryExecutor queryExecutor = new QueryExecutor(store, heapBudget);
    ShortLinkRoutes links =
        new ShortLinkRoutes(
            queryExecutor, publisher, smallBodyExecutor, metrics::countDroppedClick);
    RouteLabel redirectLabel = RouteLabel.of(HttpMethod.GET, "/s/:code");
    router
        .get("/s/:code")
        .method(HttpMethod.HEAD)
        .handler(
            ctx -> {
              redirectLabel.attachTo(ctx);
              links.handleRedirect(ctx);
            });
    router.get("/v1/status").handler(ctx -> handleAnonymousStatus(ctx, access, status));

    new QueryApi(queryExecutor, status, heapBudget)
        .mount(
            router,
            metrics::getRejectionCounts,
            (ctx, isPublic) -> {
              boolean isAnonymous = access.authorizeRead(ctx, isPublic);
              limitStreams(ctx);
              return isAnonymous;
            });

    // The probes require no key. They follow the reads, which the router then matches sooner.
    HealthRoutes.mountLiveness(router);
    HealthRoutes.mountReadiness(router, store);

    // Every other request requires a key, even if it matches no route.
    router.route().handler(access::requireReadKey);
    router.get("/metrics").handler(metrics::handleScrape);

    router.route().failureHandler(ToolkitRoutes::handleFailure);
    RequestParameters.disablePathNormalization(router);
    FailureHandlers.install(router);
    return router;
  }

  private static void beginRequest(
      RoutingContext ctx,
      MetricsEndpoint metrics,
      AccessControl access,
      OriginFilter originFilter) {
    ctx.response().putHeader(TYPE_OPTIONS, NO_SNIFF);
    metrics.observeRequest(ctx);
    // The router's own error for an invalid escape would not name the parameter. Parsing the query
    // throws one that does; if it succeeds, the escape is in the path.
    if (PercentEncoding.decode(ctx.request().uri()) == null) {
      var unused = new RequestParameters(ctx);
      throw ProblemException.invalidParameter(
          "path",
          "is not percent-encoded UTF-8 (write % itself as %25): "
              + Refusal.quote(ctx.request().uri()));
    }
    access.rejectProxiedWithoutKeys(ctx);
    originFilter.checkRequest(ctx);
  }

  /** Responds with only {@code ready} if a key is required and none was sent. */
  private static void handleAnonymousStatus(
      RoutingContext ctx, AccessControl access, StatusQuery status) {
    if (access.canRead(ctx) || ctx.request().headers().contains(HttpHeaders.AUTHORIZATION)) {
      ctx.next();
    } else {
      ResponseFormat.requireJsonAccepted(ctx);
      new RequestParameters(ctx).rejectUnused();
      Responses.respondWhenComplete(
          ctx,
          status.fetchStatus(),
          result ->
              Responses.sendJson(ctx, result.ready() ? 200 : 503, Map.of("ready", result.ready())));
    }
  }

  private void limitStreams(RoutingContext ctx) {
    for (String accept : ctx.request().headers().getAll(HttpHeaders.ACCEPT)) {
      if (accept.toLowerCase(Locale.ROOT).contains("text/event-stream")) {
        streamLimiter.acquirePermit(ctx);
        break;
      }
    }
  }

  private MetricsEndpoint createMetrics(StatusQuery status) {
    MetricsEndpoint metrics = new MetricsEndpoint(status);
    metrics.registerGauge(
        "connections", "Open connections.", connectionLimiter::getConnectionCount);
    metrics.registerGauge("streams", "Open event streams.", streamLimiter::getAcquiredCount);
    metrics.registerGauge(
        "waiting_requests",
        "Syncs, pops and locks that are waiting.",
        waitLimiter::getAcquiredCount);
    metrics.registerGauge(
        "body_bytes", "Bytes reserved for request bodies and receipts.", bodyBudget::getUsedBytes);
    return metrics;
  }

  /**
   * Returns the time zone for timestamps without an offset. The active generation is polled,
   * because a rebuild can change the zone, and so that {@code store} learns of a compaction without
   * a query.
   */
  private Supplier<ZoneId> watchGeneration(@Nullable EventLog log, NamespaceStore store) {
    var zone = new AtomicReference<>(Settings.DEFAULTS.getZone());
    if (log != null) {
      Manifest manifest = log.fetchManifest();
      zone.set(manifest.active().settings().getZone());
      store.addObsoleteIds(log.listObsoleteGenerationIds(manifest));
    }
    vertx.setPeriodic(
        GENERATION_POLL_MILLIS,
        tick -> {
          var unused =
              store
                  .fetchActiveGeneration()
                  .thenAccept(generation -> zone.set(generation.settings().getZone()));
        });
    return zone::get;
  }

  /**
   * Creates a pool with one thread per core. Its queue is bounded indirectly, by {@link
   * #bodyBudget} and the limit on pending clicks.
   */
  private Executor createWorkerPool(String name) {
    ExecutorService pool =
        Executors.newFixedThreadPool(
            Runtime.getRuntime().availableProcessors(), new DefaultThreadFactory(name, true));
    closers.push(pool::shutdownNow);
    return pool;
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }
}
