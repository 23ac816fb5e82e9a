package dev.fanfare.cli.run;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Runs services until SIGINT, SIGTERM or a failure, then closes them in reverse order of
 * registration.
 */
final class ServiceRunner {
  /**
   * The JVM exits after this timeout even if a service is still closing. Every service is
   * crash-safe.
   */
  private static final int CLOSE_TIMEOUT_SECONDS = 20;

  private final Deque<AutoCloseable> services = new ArrayDeque<>();
  private final CompletableFuture<Boolean> stopRequested = new CompletableFuture<>();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  private ServiceRunner() {}

  static void run(Consumer<ServiceRunner> startServices) {
    ServiceRunner runner = new ServiceRunner();
    Runtime.getRuntime().addShutdownHook(new Thread(runner::handleShutdownSignal, "stop"));
    try {
      startServices.accept(runner);
      runner.stopRequested.join();
    } finally {
      runner.closeServices();
    }
  }

  <T extends AutoCloseable> T register(T service) {
    services.push(service);
    return service;
  }

  /** Stops the services and makes {@link #run} throw {@code failure}. Thread-safe. */
  void fail(Throwable failure) {
    stopRequested.completeExceptionally(failure);
  }

  /**
   * Sleeps for {@code duration} and returns true, or returns false as soon as a stop is requested.
   */
  boolean sleepUnlessStopped(Duration duration) {
    return !stopRequested.copy().completeOnTimeout(false, duration.toMillis(), MILLISECONDS).join();
  }

  private void handleShutdownSignal() {
    stopRequested.complete(true);
    closed.completeOnTimeout(false, CLOSE_TIMEOUT_SECONDS, SECONDS).join();
  }

  private void closeServices() {
    for (AutoCloseable service : services) {
      try {
        service.close();
      } catch (Exception e) {
        LoggerFactory.getLogger(ServiceRunner.class)
            .warn("failed to close {}", service.getClass().getSimpleName(), e);
      }
    }
    closed.complete(true);
  }
}
