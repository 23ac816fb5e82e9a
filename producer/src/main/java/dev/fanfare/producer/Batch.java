package dev.fanfare.producer;

import dev.fanfare.events.Event;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.CorrelationHeader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of events that share one completion future, such as those of a request or a file. Each
 * event is sent as soon as it is added, so a batch buffers nothing and is not atomic. It is not
 * thread-safe.
 */
public final class Batch {
  private final Producer producer;
  private final @Nullable CorrelationHeader correlation;
  private final CompletableFuture<Void> completion = new CompletableFuture<>();
  private final Callback callback = this::onCompletion;

  /** The number of unacknowledged events, plus 1 until {@link #finish} is called. */
  private final AtomicLong pendingCount = new AtomicLong(1);

  private volatile @Nullable Unusable failure;
  private boolean finished;

  Batch(Producer producer, @Nullable CorrelationHeader correlation) {
    this.producer = producer;
    this.correlation = correlation;
  }

  /** Sends {@code event} with index 0. See {@link #add(Event, long)}. */
  public void add(Event event) {
    add(event, 0);
  }

  /**
   * Sends {@code event}, blocking while the send buffer is full.
   *
   * @param index the caller's index of the event, which is reported with its rejection if the batch
   *     has a correlation header
   * @throws Refusal if {@code event} is invalid; the batch remains usable
   * @throws Unusable if any event of the batch has failed to reach Kafka
   */
  public void add(Event event, long index) {
    if (finished) {
      throw new IllegalStateException("cannot add an event after finish()");
    }
    throwIfFailed();
    byte[] payload = EventSerializer.serializeEvent(event);
    pendingCount.incrementAndGet();
    producer.sendRecord(
        event.action(),
        payload,
        correlation == null ? null : List.of(correlation.withIndex(index).toHeader()),
        callback);
    throwIfFailed();
  }

  /**
   * Ends the batch. The future completes when Kafka has acknowledged every event, or fails with
   * {@link Unusable} at the first failed send, in which case other events may still have been
   * written.
   */
  public CompletableFuture<Void> finish() {
    if (!finished) {
      finished = true;
      onCompletion(null, null);
    }
    return completion;
  }

  private void onCompletion(@Nullable RecordMetadata metadata, @Nullable Exception cause) {
    if (cause != null && failure == null) {
      Unusable firstFailure = producer.translateException(cause);
      failure = firstFailure;
      completion.completeExceptionally(firstFailure);
    }
    if (pendingCount.decrementAndGet() == 0) {
      completion.complete(null);
    }
  }

  private void throwIfFailed() {
    Unusable firstFailure = failure;
    if (firstFailure != null) {
      throw firstFailure;
    }
  }
}
