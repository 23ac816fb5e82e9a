package dev.fanfare.cli.replay;

import dev.fanfare.events.Event;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.log.EventLog;
import dev.fanfare.producer.Batch;
import dev.fanfare.producer.Producer;
import dev.fanfare.producer.Tuning;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Sends replayed events to Kafka. */
final class KafkaSink implements EventSink, AutoCloseable {
  /** The producer's linger time. Replay favors full batches over the latency of a single row. */
  private static final Duration LINGER = Duration.ofMillis(50);

  private final Producer producer;
  private final Batch batch;

  /**
   * Creates a sink that retries each event for up to {@code timeout}.
   *
   * @param correlation the header to add to each event, or null if outcomes are not collected
   */
  KafkaSink(EventLog log, @Nullable CorrelationHeader correlation, Duration timeout) {
    producer =
        Producer.connect(log, new Tuning(Tuning.DEFAULT.bufferBytes(), timeout, timeout, LINGER));
    batch = producer.batch(correlation);
  }

  @Override
  public void accept(Event event, long index) {
    batch.add(event, index);
  }

  @Override
  public void flush() {
    batch.finish().join();
  }

  /** Discards buffered events, so that none is delivered after an earlier event has failed. */
  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
