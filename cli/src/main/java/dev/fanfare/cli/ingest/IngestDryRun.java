package dev.fanfare.cli.ingest;

import dev.fanfare.cli.replay.DryRunSink;
import dev.fanfare.cli.terminal.TerminalEscaper;
import dev.fanfare.events.Refusal;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Prints the events of the records that a source topic contains now. It writes nothing to Kafka.
 */
public final class IngestDryRun {
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(500);

  private final DryRunSink sink;
  private final PrintWriter err;
  private long recordCount;
  private long eventCount;
  private long skippedCount;
  private long rejectedCount;

  public IngestDryRun(PrintWriter out, PrintWriter err) {
    sink = new DryRunSink(out);
    this.err = err;
  }

  /** Prints the events of {@code job} and a summary. Returns the number of rejected records. */
  public long printEvents(IngestJob job, ZoneId zone) {
    try (SourceTopic source = new SourceTopic(job)) {
      SourceRecordMapper mapper = new SourceRecordMapper(job, zone, source.fetchTopicId());
      Map<TopicPartition, Long> endOffsets =
          source.listOffsets(source.listPartitions(), OffsetSpec.latest());
      try (var consumer = source.createConsumer(Map.of())) {
        consumer.assign(endOffsets.keySet());
        consumer.seekToBeginning(endOffsets.keySet());
        while (endOffsets.entrySet().stream()
            .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
          var records = consumer.poll(POLL_TIMEOUT);
          if (records.isEmpty()) {
            // Fails if the cluster has become unavailable, which a poll does not report.
            var unused = source.fetchTopicId();
          }
          records.forEach(record -> printRecord(mapper, record));
          sink.flush();
        }
      } catch (KafkaException e) {
        throw source.translateException(e);
      }
    }
    err.printf(
        Locale.ROOT,
        "%,d records: %,d skipped, %,d rejected; %,d events would be sent.%n",
        recordCount,
        skippedCount,
        rejectedCount,
        eventCount);
    return rejectedCount;
  }

  private void printRecord(SourceRecordMapper mapper, ConsumerRecord<byte[], byte[]> record) {
    recordCount++;
    try {
      var events = mapper.mapRecord(record);
      events.forEach(mapped -> sink.accept(mapped.event(), record.offset()));
      eventCount += events.size();
      skippedCount += events.isEmpty() ? 1 : 0;
    } catch (Refusal refusal) {
      rejectedCount++;
      err.println(
          TerminalEscaper.escape(
              "partition %d, offset %d: %s: %s"
                  .formatted(
                      record.partition(), record.offset(), refusal.code(), refusal.getMessage())));
    }
  }
}
