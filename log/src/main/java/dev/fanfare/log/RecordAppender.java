package dev.fanfare.log;

import dev.fanfare.events.Unusable;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Appends records in order, and reports the first failure as {@link Unusable}. */
public final class RecordAppender implements AutoCloseable {
  private static final int BATCH_BYTES = 256 * 1024;

  private final KafkaAccess access;
  private final KafkaProducer<byte[], byte[]> producer;
  private final AtomicReference<@Nullable Exception> firstFailure = new AtomicReference<>();

  public RecordAppender(KafkaAccess access) {
    this.access = access;
    producer =
        access.createProducer(
            Map.of(
                ProducerConfig.BATCH_SIZE_CONFIG,
                BATCH_BYTES,
                ProducerConfig.COMPRESSION_TYPE_CONFIG,
                "lz4"));
  }

  /** Sends {@code record} asynchronously. Throws if an earlier record has failed. */
  public void appendRecord(ProducerRecord<byte[], byte[]> record) {
    checkNoFailure();
    var unused =
        producer.send(record, (metadata, failure) -> firstFailure.compareAndSet(null, failure));
  }

  /** Blocks until Kafka has acknowledged every record. */
  public void awaitAcknowledged() {
    producer.flush();
    checkNoFailure();
  }

  private void checkNoFailure() {
    Exception failure = firstFailure.get();
    if (failure != null) {
      throw EventLog.translateException(access, failure);
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
