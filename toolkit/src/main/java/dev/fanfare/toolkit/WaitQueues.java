package dev.fanfare.toolkit;

import static dev.fanfare.toolkit.RetryingConnection.encodeUtf8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanfare.redis.LuaScript;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Queues the calls that wait to acquire a list item or a lock. A waiter occupies no connection and
 * issues no blocking command. Each name has a FIFO queue, and only its head polls Redis:
 * immediately after a push or release in this process, and otherwise at the poll interval.
 */
final class WaitQueues {
  private static final long POLL_INTERVAL_NANOS = Duration.ofMillis(20).toNanos();

  /** Lengthens the poll interval above 100 queues, limiting a process to 5,000 polls per second. */
  private static final long POLL_NANOS_PER_QUEUE = Duration.ofSeconds(1).toNanos() / 5_000;

  private final ScheduledExecutorService timer;
  private final LuaScript acquireScript;
  private final LuaScript rollbackScript;

  /** The map and its queues are modified only while holding this object's monitor. */
  private final Map<String, Set<Waiter<?>>> queues = new ConcurrentHashMap<>();

  /**
   * Creates the queues. Both scripts receive the {@code willRetry} flag before the call's
   * arguments.
   */
  WaitQueues(ScheduledExecutorService timer, LuaScript acquireScript, LuaScript rollbackScript) {
    this.timer = timer;
    this.acquireScript = acquireScript;
    this.rollbackScript = rollbackScript;
  }

  /** The script keys and arguments of one call, and the decoder for a non-empty reply. */
  record AcquireRequest<T>(
      IdempotencyStore.IdempotentCall idempotentCall,
      List<byte[]> keys,
      List<byte[]> arguments,
      Function<byte[], T> replyDecoder) {
    CompletableFuture<byte[]> executeScript(LuaScript script, boolean willRetry) {
      byte[][] retryArgument = {encodeUtf8(willRetry ? "1" : "0")};
      return idempotentCall.executeScript(
          script,
          keys.toArray(byte[][]::new),
          IdempotencyStore.concatArrays(retryArgument, arguments.toArray(byte[][]::new)));
    }
  }

  static void validateWait(Duration wait) {
    if (wait.isNegative() || wait.compareTo(Toolkit.MAX_WAIT) > 0) {
      throw Declined.ofInvalidParameter(
          "wait", "must be from 0 to " + Toolkit.MAX_WAIT.toSeconds() + " seconds");
    }
  }

  /**
   * Polls until the request succeeds or {@code wait} elapses. If the future is cancelled or times
   * out, the acquisition is rolled back.
   */
  <T> CompletableFuture<Optional<T>> acquire(
      String name, Duration wait, Executor executor, AcquireRequest<T> request) {
    Waiter<T> waiter = new Waiter<>(name, System.nanoTime() + wait.toNanos(), executor, request);
    waiter.tryAcquire();
    if (!wait.isZero()) {
      var unused = waiter.result.whenComplete((result, failure) -> removeWaiter(waiter));
    }
    return waiter.result;
  }

  /** Makes the head of the queue for {@code name} poll immediately. */
  void wakeFirstWaiter(String name) {
    if (queues.containsKey(name)) {
      synchronized (this) {
        queues.getOrDefault(name, Set.of()).stream().findFirst().ifPresent(Waiter::pollImmediately);
      }
    }
  }

  /** Cancels every queued waiter. */
  void close() {
    List<Waiter<?>> waiting;
    synchronized (this) {
      waiting = queues.values().stream().flatMap(Set::stream).toList();
    }
    waiting.forEach(waiter -> waiter.result.cancel(false));
  }

  private synchronized void removeWaiter(Waiter<?> waiter) {
    Set<Waiter<?>> queue = queues.get(waiter.name);
    boolean wasFirst = queue != null && queue.iterator().next() == waiter;
    if (queue != null && queue.remove(waiter)) {
      if (waiter.cancelScheduledPoll()) {
        waiter.request.idempotentCall.close();
      }
      if (queue.isEmpty()) {
        queues.remove(waiter.name);
      } else if (wasFirst) {
        wakeFirstWaiter(waiter.name);
      }
    }
  }

  private final class Waiter<T> {
    final CompletableFuture<Optional<T>> result = new CompletableFuture<>();
    final String name;
    final AcquireRequest<T> request;
    private final long deadlineNanos;
    private final Executor executor;

    /** Not null while this waiter is queued with no poll in flight. */
    private @Nullable Future<?> scheduledPoll;

    private boolean wokenDuringPoll;

    Waiter(String name, long deadlineNanos, Executor executor, AcquireRequest<T> request) {
      this.name = name;
      this.deadlineNanos = deadlineNanos;
      this.executor = executor;
      this.request = request;
    }

    void tryAcquire() {
      boolean willRetry = deadlineNanos - System.nanoTime() > 0;
      var unused =
          request
              .executeScript(acquireScript, willRetry)
              .whenComplete(
                  (reply, failure) -> {
                    if (failure != null) {
                      // The script may have executed despite a timeout.
                      rollBack();
                      result.completeExceptionally(failure);
                    } else if (reply == null) {
                      enqueueForRetry();
                    } else {
                      deliverReply(reply);
                    }
                  });
    }

    private void deliverReply(byte[] reply) {
      Optional<T> acquired =
          reply.length == 0 ? Optional.empty() : Optional.of(request.replyDecoder.apply(reply));
      try {
        executor.execute(
            () -> {
              if (result.complete(acquired)) {
                request.idempotentCall.close();
              } else {
                rollBack();
              }
            });
      } catch (RejectedExecutionException rejected) {
        rollBack();
        result.completeExceptionally(rejected);
      }
    }

    private void rollBack() {
      var unused =
          request
              .idempotentCall
              .closeAfter(request.executeScript(rollbackScript, false))
              .thenRun(() -> WaitQueues.this.wakeFirstWaiter(name));
    }

    private void enqueueForRetry() {
      synchronized (WaitQueues.this) {
        if (!result.isDone() && !timer.isShutdown()) {
          Set<Waiter<?>> queue = queues.computeIfAbsent(name, unused -> new LinkedHashSet<>());
          queue.add(this);
          long delayNanos = deadlineNanos - System.nanoTime();
          if (queue.iterator().next() == this) {
            delayNanos =
                Math.min(
                    delayNanos,
                    Math.max(POLL_INTERVAL_NANOS, queues.size() * POLL_NANOS_PER_QUEUE));
          }
          schedulePoll(wokenDuringPoll ? 0 : delayNanos);
          wokenDuringPoll = false;
          return;
        }
      }
      request.idempotentCall.close();
      result.cancel(false);
    }

    void pollImmediately() {
      if (cancelScheduledPoll()) {
        schedulePoll(0);
      } else {
        wokenDuringPoll = true;
      }
    }

    private void schedulePoll(long delayNanos) {
      scheduledPoll = timer.schedule(this::runScheduledPoll, delayNanos, NANOSECONDS);
    }

    private void runScheduledPoll() {
      synchronized (WaitQueues.this) {
        if (!cancelScheduledPoll()) {
          return;
        }
      }
      tryAcquire();
    }

    boolean cancelScheduledPoll() {
      Future<?> task = scheduledPoll;
      scheduledPoll = null;
      if (task != null) {
        task.cancel(false);
      }
      return task != null;
    }
  }
}
