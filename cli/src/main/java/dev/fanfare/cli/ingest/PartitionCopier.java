package dev.fanfare.cli.ingest;

import dev.fanfare.events.Action;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.ShardPartitioner;
import dev.fanfare.events.Topic;
import dev.fanfare.log.IngestOffsetStore;
import dev.fanfare.log.IngestRejection;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Copies one source partition. Events, rejections and the next offset are committed in one
 * transaction. The transactional id is the partition's, so a new owner fences the previous one
 * whatever the consumer group believes. After any failure, close it and create another.
 */
final class PartitionCopier implements AutoCloseable {
  /** An abandoned transaction blocks the processors until it is fenced, or for about this long. */
  private static final int TRANSACTION_TIMEOUT_MILLIS = 20_000;

  private static final Map<String, Object> PRODUCER_DEFAULTS =
      Map.of(
          ProducerConfig.BATCH_SIZE_CONFIG,
          128 << 10,
          ProducerConfig.BUFFER_MEMORY_CONFIG,
          8L << 20,
          ProducerConfig.LINGER_MS_CONFIG,
          50,
          ProducerConfig.RETRY_BACKOFF_MS_CONFIG,
          20,
          ProducerConfig.SEND_BUFFER_CONFIG,
          -1,
          ProducerConfig.MAX_BLOCK_MS_CONFIG,
          TRANSACTION_TIMEOUT_MILLIS,
          ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
          TRANSACTION_TIMEOUT_MILLIS);

  private final String jobName;
  private final IngestTarget target;
  private final IngestMetrics metrics;
  private final SourceRecordMapper mapper;
  private final List<String> topicNames;
  private final String offsetKey;
  private final KafkaProducer<byte[], byte[]> producer;

  PartitionCopier(
      IngestJob job, String topicId, int partition, IngestTarget target, IngestMetrics metrics) {
    jobName = job.name();
    this.target = target;
    this.metrics = metrics;
    Namespace namespace = target.log().getNamespace();
    mapper = new SourceRecordMapper(job, target.settings().getZone(), topicId);
    topicNames = Topic.INPUTS.stream().map(namespace::topic).toList();
    offsetKey = jobName + "." + topicId + "." + partition;
    String transactionalId = namespace + ".ingest." + job.topic() + "." + jobName + "." + partition;
    producer =
        target
            .log()
            .getKafkaAccess()
            .createProducer(
                PRODUCER_DEFAULTS, Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId));
  }

  /** Returns the key of the partition in the {@link IngestOffsetStore}. */
  String getOffsetKey() {
    return offsetKey;
  }

  /** Fences the previous owner, and completes or aborts its transaction. */
  void fencePreviousOwner() {
    producer.initTransactions();
  }

  void copyRecords(List<ConsumerRecord<byte[], byte[]>> records, long nextOffset) {
    int shardCount = target.settings().getShardCount();
    int skippedCount = 0;
    int rejectedCount = 0;
    producer.beginTransaction();
    for (ConsumerRecord<byte[], byte[]> record : records) {
      try {
        var events = mapper.mapRecord(record);
        skippedCount += events.isEmpty() ? 1 : 0;
        for (var mapped : events) {
          Action action = mapped.event().action();
          String key = action.key();
          sendRecord(
              new ProducerRecord<>(
                  topicNames.get(action.type().getTopic().ordinal()),
                  ShardPartitioner.computeShard(key, shardCount),
                  key.getBytes(StandardCharsets.UTF_8),
                  mapped.json()));
        }
      } catch (Refusal refusal) {
        rejectedCount++;
        sendRecord(
            IngestRejection.createRecord(target.log().getNamespace(), jobName, record, refusal));
      }
    }
    sendRecord(target.offsetStore().createRecord(offsetKey, nextOffset));
    producer.commitTransaction();
    metrics.countRecords(
        records.size() - skippedCount - rejectedCount, skippedCount, rejectedCount);
  }

  private void sendRecord(ProducerRecord<byte[], byte[]> record) {
    // A failed send fails the commit.
    var unused = producer.send(record);
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
