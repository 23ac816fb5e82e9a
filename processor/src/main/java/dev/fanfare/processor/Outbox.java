package dev.fanfare.processor;

import dev.fanfare.store.write.CpuScheduler.CpuPermit;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Sends one shard's records to Kafka, at least once: they are acknowledged before the checkpoint
 * passes the records that caused them, so a crash can duplicate but not lose them.
 */
final class Outbox {

  private final Producer<byte[], byte[]> producer;
  private final CpuPermit cpuPermit;
  private final AtomicReference<@Nullable Exception> firstFailure = new AtomicReference<>();
  private final Callback sendCallback;
  private boolean hasUnflushedRecords;
  private volatile long blockedSinceNanos;

  /**
   * {@code failureHandler} must close {@code producer}, so that no later record overtakes a failed
   * one.
   */
  Outbox(Producer<byte[], byte[]> producer, Runnable failureHandler, CpuPermit cpuPermit) {
    this.cpuPermit = cpuPermit;
    this.producer = producer;
    sendCallback =
        (metadata, error) -> {
          if (error != null && firstFailure.compareAndSet(null, error)) {
            failureHandler.run();
          }
        };
  }

  @SuppressWarnings("FutureReturnValueIgnored") // sendCallback records any failure.
  void send(ProducerRecord<byte[], byte[]> record) {
    throwIfFailed();
    hasUnflushedRecords = true;
    producer.send(record, sendCallback);
  }

  void awaitAcknowledged() {
    blockedSinceNanos = System.nanoTime();
    try {
      if (hasUnflushedRecords) {
        cpuPermit.release();
        producer.flush();
        hasUnflushedRecords = false;
        cpuPermit.acquire();
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } finally {
      blockedSinceNanos = 0;
    }
    throwIfFailed();
  }

  /** Returns how long {@link #awaitAcknowledged} has been blocking, or zero. Thread-safe. */
  Duration getBlockedDuration() {
    long sinceNanos = blockedSinceNanos;
    return sinceNanos == 0 ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - sinceNanos);
  }

  private void throwIfFailed() {
    Exception failure = firstFailure.get();
    if (failure != null) {
      throw new KafkaException("Kafka rejected a record: " + failure.getMessage(), failure);
    }
  }
}
