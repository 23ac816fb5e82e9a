package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Topic;
import dev.fanfare.log.EventLog;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.status.KafkaOutageReport;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Lists the end offsets of the log every second, and reports an outage when that keeps failing. A
 * consumer's poll does not distinguish an outage from an idle log.
 */
final class KafkaProbe implements AutoCloseable {
  private static final int MAX_UNANSWERED_SECONDS = 5;

  private final EventLog log;
  private final NamespaceStore store;
  private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();

  /** Counted in ticks, so that a pause of this process is not taken for an outage. */
  private final AtomicInteger unansweredSeconds = new AtomicInteger();

  KafkaProbe(EventLog log, NamespaceStore store) {
    this.log = log;
    this.store = store;
  }

  void start(Supplier<Generation> generationSupplier) {
    var unused =
        scheduler.scheduleWithFixedDelay(
            () -> probeKafka(generationSupplier.get()), 1, 1, TimeUnit.SECONDS);
  }

  private void probeKafka(Generation generation) {
    int seconds = unansweredSeconds.getAndIncrement();
    if (seconds >= MAX_UNANSWERED_SECONDS) {
      KafkaOutageReport.writeError(
          store,
          "Kafka has not returned the end offsets of the log to a processor for %d s"
              .formatted(seconds));
    }
    var unused = log.listEndOffsets(generation, Topic.ALL).thenRun(() -> unansweredSeconds.set(0));
  }

  @Override
  public void close() {
    scheduler.shutdownNow();
  }
}
