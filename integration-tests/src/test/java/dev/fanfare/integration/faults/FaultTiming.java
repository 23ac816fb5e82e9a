package dev.fanfare.integration.faults;

import dev.fanfare.testkit.servers.Polling;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.awaitility.core.ConditionFactory;

/** Polling, delays and background threads for the fault suite. */
final class FaultTiming {
  static final Duration TIMEOUT = Duration.ofMinutes(5);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  private FaultTiming() {}

  /** Returns the polling configuration of the fault suite. */
  static ConditionFactory await(String description) {
    return Polling.await(description).atMost(TIMEOUT).pollInterval(POLL_INTERVAL);
  }

  static void waitUntil(String description, BooleanSupplier condition) {
    await(description).until(condition::getAsBoolean);
  }

  static void sleepMillis(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while sleeping " + millis + " ms", e);
    }
  }

  /** Runs a blocking task on a new daemon thread. */
  static CompletableFuture<Void> runInBackground(Runnable task) {
    return CompletableFuture.runAsync(
        task,
        runnable -> {
          Thread thread = new Thread(runnable);
          thread.setDaemon(true);
          thread.start();
        });
  }
}
