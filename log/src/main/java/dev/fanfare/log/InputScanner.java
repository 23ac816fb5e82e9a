package dev.fanfare.log;

import dev.fanfare.events.LogFormat;
import dev.fanfare.events.Topic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Reads the log, with its compacted prefix, without applying them. */
public final class InputScanner {
  private static final int RECORDS_PER_PROGRESS_REPORT = 4096;

  /** Receives the number of offsets that a scan has passed, and their total. */
  public interface ScanProgressListener {
    void onProgress(long doneCount, long totalCount);
  }

  private final EventLog log;
  private final Manifest manifest;
  private final LogFormatResolver formatResolver;
  private final ScanProgressListener progressListener;
  private long doneCount;
  private long totalCount;

  public InputScanner(EventLog log, Manifest manifest, ScanProgressListener progressListener) {
    this.log = log;
    this.progressListener = progressListener;
    this.manifest = manifest;
    formatResolver = new LogFormatResolver(manifest);
  }

  /**
   * Passes the records below {@code endOffsets}, without placeholders, to {@code recordHandler},
   * one topic after another. The partitions of a topic are merged by log append time.
   */
  public void scanRecords(Map<Topic, long[]> endOffsets, Consumer<ScannedRecord> recordHandler) {
    scanRawRecords(
        endOffsets,
        (topic, record) -> {
          if (findPlaceholderHeader(topic, record) == null) {
            recordHandler.accept(resolveRecord(topic, record));
          }
        });
  }

  /** Like {@link #scanRecords}, but passes every record as it is stored. */
  void scanRawRecords(
      Map<Topic, long[]> endOffsets,
      BiConsumer<Topic, ConsumerRecord<byte[], byte[]>> recordHandler) {
    doneCount = 0;
    totalCount = endOffsets.values().stream().flatMapToLong(Arrays::stream).sum();
    try (var consumer =
        log.getKafkaAccess().createConsumer(Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10))) {
      endOffsets.forEach((topic, offsets) -> scanTopic(consumer, topic, offsets, recordHandler));
    } catch (KafkaException e) {
      throw EventLog.translateException(log.getKafkaAccess(), e);
    }
  }

  private void scanTopic(
      KafkaConsumer<byte[], byte[]> consumer,
      Topic topic,
      long[] endOffsets,
      BiConsumer<Topic, ConsumerRecord<byte[], byte[]>> recordHandler) {
    List<TopicPartition> partitions =
        IntStream.range(0, endOffsets.length)
            .filter(index -> endOffsets[index] > 0)
            .mapToObj(index -> new TopicPartition(log.getNamespace().topic(topic), index))
            .toList();
    if (partitions.isEmpty()) {
      return;
    }
    consumer.assign(partitions);
    consumer.seekToBeginning(partitions);
    consumer.pause(partitions);
    List<InputCursor> cursors = new ArrayList<>();
    try {
      for (TopicPartition partition : partitions) {
        cursors.add(
            new InputCursor(
                log.getKafkaAccess(),
                manifest,
                consumer,
                topic,
                partition.partition(),
                endOffsets[partition.partition()]));
      }
      mergeCursors(cursors, record -> recordHandler.accept(topic, record));
    } finally {
      cursors.forEach(InputCursor::close);
    }
  }

  private void mergeCursors(
      List<InputCursor> cursors, Consumer<ConsumerRecord<byte[], byte[]>> recordHandler) {
    PriorityQueue<InputCursor> earliestFirst =
        new PriorityQueue<>(
            Comparator.comparingLong(cursor -> cursor.records.getFirst().timestamp()));
    cursors.stream().filter(InputCursor::fetchRecords).forEach(earliestFirst::add);
    for (long recordCount = 1; !earliestFirst.isEmpty(); recordCount++) {
      InputCursor cursor = earliestFirst.remove();
      ConsumerRecord<byte[], byte[]> record = cursor.records.removeFirst();
      recordHandler.accept(record);
      doneCount += cursor.advancePast(record);
      if (recordCount % RECORDS_PER_PROGRESS_REPORT == 0) {
        progressListener.onProgress(doneCount, totalCount);
      }
      if (cursor.fetchRecords()) {
        earliestFirst.add(cursor);
      }
    }
  }

  ScannedRecord resolveRecord(Topic topic, ConsumerRecord<byte[], byte[]> record) {
    RecordOrigin forwardOrigin =
        RecordOrigin.fromHeaders(record.headers(), RecordOrigin.FROM_HEADER);
    RecordOrigin redriveOrigin =
        RecordOrigin.fromHeaders(record.headers(), RecordOrigin.REDRIVE_HEADER);
    // A compaction keeps only the forwarded copy, which then stands for its original.
    RecordOrigin location =
        (forwardOrigin != null
                && forwardOrigin.offset()
                    < manifest.getCompactedEndOffset(
                        forwardOrigin.topic(), forwardOrigin.partition()))
            ? forwardOrigin
            : new RecordOrigin(topic, record.partition(), record.offset(), record.timestamp());
    ConvertedEvent converted = findConvertedEvent(topic, record);
    if (converted != null) {
      location = converted.resolveOrigin(location);
    }
    LogFormat format =
        formatResolver.resolveFormat(
            topic,
            record.partition(),
            record.offset(),
            redriveOrigin != null ? redriveOrigin : forwardOrigin);
    byte[] value = record.value() == null ? new byte[0] : record.value();
    return new ScannedRecord(
        location,
        CloudEventHeaders.inlineHeaders(record.headers(), value, format),
        format,
        forwardOrigin,
        redriveOrigin);
  }

  /** Returns the header that marks {@code record} as a placeholder, or null if it is none. */
  @Nullable Header findPlaceholderHeader(Topic topic, ConsumerRecord<byte[], byte[]> record) {
    Header header = record.headers().lastHeader(CompactedLog.PLACEHOLDER_HEADER);
    return header != null && manifest.isInternalRange(topic, record.partition(), record.offset())
        ? header
        : null;
  }

  @Nullable ConvertedEvent findConvertedEvent(Topic topic, ConsumerRecord<byte[], byte[]> record) {
    return manifest.isInternalRange(topic, record.partition(), record.offset())
        ? ConvertedEvent.fromHeaders(record.headers())
        : null;
  }
}
