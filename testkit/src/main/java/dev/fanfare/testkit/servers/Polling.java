package dev.fanfare.testkit.servers;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The Awaitility configuration for waiting on servers and processes. */
public final class Polling {
  /** Long enough for a heavily loaded machine. */
  public static final Duration TIMEOUT = Duration.ofMinutes(3);

  private static final Duration POLL_INTERVAL = Duration.ofMillis(25);

  private Polling() {}

  /**
   * Returns a factory that polls on the calling thread for up to {@link #TIMEOUT}. It does not
   * replace the JVM's uncaught exception handler, so concurrent waits are independent.
   *
   * @param description the awaited condition, for the timeout message
   */
  public static ConditionFactory await(String description) {
    return Awaitility.await(description)
        .atMost(TIMEOUT)
        .pollDelay(Duration.ZERO)
        .pollInterval(POLL_INTERVAL)
        .pollInSameThread()
        .dontCatchUncaughtExceptions();
  }

  /**
   * Polls {@code condition} and retries on I/O errors: Redis disconnects clients on a role change.
   */
  static void waitUntil(String description, BooleanSupplier condition) {
    await(description)
        .ignoreExceptionsInstanceOf(UncheckedIOException.class)
        .until(condition::getAsBoolean);
  }
}
