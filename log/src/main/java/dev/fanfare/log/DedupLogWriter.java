package dev.fanfare.log;

import dev.fanfare.events.Json;
import java.util.Arrays;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Creates and fills the topic of a {@link DedupLog}. Not thread-safe. */
public final class DedupLogWriter implements AutoCloseable {
  private final String topicName;
  private final long[] recordCounts;
  private final RecordAppender appender;

  /** Creates the topic for the manifest of {@code revision}. */
  public DedupLogWriter(EventLog log, int revision, int shardCount) {
    topicName = new LogTruncator(log).createCompactedTopic(revision, shardCount);
    recordCounts = new long[shardCount];
    appender = new RecordAppender(log.getKafkaAccess());
  }

  public void appendEntry(int shard, DedupLog.DedupEntry entry) {
    recordCounts[shard]++;
    appender.appendRecord(new ProducerRecord<>(topicName, shard, (byte[]) null, Json.write(entry)));
  }

  /** Waits until Kafka has acknowledged every entry, and returns the log's description. */
  public DedupLog finishLog() {
    appender.awaitAcknowledged();
    return new DedupLog(topicName, Arrays.stream(recordCounts).boxed().toList());
  }

  @Override
  public void close() {
    appender.close();
  }
}
