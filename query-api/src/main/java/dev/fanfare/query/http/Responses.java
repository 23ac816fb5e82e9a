package dev.fanfare.query.http;

import dev.fanfare.events.Json;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Writes responses on the request's event loop. */
public final class Responses {
  private static final CharSequence JSON = HttpHeaders.createOptimized("application/json");

  private Responses() {}

  /** Returns an executor for the current request's event loop. Call this on that event loop. */
  public static Executor getEventLoopExecutor(RoutingContext ctx) {
    Context context = ctx.vertx().getOrCreateContext();
    Thread thread = Thread.currentThread();
    return task -> {
      if (Thread.currentThread() == thread) {
        task.run();
      } else {
        context.runOnContext(unused -> task.run());
      }
    };
  }

  /**
   * Passes the result of {@code future} to {@code responder}, or fails the request with its
   * exception. Does nothing if the client has disconnected.
   */
  public static <T> void respondWhenComplete(
      RoutingContext ctx, CompletableFuture<T> future, Consumer<T> responder) {
    respondWhenComplete(ctx, future, responder, () -> {});
  }

  public static <T> void respondWhenComplete(
      RoutingContext ctx,
      CompletableFuture<T> future,
      Consumer<T> responder,
      Runnable onDisconnect) {
    var unused =
        future.whenCompleteAsync(
            (result, failure) -> {
              if (ctx.response().closed()) {
                onDisconnect.run();
                return;
              }
              try {
                if (failure == null) {
                  responder.accept(result);
                } else {
                  ctx.fail(failure);
                }
              } catch (RuntimeException e) {
                ctx.fail(e);
              }
            },
            getEventLoopExecutor(ctx));
  }

  public static void sendJson(RoutingContext ctx, int status, Object body) {
    sendJson(ctx, status, Json.write(body));
  }

  /**
   * Sends serialized JSON. The future completes when the body is written to the socket or the
   * connection closes.
   */
  public static Future<Void> sendJson(RoutingContext ctx, int status, byte[] body) {
    return sendBytes(ctx, status, JSON, body);
  }

  /**
   * Sends {@code body}, compressed on a worker thread if it is large and the client accepts gzip.
   */
  public static Future<Void> sendBytes(
      RoutingContext ctx, int status, CharSequence contentType, byte[] body) {
    HttpServerResponse response =
        ctx.response().setStatusCode(status).putHeader(HttpHeaders.CONTENT_TYPE, contentType);
    if (GzipEncoding.isCompressible(body)) {
      response.headers().add(HttpHeaders.VARY, HttpHeaders.ACCEPT_ENCODING);
      if (GzipEncoding.isAccepted(ctx)) {
        return ctx.vertx()
            .executeBlocking(() -> GzipEncoding.compressBytes(body), false)
            .onFailure(ctx::fail)
            .compose(
                compressed ->
                    GzipEncoding.setContentEncoding(response).end(Buffer.buffer(compressed)));
      }
    }
    return response.end(Buffer.buffer(body));
  }

  public static void sendEmpty(RoutingContext ctx, int status) {
    ctx.response().setStatusCode(status).end();
  }
}
