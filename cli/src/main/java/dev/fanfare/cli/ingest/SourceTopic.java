package dev.fanfare.cli.ingest;

import dev.fanfare.events.Refusal;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * The metadata and consumers of a job's source topic. Methods throw {@link Unusable} if its cluster
 * fails.
 */
final class SourceTopic implements AutoCloseable {
  private static final int API_TIMEOUT_MILLIS = 10_000;

  /**
   * Each poll is one transaction per partition, so polls are large, and at most 10 a second when
   * idle. A poll spans several partitions, so that the mapping of one overlaps another's commit.
   */
  private static final Map<String, Object> CONSUMER_DEFAULTS =
      Map.of(
          ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
          150_000,
          ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
          2 << 20,
          ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
          16 << 20,
          ConsumerConfig.FETCH_MIN_BYTES_CONFIG,
          256 << 10,
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
          100,
          ConsumerConfig.RECEIVE_BUFFER_CONFIG,
          -1);

  private final KafkaAccess access;
  private final String name;
  private final Admin admin;

  SourceTopic(IngestJob job) {
    access = job.source();
    name = job.topic();
    try {
      admin =
          access.createAdmin(
              Map.of(
                  AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                  API_TIMEOUT_MILLIS,
                  AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG,
                  API_TIMEOUT_MILLIS / 2));
    } catch (KafkaException e) {
      throw translateException(e);
    }
  }

  /** Returns the topic's Kafka id, which changes if it is recreated. */
  String fetchTopicId() {
    return describeTopic().topicId().toString();
  }

  List<TopicPartition> listPartitions() {
    return describeTopic().partitions().stream()
        .map(info -> new TopicPartition(name, info.partition()))
        .toList();
  }

  private TopicDescription describeTopic() {
    return awaitResult(admin.describeTopics(List.of(name)).allTopicNames())
        .values()
        .iterator()
        .next();
  }

  /**
   * Returns the offsets that {@code spec} selects, as a {@code read_committed} consumer sees them.
   */
  Map<TopicPartition, Long> listOffsets(Collection<TopicPartition> partitions, OffsetSpec spec) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, spec));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    awaitResult(
            admin.listOffsets(request, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED)).all())
        .forEach((partition, info) -> offsets.put(partition, info.offset()));
    return offsets;
  }

  KafkaConsumer<byte[], byte[]> createConsumer(Map<String, Object> overrides) {
    return access.createConsumer(CONSUMER_DEFAULTS, overrides);
  }

  private <T> T awaitResult(KafkaFuture<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException) {
        throw new Unusable(
            "Kafka at %s has no topic %s; check --topic".formatted(access, Refusal.quote(name)), e);
      }
      throw translateException(e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  Unusable translateException(Exception failure) {
    Unusable translated = EventLog.translateException(access, failure);
    return new Unusable(
        "cannot read the source topic %s (--source-kafka, --source-kafka-config): %s"
            .formatted(Refusal.quote(name), translated.getMessage()),
        translated);
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
