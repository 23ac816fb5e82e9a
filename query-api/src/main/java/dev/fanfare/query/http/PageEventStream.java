package dev.fanfare.query.http;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends a list's first page as a server-sent event, on connecting and whenever it has changed. */
public final class PageEventStream {
  private static final long POLL_INTERVAL_MILLIS = 250;
  private static final long POLLS_PER_KEEP_ALIVE = 15_000 / POLL_INTERVAL_MILLIS;
  private static final String UNAVAILABLE_EVENT = "event: unavailable\ndata: {}\n\n";

  private final RoutingContext ctx;
  private final ChunkedResponseWriter responseWriter;
  private final Supplier<CompletableFuture<ResponseBody>> pageSupplier;

  /** The ETag of the last page sent, or null after an {@code unavailable} event. */
  private @Nullable String lastSentEtag;

  private int idlePollCount;

  private PageEventStream(
      RoutingContext ctx,
      ChunkedResponseWriter responseWriter,
      Supplier<CompletableFuture<ResponseBody>> pageSupplier) {
    this.ctx = ctx;
    this.responseWriter = responseWriter;
    this.pageSupplier = pageSupplier;
  }

  /**
   * Starts the stream. If the first read fails, the request fails; a later failure sends an {@code
   * unavailable} event, and polling continues.
   */
  public static void open(
      RoutingContext ctx,
      ChunkedResponseWriter responseWriter,
      Supplier<CompletableFuture<ResponseBody>> pageSupplier) {
    PageEventStream stream = new PageEventStream(ctx, responseWriter, pageSupplier);
    Responses.respondWhenComplete(
        ctx, pageSupplier.get(), first -> stream.schedulePollAfter(stream.sendPage(first)));
  }

  /**
   * Schedules the next poll after {@code written} completes, so a slow client skips pages. Polls
   * are aligned to the wall clock, so streams of the same list share one read.
   */
  private void schedulePollAfter(Future<Void> written) {
    written.onComplete(
        result -> {
          if (ChunkedResponseWriter.isOpen(ctx)) {
            long delayMillis =
                POLL_INTERVAL_MILLIS - System.currentTimeMillis() % POLL_INTERVAL_MILLIS;
            ctx.vertx().setTimer(delayMillis, timer -> schedulePollAfter(pollPage()));
          }
        });
  }

  private Future<Void> pollPage() {
    return Future.fromCompletionStage(pageSupplier.get(), ctx.vertx().getOrCreateContext())
        .compose(page -> page.etag().equals(lastSentEtag) ? sendKeepAliveIfIdle() : sendPage(page))
        .recover(failure -> lastSentEtag == null ? sendKeepAliveIfIdle() : sendUnavailable());
  }

  /** Sends {@code page} as one {@code data} line. JSON escapes every line break. */
  private Future<Void> sendPage(ResponseBody page) {
    return responseWriter
        .write(ctx, page.content(), () -> beginEvent(page))
        .compose(written -> writeText("\n\n"));
  }

  private void beginEvent(ResponseBody page) {
    if (!ctx.response().headWritten()) {
      ctx.response()
          .setChunked(true)
          .putHeader(HttpHeaders.CONTENT_TYPE, ResponseFormat.EVENT_STREAM.contentType)
          .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
          .putHeader("X-Accel-Buffering", "no");
    }
    lastSentEtag = page.etag();
    writeText("data: ");
  }

  private Future<Void> sendUnavailable() {
    lastSentEtag = null;
    return writeText(UNAVAILABLE_EVENT);
  }

  private Future<Void> sendKeepAliveIfIdle() {
    return ++idlePollCount < POLLS_PER_KEEP_ALIVE ? Future.succeededFuture() : writeText(":\n\n");
  }

  private Future<Void> writeText(String text) {
    idlePollCount = 0;
    return ChunkedResponseWriter.isOpen(ctx)
        ? ctx.response().write(text)
        : Future.succeededFuture();
  }
}
