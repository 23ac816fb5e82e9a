package dev.fanfare.gateway;

import dev.fanfare.events.Namespace;
import dev.fanfare.events.Unusable;
import dev.fanfare.gateway.http.ConnectionLimiter;
import dev.fanfare.log.EventLog;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.ProblemWriter;
import dev.fanfare.redis.Futures;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.HeapBudget;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.Router;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The HTTP server, with one event loop for each core. */
public final class Gateway implements AutoCloseable {
  private static final int MAX_REQUEST_LINE_BYTES = 32 * 1024;
  private static final int MAX_HEADER_BYTES = 16 * 1024;

  /** Exceeds every wait timeout. Closes a connection whose client has stopped reading. */
  private static final int IDLE_TIMEOUT_SECONDS = 330;

  private static final int ACCEPT_BACKLOG = 4096;
  private static final int MAX_CHUNK_BYTES = 64 * 1024;
  private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(1);

  private final int eventLoopCount = Runtime.getRuntime().availableProcessors();
  private final Vertx vertx =
      Vertx.vertx(
          new VertxOptions()
              .setEventLoopPoolSize(eventLoopCount)
              .setFileSystemOptions(
                  new FileSystemOptions()
                      .setClassPathResolvingEnabled(false)
                      .setFileCachingEnabled(false)));
  private final ConnectionLimiter connectionLimiter;
  private final RouterFactory routerFactory;
  private final List<HttpServer> servers = new CopyOnWriteArrayList<>();

  private Gateway(HeapBudget heapBudget) {
    connectionLimiter = new ConnectionLimiter(heapBudget);
    routerFactory = new RouterFactory(vertx, connectionLimiter, heapBudget);
  }

  /** Starts a gateway that budgets the JVM's whole heap. */
  public static Gateway start(
      GatewayOptions options, Redis redis, Namespace namespace, @Nullable EventLog log) {
    return start(options, redis, namespace, log, HeapBudget.ofMaxHeap());
  }

  /**
   * Starts listening, or throws {@link Unusable}. The caller closes {@code redis} and {@code log}
   * after it has closed the gateway.
   *
   * @param log the namespace in Kafka, which must exist; null for a read-only gateway
   * @param heapBudget sizes the gateway's caches, buffers and connection limit
   */
  public static Gateway start(
      GatewayOptions options,
      Redis redis,
      Namespace namespace,
      @Nullable EventLog log,
      HeapBudget heapBudget) {
    return start(
        options,
        heapBudget,
        gateway -> gateway.routerFactory.createRouter(options, redis, namespace, log));
  }

  /** Starts a gateway that responds to every request with 503 and {@code reason}. */
  public static Gateway startNotReady(GatewayOptions options, String reason) {
    return start(
        options,
        HeapBudget.ofMaxHeap(),
        gateway -> NotReadyRouter.createRouter(gateway.vertx, reason));
  }

  private static Gateway start(
      GatewayOptions options, HeapBudget heapBudget, Function<Gateway, Router> routerSupplier) {
    Gateway gateway = new Gateway(heapBudget);
    try {
      gateway.listen(options, routerSupplier.apply(gateway));
      return gateway;
    } catch (RuntimeException e) {
      gateway.close();
      throw e;
    }
  }

  private void listen(GatewayOptions options, Router router) {
    HttpServerOptions serverOptions =
        new HttpServerOptions()
            .setAcceptBacklog(ACCEPT_BACKLOG)
            // Without multiplexing, the limits on a connection apply to one request at a time.
            .setHttp2ClearTextEnabled(false)
            .setMaxInitialLineLength(MAX_REQUEST_LINE_BYTES)
            .setMaxHeaderSize(MAX_HEADER_BYTES)
            .setMaxChunkSize(MAX_CHUNK_BYTES)
            .setIdleTimeout(IDLE_TIMEOUT_SECONDS);
    SocketAddress address =
        options.port() == 0
            ? SocketAddress.sharedRandomPort(1, options.host())
            : SocketAddress.inetSocketAddress(options.port(), options.host());
    try {
      awaitCompletion(
          vertx.deployVerticle(
              () ->
                  context ->
                      createServer(serverOptions, router).listen(address).onSuccess(servers::add),
              new DeploymentOptions().setInstances(eventLoopCount)));
    } catch (CompletionException e) {
      throw new Unusable(
          "cannot listen on %s: %s; choose another with --port or --host"
              .formatted(options, Futures.unwrapCause(e).getMessage()),
          e);
    }
    vertx.setPeriodic(
        ConnectionLimiter.SWEEP_INTERVAL.toMillis(),
        unused -> connectionLimiter.closeIdleConnections());
  }

  private HttpServer createServer(HttpServerOptions serverOptions, Router router) {
    return vertx
        .createHttpServer(serverOptions)
        .connectionHandler(connectionLimiter::registerConnection)
        .invalidRequestHandler(Gateway::handleInvalidRequest)
        // Connection resets by clients are routine, so they are not logged.
        .exceptionHandler(failure -> {})
        .requestHandler(request -> handleRequest(request, router));
  }

  private void handleRequest(HttpServerRequest request, Router router) {
    if (connectionLimiter.admitRequest(request)) {
      router.handle(request);
    }
  }

  /** Responds to a request that the HTTP decoder rejected. */
  private static void handleInvalidRequest(HttpServerRequest request) {
    Throwable cause = request.decoderResult().cause();
    ProblemException problem;
    if (cause instanceof TooLongHttpLineException) {
      problem =
          new ProblemException(
              414, "too_large", "the URL exceeds " + MAX_REQUEST_LINE_BYTES + " bytes");
    } else if (cause instanceof TooLongHttpHeaderException) {
      problem =
          new ProblemException(
              431, "too_large", "the headers exceed " + MAX_HEADER_BYTES + " bytes");
    } else {
      problem = new ProblemException(400, "bad_request", "the request is not valid HTTP/1.1");
    }
    ProblemWriter.sendProblemAndClose(request, problem);
  }

  public int port() {
    return servers.get(0).actualPort();
  }

  /**
   * Stops accepting requests, waits up to {@link #SHUTDOWN_TIMEOUT} for those in flight, and
   * releases all resources.
   */
  @Override
  public void close() {
    awaitCompletion(
        Future.join(servers.stream().map(server -> server.shutdown(SHUTDOWN_TIMEOUT)).toList())
            .otherwiseEmpty());
    routerFactory.close();
    awaitCompletion(vertx.close());
  }

  private static void awaitCompletion(Future<?> future) {
    future.toCompletionStage().toCompletableFuture().join();
  }
}
