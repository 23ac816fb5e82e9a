package dev.fanfare.toolkit;

import static dev.fanfare.toolkit.RetryingConnection.encodeUtf8;

import dev.fanfare.events.Limits;
import dev.fanfare.redis.LuaScript;
import java.util.concurrent.CompletableFuture;

/** Named sequences that start at 1 and never return a number twice. */
public final class Serials {
  private static final LuaScript ALLOCATE_SERIALS =
      IdempotencyStore.loadIdempotentScript("allocate-serials.lua");

  /** The inclusive range from {@code first} to {@code last}. */
  public record SerialRange(long first, long last) {}

  private final ToolkitKeys keys;
  private final IdempotencyStore idempotencyStore;
  private final ReplicationBarrier replicationBarrier;

  Serials(
      ToolkitKeys keys, IdempotencyStore idempotencyStore, ReplicationBarrier replicationBarrier) {
    this.keys = keys;
    this.idempotencyStore = idempotencyStore;
    this.replicationBarrier = replicationBarrier;
  }

  /**
   * Allocates the next {@code count} numbers. If a replica is online, waits for it to acknowledge
   * the allocation.
   */
  public CompletableFuture<SerialRange> take(String name, long count) {
    return take(name, count, Call.PLAIN);
  }

  public CompletableFuture<SerialRange> take(String name, long count, Call call) {
    if (count < 1 || count > Limits.MAX_AMOUNT) {
      throw Declined.ofInvalidParameter("count", "must be from 1 to " + Limits.MAX_AMOUNT);
    }
    byte[][] scriptKeys = {keys.getSerialKey(name)};
    IdempotencyStore.IdempotentCall idempotentCall =
        idempotencyStore.beginCall(call, "serial", name, encodeUtf8(count));
    return idempotentCall
        .closeAfter(
            idempotentCall
                .executeScript(ALLOCATE_SERIALS, scriptKeys, encodeUtf8(count))
                .thenCompose(
                    reply ->
                        replicationBarrier.awaitReplication(
                            idempotentCall, ToolkitKeys.computeBucket(name), reply)))
        .thenApply(
            reply -> {
              long last = Long.parseLong(RetryingConnection.decodeUtf8(reply));
              return new SerialRange(last - count + 1, last);
            });
  }
}
