package dev.fanfare.bench.scenarios;

import dev.fanfare.bench.rig.InputProducer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** A thread that sends the next records of an input at a constant rate. */
final class RateLimitedSender {
  private final long startNanos = System.nanoTime();
  private final int eventsPerSecond;
  private final CompletableFuture<Void> completion;

  RateLimitedSender(InputProducer producer, int eventCount, int eventsPerSecond) {
    this.eventsPerSecond = eventsPerSecond;
    completion =
        CompletableFuture.runAsync(
            () -> sendEvents(producer, eventCount), task -> new Thread(task).start());
  }

  private void sendEvents(InputProducer producer, int eventCount) {
    for (int index = 0; index < eventCount; index++) {
      // Parking for a millisecond at a time leaves the cores to the contender.
      while (System.nanoTime() < getScheduledNanos(index)) {
        LockSupport.parkNanos(1_000_000);
      }
      producer.sendNext();
    }
  }

  /** Returns the {@link System#nanoTime} at which event {@code index} is to be sent. */
  long getScheduledNanos(int index) {
    return startNanos + index * 1_000_000_000L / eventsPerSecond;
  }

  void awaitCompletion() {
    completion.join();
  }
}
