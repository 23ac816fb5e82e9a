package dev.fanfare.producer;

import dev.fanfare.events.Unusable;
import dev.fanfare.log.KafkaAccess;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Connects within one overall timeout. Connecting takes several Kafka clients and a DNS lookup,
 * which share no deadline, so it runs on its own thread.
 */
final class ProducerConnector {
  private ProducerConnector() {}

  /**
   * Calls {@code connectAttempt} until it ends other than by a Kafka timeout, or {@code timeout}
   * elapses.
   */
  static Producer connectWithin(
      Duration timeout, KafkaAccess access, Supplier<Producer> connectAttempt) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw new IllegalArgumentException("timeout must be positive, not " + timeout);
    }
    CompletableFuture<Producer> result = new CompletableFuture<>();
    Thread thread = new Thread(() -> runAttempts(connectAttempt, result), "fanfare-connect");
    thread.setDaemon(true);
    thread.start();
    try {
      return result.orTimeout(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS).get();
    } catch (ExecutionException e) {
      thread.interrupt();
      Throwable cause = Objects.requireNonNull(e.getCause());
      throw new Unusable(
          cause instanceof TimeoutException
              ? "cannot connect to Kafka at %s within timeout=%d ms; check that it is running and that the client properties are correct"
                  .formatted(access, timeout.toMillis())
              : String.valueOf(cause.getMessage()),
          cause);
    } catch (InterruptedException e) {
      // Closes a producer that connected just before the interrupt.
      if (!result.cancel(false) && !result.isCompletedExceptionally()) {
        result.join().close();
      }
      thread.interrupt();
      throw new InterruptException(e);
    }
  }

  private static void runAttempts(
      Supplier<Producer> connectAttempt, CompletableFuture<Producer> result) {
    while (!result.isDone()) {
      try {
        Producer producer = connectAttempt.get();
        if (!result.complete(producer)) {
          producer.close(Duration.ZERO);
        }
      } catch (RuntimeException | Error e) {
        if (!(e.getCause() instanceof org.apache.kafka.common.errors.TimeoutException)) {
          result.completeExceptionally(e);
        }
      }
    }
  }
}
