package dev.fanfare.log;

import dev.fanfare.events.Json;
import dev.fanfare.events.Unusable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.header.Header;

/** A single-partition topic of JSON records, each of which is passed to a handler once. */
final class MetadataTopic {
  private final KafkaAccess access;
  private final TopicPartition partition;
  private final Function<TopicPartition, Optional<Long>> endOffsetFinder;
  private final Consumer<ConsumerRecord<byte[], byte[]>> recordHandler;
  private long consumedEndOffset;

  /**
   * Creates a reader that has consumed nothing.
   *
   * @param endOffsetFinder returns empty if the topic does not exist
   */
  MetadataTopic(
      KafkaAccess access,
      String name,
      Function<TopicPartition, Optional<Long>> endOffsetFinder,
      Consumer<ConsumerRecord<byte[], byte[]>> recordHandler) {
    this.access = access;
    this.endOffsetFinder = endOffsetFinder;
    this.recordHandler = recordHandler;
    partition = new TopicPartition(name, 0);
  }

  /** Handles the records appended since the last call. */
  void readNewRecords() {
    readUpTo(endOffsetFinder.apply(partition).orElse(0L));
  }

  /** Returns true if a record was appended before the last read, even if it has since expired. */
  boolean wasWritten() {
    return consumedEndOffset > 0;
  }

  /** Appends {@code value} as JSON, then handles the records up to and including it. */
  void appendRecord(Object value, List<Header> headers) {
    try (var producer =
        access.createProducer(
            Map.of(ProducerConfig.MAX_BLOCK_MS_CONFIG, EventLog.API_TIMEOUT.toMillis()))) {
      var record =
          new ProducerRecord<byte[], byte[]>(
              partition.topic(), 0, null, Json.write(value), headers);
      readUpTo(producer.send(record).get().offset() + 1);
    } catch (ExecutionException e) {
      throw EventLog.translateException(access, e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private void readUpTo(long endOffset) {
    if (consumedEndOffset < endOffset) {
      PartitionReader.readFromBeginning(access, partition, endOffset, this::handleIfNew);
      consumedEndOffset = Math.max(consumedEndOffset, endOffset);
    }
  }

  private void handleIfNew(ConsumerRecord<byte[], byte[]> record) {
    if (record.offset() < consumedEndOffset
        || (record.value() == null && SegmentRoller.isBarrier(record.headers(), new byte[0]))) {
      return;
    }
    if (record.value() == null) {
      throw new Unusable(
          "the topic %s contains a record with a null value, which is not a manifest"
              .formatted(partition.topic()));
    }
    recordHandler.accept(record);
    consumedEndOffset = record.offset() + 1;
  }
}
