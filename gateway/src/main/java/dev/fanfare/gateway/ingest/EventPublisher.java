package dev.fanfare.gateway.ingest;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanfare.events.Unusable;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.log.EventLog;
import dev.fanfare.producer.Batch;
import dev.fanfare.producer.Producer;
import dev.fanfare.producer.Tuning;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.redis.Futures;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.jspecify.annotations.Nullable;

/**
 * Publishes events to Kafka through a circuit breaker: after a send fails, requests are rejected
 * immediately, not queued, until a broker responds to a probe.
 */
public final class EventPublisher implements AutoCloseable {
  private static final int PROBE_TIMEOUT_MILLIS = 1000;
  private static final int PROBE_RETRY_DELAY_MILLIS = 100;

  private final EventLog log;
  private final Producer producer;
  private final AtomicReference<@Nullable String> outageReason = new AtomicReference<>();
  private volatile boolean closed;

  public EventPublisher(EventLog log) {
    this.log = log;
    producer = Producer.connect(log, Tuning.PROMPT);
  }

  /** Returns why Kafka is known to be unavailable, or null. */
  public @Nullable String getOutageReason() {
    return outageReason.get();
  }

  /** Throws a 503 while Kafka is known to be unavailable. */
  void checkAvailable() {
    String reason = outageReason.get();
    if (reason != null) {
      throw ProblemException.unavailable(reason + "; no event of this request was accepted");
    }
  }

  /**
   * Publishes the events that {@code batchWriter} adds, and completes when Kafka has acknowledged
   * all of them. Blocks while the send buffer is full, so it must not run on an event loop.
   */
  public CompletableFuture<Void> publish(
      @Nullable CorrelationHeader correlation, Consumer<Batch> batchWriter) {
    checkAvailable();
    Batch batch = producer.batch(correlation);
    try {
      batchWriter.accept(batch);
    } catch (Unusable e) {
      throw recordOutage(e);
    }
    return batch
        .finish()
        .exceptionally(
            failure -> {
              throw recordOutage(Futures.unwrapCause(failure));
            });
  }

  private ProblemException recordOutage(Throwable failure) {
    String reason = String.valueOf(failure.getMessage());
    if (outageReason.compareAndSet(null, reason)) {
      probeBrokers();
    }
    return ProblemException.unavailable(
        reason + "; some events may have been published, and those with ids are safe to retry");
  }

  private void probeBrokers() {
    var unused =
        log.getAdmin()
            .describeCluster(new DescribeClusterOptions().timeoutMs(PROBE_TIMEOUT_MILLIS))
            .clusterId()
            .whenComplete(
                (id, failure) -> {
                  if (failure == null) {
                    outageReason.set(null);
                  } else if (!closed) {
                    CompletableFuture.delayedExecutor(PROBE_RETRY_DELAY_MILLIS, MILLISECONDS)
                        .execute(this::probeBrokers);
                  }
                });
  }

  @Override
  public void close() {
    closed = true;
    producer.close(Duration.ofSeconds(2));
  }
}
