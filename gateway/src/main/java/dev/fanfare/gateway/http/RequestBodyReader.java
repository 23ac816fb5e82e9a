package dev.fanfare.gateway.http;

import dev.fanfare.events.Refusal;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.Responses;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads request bodies within the limits on size, memory and time. */
public final class RequestBodyReader {
  /**
   * In each interval, a client must complete the body or send {@link #MIN_BYTES_PER_INTERVAL} more.
   */
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(5);

  private static final int MIN_BYTES_PER_INTERVAL = 20 * 1024;

  /** The estimated heap of a request, excluding its body. */
  private static final int REQUEST_OVERHEAD_BYTES = 2048;

  private static final int MAX_SMALL_BODY_BYTES = 64 * 1024;
  private static final Pattern SUPPORTED_ENCODINGS =
      Pattern.compile("(x-)?gzip|identity|utf-?8|", Pattern.CASE_INSENSITIVE);

  private final RequestMemoryBudget budget;
  private final Executor largeBodyExecutor;

  /**
   * Creates a reader. Large, multipart and compressed bodies are processed on {@code
   * largeBodyExecutor}, so that they do not delay small ones.
   */
  public RequestBodyReader(RequestMemoryBudget budget, Executor largeBodyExecutor) {
    this.budget = budget;
    this.largeBodyExecutor = largeBodyExecutor;
  }

  /**
   * Reads the body, passes it to {@code bodyHandler}, and calls {@code responder} with the result
   * on the event loop. The body counts against the budget until the handler's future completes.
   *
   * @param maxBytes the size limit, after decompression
   * @param smallBodyExecutor runs {@code bodyHandler} if the body is small
   */
  public <T> void readBody(
      RoutingContext ctx,
      int maxBytes,
      Executor smallBodyExecutor,
      Function<RequestBody, CompletableFuture<T>> bodyHandler,
      Consumer<T> responder) {
    HttpServerRequest request = ctx.request();
    String contentLength = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    long expectedBytes = contentLength == null ? 0 : Long.parseLong(contentLength);
    String encoding = request.getHeader(HttpHeaders.CONTENT_ENCODING);
    if (expectedBytes > maxBytes) {
      throw RequestBody.createTooLargeProblem(maxBytes);
    } else if (encoding != null && !SUPPORTED_ENCODINGS.matcher(encoding).matches()) {
      throw new ProblemException(
          415,
          "unsupported_encoding",
          "Content-Encoding must be gzip or identity, not " + Refusal.quote(encoding));
    }
    RequestMemoryBudget.Reservation reservation = budget.new Reservation();
    reservation.acquire(REQUEST_OVERHEAD_BYTES);
    new BodyUpload(ctx, new RequestBody(reservation, maxBytes), expectedBytes)
        .start(
            body ->
                Responses.respondWhenComplete(
                    ctx,
                    processBody(request, body, smallBodyExecutor, bodyHandler)
                        .whenComplete((result, failure) -> body.release()),
                    responder));
  }

  private <T> CompletableFuture<T> processBody(
      HttpServerRequest request,
      RequestBody body,
      Executor smallBodyExecutor,
      Function<RequestBody, CompletableFuture<T>> bodyHandler) {
    String contentType = request.getHeader(HttpHeaders.CONTENT_TYPE);
    boolean isSmallAndUnencoded =
        body.getLength() <= MAX_SMALL_BODY_BYTES
            && !body.isGzip()
            && !FormDecoder.isMultipart(contentType);
    return CompletableFuture.completedFuture(body)
        .thenComposeAsync(
            received -> {
              FormDecoder.decodeForm(contentType, received);
              if (received.isGzip()) {
                received.inflate();
              }
              return bodyHandler.apply(received);
            },
            isSmallAndUnencoded ? smallBodyExecutor : largeBodyExecutor);
  }

  /** One body that is being received. Confined to the request's event loop. */
  private static final class BodyUpload {
    private final RoutingContext ctx;
    private final RequestBody body;
    private final long expectedBytes;
    private long timerId;
    private int lengthAtLastCheck;
    private boolean finished;

    BodyUpload(RoutingContext ctx, RequestBody body, long expectedBytes) {
      this.ctx = ctx;
      this.body = body;
      this.expectedBytes = expectedBytes;
    }

    void start(Consumer<RequestBody> onComplete) {
      HttpServerRequest request = ctx.request();
      timerId = ctx.vertx().setPeriodic(PROGRESS_INTERVAL.toMillis(), unused -> checkProgress());
      request.handler(this::appendChunk);
      request.exceptionHandler(
          failure ->
              abortUpload(
                  new ProblemException(
                      400, "malformed", "the body is truncated or has invalid HTTP framing")));
      request.endHandler(
          unused -> {
            if (markFinished()) {
              onComplete.accept(body);
            }
          });
      if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
        ctx.response().writeContinue();
      }
    }

    private void appendChunk(Buffer chunk) {
      try {
        if (!finished) {
          body.append(chunk, expectedBytes);
        }
      } catch (ProblemException problem) {
        abortUpload(problem);
      }
    }

    private void checkProgress() {
      if (body.getLength() - lengthAtLastCheck < MIN_BYTES_PER_INTERVAL) {
        abortUpload(
            new ProblemException(
                408,
                "too_slow",
                "received fewer than %d bytes of the body in %d seconds; the request had no effect"
                    .formatted(MIN_BYTES_PER_INTERVAL, PROGRESS_INTERVAL.toSeconds())));
      }
      lengthAtLastCheck = body.getLength();
    }

    private void abortUpload(ProblemException problem) {
      if (markFinished()) {
        body.release();
        ctx.fail(problem);
      }
    }

    /** Cancels the progress timer. Returns true only on the first call. */
    private boolean markFinished() {
      boolean first = !finished;
      finished = true;
      ctx.vertx().cancelTimer(timerId);
      return first;
    }
  }
}
