package dev.fanfare.log;

import dev.fanfare.events.Code;
import dev.fanfare.events.Json;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Refusal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A source record that {@code ingest} could not map. It is not in the log, so it belongs to no
 * generation and cannot be redriven.
 */
public record IngestRejection(
    Code code, String message, SourcePosition origin, String job, String event)
    implements RejectedRecord {
  /** The prefix of the keys of these records. No generation has the id "ingest". */
  public static final String KEY_PREFIX = "ingest/";

  /** The position and timestamp of a record in the source topic. */
  public record SourcePosition(String topic, int partition, long offset, long arrivalMillis) {}

  public static ProducerRecord<byte[], byte[]> createRecord(
      Namespace namespace, String job, ConsumerRecord<byte[], byte[]> source, Refusal refusal) {
    IngestRejection rejection =
        new IngestRejection(
            refusal.code(),
            refusal.getMessage(),
            new SourcePosition(
                source.topic(), source.partition(), source.offset(), source.timestamp()),
            job,
            source.value() == null ? "" : DeadLetterRecord.formatValue(source.value()));
    byte[] key =
        (KEY_PREFIX + job + "/" + rejection.formatOrigin()).getBytes(StandardCharsets.UTF_8);
    return new ProducerRecord<>(namespace.rejectsTopic(), 0, key, Json.write(rejection));
  }

  /** Returns the rejections of all jobs in the namespace of {@code log}, oldest first. */
  public static List<IngestRejection> listRejections(EventLog log) {
    List<IngestRejection> rejections = new ArrayList<>();
    PartitionReader.readTopic(
        log,
        log.getNamespace().rejectsTopic(),
        record -> {
          if (record.key() != null
              && record.value() != null
              && new String(record.key(), StandardCharsets.UTF_8).startsWith(KEY_PREFIX)) {
            rejections.add(Json.read(record.value(), IngestRejection.class));
          }
        });
    return rejections;
  }

  @Override
  public String formatOrigin() {
    return origin.topic() + "-" + origin.partition() + "-" + origin.offset();
  }

  @Override
  public long arrivalMillis() {
    return origin.arrivalMillis();
  }
}
