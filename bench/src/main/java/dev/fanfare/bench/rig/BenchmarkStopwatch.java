package dev.fanfare.bench.rig;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Measures the time since its creation. */
public final class BenchmarkStopwatch {
  private static final int TIMEOUT_SECONDS = 300;

  private final long startNanos = System.nanoTime();

  public double getElapsedSeconds() {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  public double getElapsedMillis() {
    return getElapsedSeconds() * 1000;
  }

  /** Runs {@code action}, and returns its duration in milliseconds. */
  public static double measureMillis(Runnable action) {
    BenchmarkStopwatch stopwatch = new BenchmarkStopwatch();
    action.run();
    return stopwatch.getElapsedMillis();
  }

  /** Polls {@code condition} until it is true, and fails after five minutes. */
  public static void waitUntil(
      String description, long pollIntervalMillis, BooleanSupplier condition) {
    for (BenchmarkStopwatch stopwatch = new BenchmarkStopwatch(); !condition.getAsBoolean(); ) {
      if (stopwatch.getElapsedSeconds() > TIMEOUT_SECONDS) {
        throw new IllegalStateException(
            "timed out after %d s waiting for %s".formatted(TIMEOUT_SECONDS, description));
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pollIntervalMillis));
    }
  }

  /** Blocks for {@code seconds}. */
  public static void sleepSeconds(int seconds) {
    BenchmarkStopwatch stopwatch = new BenchmarkStopwatch();
    waitUntil(seconds + " s to pass", 100, () -> stopwatch.getElapsedSeconds() >= seconds);
  }
}
