package dev.fanfare.cli.ingest;

import dev.fanfare.events.Unusable;
import dev.fanfare.log.IngestOffsetStore;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One membership in a job's consumer group, for one id of the source topic. The group only assigns
 * partitions; positions come from the {@link IngestOffsetStore}. No transaction is open between
 * calls. After any failure, close it and create another. Not thread-safe.
 */
final class IngestSession implements ConsumerRebalanceListener, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(IngestSession.class);
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(250);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);
  private static final int MAX_HEARTBEAT_MILLIS = 1000;
  private static final int METADATA_MAX_AGE_MILLIS = 10_000;

  private final IngestJob job;
  private final SourceTopic source;
  private final IngestTarget target;
  private final IngestMetrics metrics;
  private final Executor executor;
  private final String topicId;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, PartitionCopier> copiers = new HashMap<>();

  IngestSession(
      IngestJob job,
      SourceTopic source,
      IngestTarget target,
      IngestMetrics metrics,
      Executor executor,
      Duration sessionTimeout) {
    this.job = job;
    this.source = source;
    this.target = target;
    this.metrics = metrics;
    this.executor = executor;
    topicId = source.fetchTopicId();
    int timeoutMillis = (int) sessionTimeout.toMillis();
    consumer =
        source.createConsumer(
            Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                String.join(
                    ".",
                    target.log().getNamespace().name(),
                    "ingest",
                    job.topic(),
                    job.name(),
                    target.offsetStore().getTopicId()),
                ConsumerConfig.GROUP_PROTOCOL_CONFIG,
                "classic",
                ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                timeoutMillis,
                ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                Math.min(MAX_HEARTBEAT_MILLIS, timeoutMillis / 3),
                ConsumerConfig.METADATA_MAX_AGE_CONFIG,
                METADATA_MAX_AGE_MILLIS));
    consumer.subscribe(List.of(job.topic()), this);
  }

  /** Polls once, and commits the records of each partition concurrently. */
  void copyNextRecords() {
    openAssignedPartitions();
    ConsumerRecords<byte[], byte[]> records;
    try {
      records = consumer.poll(POLL_TIMEOUT);
    } catch (OffsetOutOfRangeException e) {
      checkTopicId();
      skipDeletedRecords(e.offsetOutOfRangePartitions());
      return;
    }
    Map<TopicPartition, OffsetAndMetadata> nextOffsets = records.nextOffsets();
    if (nextOffsets.isEmpty()) {
      return;
    }
    checkTopicId();
    runConcurrently(
        nextOffsets.keySet(),
        (partition, copier) -> {
          long nextOffset = Objects.requireNonNull(nextOffsets.get(partition)).offset();
          copier.copyRecords(records.records(partition), nextOffset);
          metrics.setPosition(partition, nextOffset);
        });
    // Only for lag monitors, so a failure is ignored.
    consumer.commitAsync(nextOffsets, (offsets, failure) -> {});
  }

  private void openAssignedPartitions() {
    Set<TopicPartition> partitions = new HashSet<>(consumer.assignment());
    partitions.removeAll(copiers.keySet());
    if (partitions.isEmpty()) {
      return;
    }
    partitions.forEach(
        partition ->
            copiers.put(
                partition,
                new PartitionCopier(job, topicId, partition.partition(), target, metrics)));
    runConcurrently(partitions, (partition, copier) -> copier.fencePreviousOwner());
    Map<String, Long> storedOffsets = target.offsetStore().readOffsets();
    source
        .listOffsets(partitions, OffsetSpec.earliest())
        .forEach(
            (partition, startOffset) ->
                seekPartition(
                    partition,
                    storedOffsets.getOrDefault(getCopier(partition).getOffsetKey(), startOffset)));
    consumer.resume(partitions);
  }

  private void checkTopicId() {
    if (!source.fetchTopicId().equals(topicId)) {
      throw new Unusable(
          "the source topic " + job.topic() + " was recreated, so it is read from its start");
    }
  }

  private void skipDeletedRecords(Map<TopicPartition, Long> positions) {
    source
        .listOffsets(positions.keySet(), OffsetSpec.earliest())
        .forEach(
            (partition, startOffset) -> {
              long position = Objects.requireNonNull(positions.get(partition));
              if (position >= startOffset) {
                throw new Unusable(
                    "%s ends before offset %d, which was already copied: the source lost records. To copy the topic again, use another --job"
                        .formatted(partition, position));
              }
              LOG.warn(
                  "offsets {} to {} of {} were deleted before they were copied",
                  position,
                  startOffset - 1,
                  partition);
              seekPartition(partition, startOffset);
            });
  }

  private void seekPartition(TopicPartition partition, long offset) {
    consumer.seek(partition, offset);
    metrics.setPosition(partition, offset);
  }

  private PartitionCopier getCopier(TopicPartition partition) {
    return Objects.requireNonNull(copiers.get(partition));
  }

  /** Runs {@code action} for each of {@code partitions}, and waits for all, even if one fails. */
  private void runConcurrently(
      Set<TopicPartition> partitions, BiConsumer<TopicPartition, PartitionCopier> action) {
    CompletableFuture.allOf(
            partitions.stream()
                .map(
                    partition ->
                        CompletableFuture.runAsync(
                            () -> action.accept(partition, getCopier(partition)), executor))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    consumer.pause(partitions);
    // A poll requires a position. openAssignedPartitions replaces it before any fetch.
    partitions.forEach(partition -> consumer.seek(partition, 0));
    metrics.retainPartitions(consumer.assignment());
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    for (TopicPartition partition : partitions) {
      PartitionCopier copier = copiers.remove(partition);
      if (copier != null) {
        copier.close();
      }
    }
  }

  @Override
  public void close() {
    onPartitionsRevoked(List.copyOf(copiers.keySet()));
    consumer.close(CloseOptions.timeout(CLOSE_TIMEOUT));
  }
}
