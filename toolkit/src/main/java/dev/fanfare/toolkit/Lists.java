package dev.fanfare.toolkit;

import static dev.fanfare.toolkit.RetryingConnection.encodeUtf8;

import dev.fanfare.events.Refusal;
import dev.fanfare.redis.LuaScript;
import io.lettuce.core.ScriptOutputType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Named lists of values. A list is a FIFO queue or a stack, depending on the end that is popped.
 */
public final class Lists {
  /** The maximum {@code limit} of {@link #page}. */
  public static final int MAX_PAGE_ITEMS = 1000;

  private static final LuaScript PUSH = IdempotencyStore.loadIdempotentScript("push.lua");
  private static final LuaScript POP = IdempotencyStore.loadIdempotentScript("pop.lua");
  private static final LuaScript ROLLBACK_POP =
      IdempotencyStore.loadRollbackScript("rollback-pop.lua");
  private static final LuaScript READ_PAGE = new LuaScript(Lists.class, "read-page.lua");
  private static final Pattern CURSOR_PATTERN = Pattern.compile("-?\\d{1,14}");

  /** The end of the list to pop from. */
  public enum From {
    OLDEST,
    NEWEST
  }

  /**
   * A page of items, oldest first.
   *
   * @param next the cursor of the next page, or null on the last page
   * @param total the length of the list
   */
  public record ListPage(List<Value> items, @Nullable String next, long total) {}

  private final RetryingConnection connection;
  private final ToolkitKeys keys;
  private final IdempotencyStore idempotencyStore;
  private final WaitQueues waitQueues;

  Lists(
      RetryingConnection connection,
      ToolkitKeys keys,
      IdempotencyStore idempotencyStore,
      ScheduledExecutorService timer) {
    this.connection = connection;
    this.keys = keys;
    this.idempotencyStore = idempotencyStore;
    waitQueues = new WaitQueues(timer, POP, ROLLBACK_POP);
  }

  /** Appends {@code value} as the newest item and returns the new length of the list. */
  public CompletableFuture<Long> push(String name, Value value) {
    return push(name, value, Call.PLAIN);
  }

  public CompletableFuture<Long> push(String name, Value value, Call call) {
    byte[][] scriptKeys = {keys.getListKey(name)};
    return idempotencyStore
        .beginCall(call, "push", name, value.getStoredBytes())
        .executeAndClose(PUSH, scriptKeys, value.getStoredBytes())
        .thenApply(
            length -> {
              waitQueues.wakeFirstWaiter(name);
              return Long.parseLong(RetryingConnection.decodeUtf8(length));
            });
  }

  /**
   * Removes and returns an item, or returns empty if the list is still empty after {@code wait}.
   * Cancelling the future stops the wait, and restores a concurrently popped item to its position.
   */
  public CompletableFuture<Optional<Value>> pop(String name, From from, Duration wait) {
    return pop(name, from, wait, Call.PLAIN);
  }

  public CompletableFuture<Optional<Value>> pop(String name, From from, Duration wait, Call call) {
    List<byte[]> scriptKeys = List.of(keys.getListKey(name), keys.getPoppedCountKey(name));
    WaitQueues.validateWait(wait);
    byte[] end = encodeUtf8(from);
    IdempotencyStore.IdempotentCall idempotentCall =
        idempotencyStore.beginCall(call, "pop", name, end);
    return waitQueues.acquire(
        name,
        wait,
        call.executor(),
        new WaitQueues.AcquireRequest<>(idempotentCall, scriptKeys, List.of(end), Value::new));
  }

  /**
   * Reads up to {@code limit} items, stopping early at 4 MB. A cursor stays valid across pushes and
   * pops.
   *
   * @param cursor the {@code next} of a previous page, or null to start at the oldest item
   * @param skip the number of items to skip after the cursor
   */
  public CompletableFuture<ListPage> page(
      String name, @Nullable String cursor, int skip, int limit) {
    if (cursor != null && !CURSOR_PATTERN.matcher(cursor).matches()) {
      throw Declined.ofInvalidParameter(
          "cursor", "is not a valid list cursor: " + Refusal.quote(cursor));
    } else if (limit < 1 || limit > MAX_PAGE_ITEMS) {
      throw Declined.ofInvalidParameter("limit", "must be from 1 to " + MAX_PAGE_ITEMS);
    } else if (skip < 0) {
      throw Declined.ofInvalidParameter("skip", "must be 0 or more");
    }
    return connection
        .<List<Object>>executeScript(
            READ_PAGE,
            ScriptOutputType.MULTI,
            new byte[][] {keys.getListKey(name), keys.getPoppedCountKey(name)},
            encodeUtf8(cursor == null ? "" : cursor),
            encodeUtf8(skip),
            encodeUtf8(limit),
            encodeUtf8(Toolkit.MAX_RESPONSE_BYTES))
        .thenApply(
            reply ->
                new ListPage(
                    reply.stream().skip(3).map(stored -> new Value((byte[]) stored)).toList(),
                    reply.get(1).equals(1L) ? reply.get(2).toString() : null,
                    (Long) reply.get(0)));
  }

  void close() {
    waitQueues.close();
  }
}
