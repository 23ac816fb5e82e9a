package dev.fanfare.cli.run;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fanfare.events.Unusable;
import dev.fanfare.gateway.metrics.Scrape;
import dev.fanfare.redis.Futures;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Serves {@code /healthz}, {@code /readyz} and {@code /metrics} for a service that has no API. */
final class MonitoringServer implements AutoCloseable {
  private static final int READINESS_TIMEOUT_SECONDS = 2;
  private static final String TEXT = "text/plain; charset=utf-8";

  /** Unbounded, so that checks that wait for a server's timeout cannot delay {@code /healthz}. */
  private final ExecutorService executor = Executors.newCachedThreadPool();

  private final HttpServer server;
  private volatile Supplier<Optional<String>> readinessCheck = () -> Optional.of("starting");
  private volatile Supplier<Scrape> scrapeSupplier = Scrape::new;

  /** Starts listening, as not ready. Throws {@link Unusable} if {@code address} is unavailable. */
  MonitoringServer(InetSocketAddress address) {
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new Unusable(
          "cannot listen on %s:%d: %s; choose another with --metrics-port or --metrics-host"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
    server.createContext("/", this::handleRequest);
    server.setExecutor(executor);
    server.start();
  }

  int getPort() {
    return server.getAddress().getPort();
  }

  /** Sets the check that returns why the service is not ready, or empty. It may block or throw. */
  void setReadinessCheck(Supplier<Optional<String>> readinessCheck) {
    this.readinessCheck = readinessCheck;
  }

  void setScrapeSupplier(Supplier<Scrape> scrapeSupplier) {
    this.scrapeSupplier = scrapeSupplier;
  }

  private void handleRequest(HttpExchange exchange) throws IOException {
    try (exchange) {
      switch (String.valueOf(exchange.getRequestURI().getPath())) {
        case "/healthz" -> sendLine(exchange, 200, "ok");
        case "/readyz" -> {
          Optional<String> reason = findNotReadyReason();
          sendLine(exchange, reason.isEmpty() ? 200 : 503, reason.orElse("ok"));
        }
        case "/metrics" ->
            sendBody(exchange, 200, Scrape.CONTENT_TYPE, scrapeSupplier.get().toBytes());
        default -> sendLine(exchange, 404, "the paths are /healthz, /readyz and /metrics");
      }
    }
  }

  private Optional<String> findNotReadyReason() {
    return CompletableFuture.supplyAsync(readinessCheck, executor)
        .completeOnTimeout(
            Optional.of("a server has not responded for " + READINESS_TIMEOUT_SECONDS + " seconds"),
            READINESS_TIMEOUT_SECONDS,
            TimeUnit.SECONDS)
        .exceptionally(
            failure -> Optional.of(String.valueOf(Futures.unwrapCause(failure).getMessage())))
        .join();
  }

  private static void sendLine(HttpExchange exchange, int status, String line) throws IOException {
    sendBody(exchange, status, TEXT, (line + "\n").getBytes(StandardCharsets.UTF_8));
  }

  private static void sendBody(HttpExchange exchange, int status, String contentType, byte[] body)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", contentType);
    boolean isHead = exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, isHead ? -1 : body.length);
    if (!isHead) {
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    executor.shutdownNow();
  }
}
