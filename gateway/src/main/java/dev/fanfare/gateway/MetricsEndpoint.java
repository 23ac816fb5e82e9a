package dev.fanfare.gateway;

import dev.fanfare.events.Code;
import dev.fanfare.gateway.ingest.IngestResponse;
import dev.fanfare.gateway.metrics.PipelineMetrics;
import dev.fanfare.gateway.metrics.Scrape;
import dev.fanfare.query.http.Responses;
import dev.fanfare.query.http.RouteLabel;
import dev.fanfare.query.routes.HttpRejectionCounts;
import dev.fanfare.store.status.StatusQuery;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.snapshots.Unit;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * {@code GET /metrics}: the pipeline's metrics, and those prefixed {@code fanfare_http_}, which are
 * local to this process. No label contains user input.
 */
final class MetricsEndpoint {
  /**
   * The status codes that alerts use. Their counters start at 0, so that a rate includes the first.
   */
  private static final List<Integer> INITIAL_STATUS_CODES = List.of(200, 429, 500, 503, 504);

  private static final RouteLabel EVENTS_ROUTE = RouteLabel.of(HttpMethod.POST, "/v1/events");

  private record Gauge(String name, String help, Supplier<Number> value) {}

  private final StatusQuery statusQuery;
  private final List<Gauge> gauges = new ArrayList<>();
  private final Map<Integer, LongAdder> responseCounts = new ConcurrentHashMap<>();
  private final Map<Code, LongAdder> rejectionCounts = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> droppedClickCounts = new ConcurrentHashMap<>();
  private final Map<Integer, LongAdder> failedWriteCounts = new ConcurrentHashMap<>();
  private final LongAdder acceptedCount = new LongAdder();

  /** Created concurrently with the start of the server, because loading its classes is slow. */
  private final CompletableFuture<Histogram> durations =
      CompletableFuture.supplyAsync(MetricsEndpoint::createHistogram);

  MetricsEndpoint(StatusQuery statusQuery) {
    this.statusQuery = statusQuery;
    INITIAL_STATUS_CODES.forEach(statusCode -> getCounter(responseCounts, statusCode));
    Arrays.stream(Code.values()).forEach(code -> getCounter(rejectionCounts, code));
    Arrays.stream(ShortLinkRoutes.ClickDropReason.values()).forEach(this::getDroppedClickCounter);
  }

  /**
   * Registers the gauge {@code fanfare_http_<name>}. Not thread-safe: call it before the server
   * starts.
   */
  void registerGauge(String name, String help, Supplier<Number> value) {
    gauges.add(new Gauge(name, help, value));
  }

  /** Records the status code and the duration of the request when its response begins. */
  void observeRequest(RoutingContext ctx) {
    long startNanos = System.nanoTime();
    ctx.addHeadersEndHandler(
        unused -> {
          int statusCode = ctx.response().getStatusCode();
          String route = RouteLabel.getAttachedValue(ctx);
          getCounter(responseCounts, statusCode).increment();
          if (statusCode >= 400 && statusCode != 422 && route.equals(EVENTS_ROUTE.value())) {
            getCounter(failedWriteCounts, statusCode).increment();
          }
          durations
              .join()
              .labelValues(route)
              .observe(Unit.nanosToSeconds(System.nanoTime() - startNanos));
        });
  }

  private static Histogram createHistogram() {
    return Histogram.builder()
        .name("fanfare_http_request_duration_seconds")
        .help("Time from a request's headers to its response's headers, by route.")
        .labelNames("route")
        .classicOnly()
        .classicUpperBounds(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
        .withoutExemplars()
        .build();
  }

  void countDroppedClick(ShortLinkRoutes.ClickDropReason reason) {
    getDroppedClickCounter(reason).increment();
  }

  void countEvents(IngestResponse response) {
    acceptedCount.add(response.accepted());
    response
        .rejected()
        .forEach(rejection -> getCounter(rejectionCounts, rejection.code()).increment());
  }

  HttpRejectionCounts getRejectionCounts() {
    return new HttpRejectionCounts(
        sumNonZeroCounters(rejectionCounts), sumNonZeroCounters(failedWriteCounts));
  }

  private static Map<String, Long> sumNonZeroCounters(Map<?, LongAdder> counters) {
    Map<String, Long> sums = new TreeMap<>();
    counters.forEach((labelValue, counter) -> sums.put(labelValue.toString(), counter.sum()));
    sums.values().removeIf(sum -> sum == 0);
    return sums;
  }

  private LongAdder getDroppedClickCounter(ShortLinkRoutes.ClickDropReason reason) {
    return getCounter(droppedClickCounts, reason.name().toLowerCase(Locale.ROOT));
  }

  private static <K> LongAdder getCounter(Map<K, LongAdder> counters, K labelValue) {
    return counters.computeIfAbsent(labelValue, unused -> new LongAdder());
  }

  void handleScrape(RoutingContext ctx) {
    Responses.respondWhenComplete(
        ctx,
        PipelineMetrics.fetchScrape(statusQuery).thenApplyAsync(this::renderScrape),
        text -> Responses.sendBytes(ctx, 200, Scrape.CONTENT_TYPE, text));
  }

  private byte[] renderScrape(Scrape scrape) {
    scrape.addSnapshot(durations.join().collect());
    scrape.addCounter("http_responses", "HTTP responses, by status.", "status", responseCounts);
    scrape.addCounter(
        "http_events_accepted", "Events that this process published to Kafka.", acceptedCount);
    scrape.addCounter(
        "http_refusals",
        "Events rejected before publishing to Kafka, by code.",
        "code",
        rejectionCounts);
    scrape.addCounter(
        "http_link_clicks_dropped",
        "Redirects whose click was not published, by reason.",
        "reason",
        droppedClickCounts);
    gauges.forEach(
        gauge -> scrape.addGauge("http_" + gauge.name(), gauge.help(), gauge.value().get()));
    return scrape.toBytes();
  }
}
