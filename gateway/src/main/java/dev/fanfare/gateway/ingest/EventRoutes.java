package dev.fanfare.gateway.ingest;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.events.Event;
import dev.fanfare.events.Limits;
import dev.fanfare.gateway.http.ConcurrencyLimiter;
import dev.fanfare.gateway.http.RequestBodyReader;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.ProblemWriter;
import dev.fanfare.query.http.RequestParameters;
import dev.fanfare.query.http.Responses;
import dev.fanfare.store.status.RequestBarrier;
import dev.fanfare.store.status.RequestOutcomeReader;
import io.vertx.core.MultiMap;
import io.vertx.ext.web.RoutingContext;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code POST /v1/events} and {@code POST /v1/sync}. */
public final class EventRoutes {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

  /** The estimated heap that one event adds to the response, as objects and then as JSON. */
  private static final int RESPONSE_BYTES_PER_EVENT = 300;

  private static final SecureRandom CORRELATION_IDS = new SecureRandom();

  /** The dependencies that a read-only gateway does not have. */
  public record IngestDependencies(
      EventPublisher publisher,
      SyncCoalescer syncCoalescer,
      RequestBarrier requestBarrier,
      RequestOutcomeReader outcomeReader,
      Supplier<ZoneId> zone) {}

  private record IngestResult(IngestResponse response, @Nullable ProblemException problem) {}

  private final IngestDependencies dependencies;
  private final RequestBodyReader bodyReader;
  private final Executor smallBodyExecutor;
  private final ConcurrencyLimiter waitLimiter;
  private final Consumer<IngestResponse> publishListener;

  public EventRoutes(
      IngestDependencies dependencies,
      RequestBodyReader bodyReader,
      Executor smallBodyExecutor,
      ConcurrencyLimiter waitLimiter,
      Consumer<IngestResponse> publishListener) {
    this.dependencies = dependencies;
    this.bodyReader = bodyReader;
    this.smallBodyExecutor = smallBodyExecutor;
    this.waitLimiter = waitLimiter;
    this.publishListener = publishListener;
  }

  public void handleSync(RoutingContext ctx) {
    Duration timeout = parseTimeout(new RequestParameters(ctx));
    CompletableFuture<Void> requestEnded = acquireWaitPermit(ctx);
    Responses.respondWhenComplete(
        ctx,
        cancelOnEnd(dependencies.syncCoalescer.awaitSync(timeout), requestEnded)
            .exceptionally(
                failure -> {
                  throw SyncCoalescer.toProblem(failure, timeout);
                }),
        done -> Responses.sendJson(ctx, 200, Map.of("synced", true)));
  }

  public void handleEvents(RoutingContext ctx) {
    RequestParameters parameters = new RequestParameters(ctx);
    Duration timeout = parseTimeout(parameters);
    boolean wait = parameters.getBoolean("wait");
    dependencies.publisher.checkAvailable();
    CompletableFuture<Void> requestEnded = wait ? acquireWaitPermit(ctx) : null;
    MultiMap headers = ctx.request().headers();
    bodyReader.readBody(
        ctx,
        Limits.MAX_REQUEST_BYTES,
        smallBodyExecutor,
        body -> {
          IngestRequest events =
              new IngestRequest(
                  headers, body.getArray(), body.getLength(), dependencies.zone.get());
          body.getReservation().acquire((long) events.getEventCount() * RESPONSE_BYTES_PER_EVENT);
          return requestEnded == null
              ? publishEvents(events, null, event -> {})
                  .thenApply(sent -> new IngestResult(events.toResponse(), null))
              : publishAndAwaitOutcomes(events, timeout, requestEnded);
        },
        result -> sendResult(ctx, result, wait ? 200 : 202));
  }

  private CompletableFuture<Void> publishEvents(
      IngestRequest events, @Nullable CorrelationHeader correlation, Consumer<Event> sendListener) {
    return dependencies
        .publisher
        .publish(
            correlation,
            batch ->
                events.parseEvents(
                    (event, index) -> {
                      batch.add(event, index);
                      sendListener.accept(event);
                    }))
        .thenRun(() -> publishListener.accept(events.toResponse()));
  }

  private CompletableFuture<IngestResult> publishAndAwaitOutcomes(
      IngestRequest events, Duration timeout, CompletableFuture<Void> requestEnded) {
    CorrelationHeader correlation =
        new CorrelationHeader(
                CORRELATION_IDS.nextLong(), timeout.plusMinutes(1), events.getEventCount())
            .toAwaited();
    List<String> eventKeys = new ArrayList<>();
    return publishEvents(events, correlation, event -> eventKeys.add(event.action().key()))
        .thenCompose(
            sent ->
                events.getAcceptedCount() == 0
                    ? completedFuture(new IngestResult(events.toResponse(), null))
                    : cancelOnEnd(
                            dependencies.requestBarrier.await(
                                correlation.id(),
                                eventKeys,
                                timeout,
                                () -> dependencies.syncCoalescer.awaitSync(timeout)),
                            requestEnded)
                        .thenCompose(
                            done -> dependencies.outcomeReader.fetchAndDelete(correlation.id()))
                        .thenAccept(events::applyOutcomes)
                        .handle(
                            (unused, failure) ->
                                new IngestResult(
                                    events.toResponse(),
                                    failure == null
                                        ? null
                                        : toProblemAfterPublish(failure, timeout))));
  }

  private static ProblemException toProblemAfterPublish(Throwable failure, Duration timeout) {
    ProblemException problem = SyncCoalescer.toProblem(failure, timeout);
    return new ProblemException(
        problem.getStatus(),
        problem.getCode(),
        "the accepted events are stored in Kafka, but " + problem.getMessage());
  }

  private static void sendResult(RoutingContext ctx, IngestResult result, int successStatus) {
    IngestResponse response = result.response;
    if (result.problem != null) {
      ProblemWriter.sendProblem(ctx.request(), result.problem, Map.of("receipt", response));
    } else {
      boolean allRejected = response.accepted() == 0 && !response.rejected().isEmpty();
      Responses.sendJson(ctx, allRejected ? 422 : successStatus, response);
    }
  }

  /**
   * Acquires a permit from {@link #waitLimiter}. The returned future completes when the response
   * ends or the client disconnects.
   */
  private CompletableFuture<Void> acquireWaitPermit(RoutingContext ctx) {
    waitLimiter.acquirePermit(ctx);
    CompletableFuture<Void> requestEnded = new CompletableFuture<>();
    ctx.addEndHandler(ended -> requestEnded.complete(null));
    return requestEnded;
  }

  private static CompletableFuture<Void> cancelOnEnd(
      CompletableFuture<Void> synced, CompletableFuture<Void> requestEnded) {
    var unused = requestEnded.thenRun(() -> synced.cancel(false));
    return synced;
  }

  private static Duration parseTimeout(RequestParameters parameters) {
    return parameters.getDuration("timeout", DEFAULT_TIMEOUT, SyncCoalescer.MAX_TIMEOUT);
  }
}
