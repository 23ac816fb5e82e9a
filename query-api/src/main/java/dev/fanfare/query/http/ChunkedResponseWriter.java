package dev.fanfare.query.http;

import dev.fanfare.store.read.MemoryLimiter;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.IdentityHashMap;

/**
 * Writes response bodies in chunks, with backpressure. All clients that receive the same array
 * share it, and the total size of large arrays retained for slow clients is limited.
 */
public final class ChunkedResponseWriter {
  private static final int CHUNK_BYTES = 64 * 1024;

  private final MemoryLimiter memoryLimiter;

  /** The number of clients that are receiving each large body. */
  private final IdentityHashMap<byte[], Integer> referenceCounts = new IdentityHashMap<>();

  public ChunkedResponseWriter(long capacityBytes) {
    memoryLimiter = new MemoryLimiter(capacityBytes);
  }

  public static boolean isOpen(RoutingContext ctx) {
    return !ctx.response().closed() && !ctx.response().ended();
  }

  public static boolean isLarge(byte[] content) {
    return content.length > CHUNK_BYTES;
  }

  /**
   * Runs {@code beforeWrite} and then writes {@code content}, or does neither and throws {@link
   * MemoryLimiter.MemoryLimitExceededException}. The future fails if the client disconnects.
   */
  public Future<Void> write(RoutingContext ctx, byte[] content, Runnable beforeWrite) {
    Promise<Void> done = Promise.promise();
    if (isLarge(content)) {
      retain(content);
      done.future().onComplete(result -> release(content));
    }
    if (isOpen(ctx)) {
      beforeWrite.run();
    }
    writeChunk(ctx, content, 0, done);
    return done.future();
  }

  private static void writeChunk(
      RoutingContext ctx, byte[] content, int offset, Promise<Void> done) {
    int length = Math.min(CHUNK_BYTES, content.length - offset);
    if (!isOpen(ctx)) {
      done.fail("the client disconnected");
      return;
    }
    if (length == 0) {
      done.complete();
      return;
    }
    ctx.response()
        .write(Buffer.buffer(length).appendBytes(content, offset, length))
        .onFailure(done::fail)
        .onSuccess(
            written ->
                ctx.vertx().runOnContext(next -> writeChunk(ctx, content, offset + length, done)));
  }

  private synchronized void retain(byte[] content) {
    if (!referenceCounts.containsKey(content)) {
      memoryLimiter.acquire(content.length);
    }
    referenceCounts.merge(content, 1, Integer::sum);
  }

  private synchronized void release(byte[] content) {
    if (referenceCounts.merge(content, -1, Integer::sum) == 0) {
      referenceCounts.remove(content);
      memoryLimiter.release(content.length);
    }
  }
}
