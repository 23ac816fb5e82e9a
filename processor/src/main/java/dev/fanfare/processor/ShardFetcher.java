package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Topic;
import dev.fanfare.log.CompactedLogReader;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.Checkpoint.Position;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Fills one shard's {@link RecordBuffer} from the consumer. Confined to the consumer's thread. */
final class ShardFetcher {
  final ShardWorker worker;
  final CompactedLogReader compactedLog;

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final ShardAssignment assignment;
  private final List<TopicPartition> partitions;

  /** Per topic, the partitions beyond the shard count that this shard forwards from. */
  private final List<List<TopicPartition>> addedPartitions;

  private final boolean[] paused = new boolean[Topic.ALL.size()];
  private final boolean[] lagging = new boolean[Topic.ALL.size()];
  private final long maxQueueBytes;
  private boolean positioned;
  private boolean stopped;

  /** Requires paused partitions. They stay paused until {@code worker} has read its checkpoint. */
  ShardFetcher(
      KafkaConsumer<byte[], byte[]> consumer,
      CompactedLogReader compactedLog,
      ShardAssignment assignment,
      ShardWorker worker,
      long maxQueueBytes) {
    this.consumer = consumer;
    this.compactedLog = compactedLog;
    this.assignment = assignment;
    this.worker = worker;
    this.maxQueueBytes = maxQueueBytes;
    partitions = listPartitions(assignment.getGeneration(), assignment.shard());
    addedPartitions = Topic.ALL.stream().map(this::findAddedPartitions).toList();
    Arrays.fill(paused, true);
  }

  private List<TopicPartition> findAddedPartitions(Topic topic) {
    Generation generation = assignment.getGeneration();
    int shardCount = generation.settings().getShardCount();
    return consumer.assignment().stream()
        .filter(
            partition ->
                topic != Topic.RELAY
                    && partition.topic().equals(generation.topicName(topic))
                    && partition.partition() >= shardCount
                    && partition.partition() % shardCount == assignment.shard())
        .toList();
  }

  /** Returns the shard's own partition of {@code topic}, followed by the added ones. */
  private List<TopicPartition> listConsumedPartitions(Topic topic) {
    List<TopicPartition> consumed = new ArrayList<>(List.of(partitions.get(topic.ordinal())));
    consumed.addAll(addedPartitions.get(topic.ordinal()));
    return consumed;
  }

  /** Returns the partitions of {@code shard}, in the order of {@link Topic#ALL}. */
  static List<TopicPartition> listPartitions(Generation generation, int shard) {
    return Topic.ALL.stream()
        .map(topic -> new TopicPartition(generation.topicName(topic), shard))
        .toList();
  }

  /**
   * Buffers the shard's records from one poll, and pauses the partitions whose queues are full.
   * Adds the partitions to {@code demand}.
   */
  void bufferRecords(ConsumerRecords<byte[], byte[]> records, FetchDemand demand) {
    Checkpoint checkpoint = worker.getCheckpoint();
    if (checkpoint == null || stopped) {
      return;
    }
    if (worker.buffer.clearIfRewindRequested()) {
      // Read the checkpoint after the request, and drop records, which precede the seek.
      seekToCheckpoint(Objects.requireNonNull(worker.getCheckpoint()));
      demand.addPartition(true, true);
      return;
    }
    if (!positioned) {
      seekToCheckpoint(checkpoint);
    }
    bufferCompactedRecords();

    for (Topic topic : Topic.ALL) {
      TopicPartition partition = partitions.get(topic.ordinal());
      OffsetAndMetadata next = records.nextOffsets().get(partition);
      if (next != null) {
        worker.buffer.addRecords(topic, records.records(partition), next);
      }
      boolean fetchedAdded = bufferAddedRecords(topic, records);
      if (next != null || fetchedAdded || !worker.buffer.isUnfetchedCountKnown(topic)) {
        updateLag(topic);
      }
      boolean full = compactedLog.isReading(topic) || worker.buffer.isFull(topic, maxQueueBytes);
      if (full && !paused[topic.ordinal()]) {
        consumer.pause(listConsumedPartitions(topic));
      } else if (!full && paused[topic.ordinal()]) {
        consumer.resume(listConsumedPartitions(topic));
      }
      paused[topic.ordinal()] = full;
      demand.addPartition(full, lagging[topic.ordinal()]);
    }
  }

  /**
   * Fills the queues from the compacted log. An input partition is paused until its prefix is read.
   */
  private void bufferCompactedRecords() {
    boolean hasFetched = true;
    while (hasFetched) {
      hasFetched =
          compactedLog.pollBlock(
              Duration.ZERO,
              topic -> !worker.buffer.isFull(topic, maxQueueBytes),
              this::bufferBlock);
    }
  }

  private void bufferBlock(Topic topic, List<ConsumerRecord<byte[], byte[]>> records) {
    if (!compactedLog.isReading(topic)) {
      long startOffset = assignment.manifest().getStartOffset(topic, assignment.shard());
      worker.buffer.addRecords(topic, records, new OffsetAndMetadata(startOffset));
    } else if (!records.isEmpty()) {
      worker.buffer.addRecords(
          topic, records, new OffsetAndMetadata(records.get(records.size() - 1).offset() + 1));
    }
    updateLag(topic);
  }

  /** Returns true if the poll advanced an added partition of {@code topic}. */
  private boolean bufferAddedRecords(Topic topic, ConsumerRecords<byte[], byte[]> records) {
    boolean fetched = false;
    for (TopicPartition partition : addedPartitions.get(topic.ordinal())) {
      OffsetAndMetadata next = records.nextOffsets().get(partition);
      if (next != null) {
        worker.buffer.addRecordsOfAddedPartition(
            topic, partition.partition(), records.records(partition), next.offset());
        fetched = true;
      }
    }
    return fetched;
  }

  private void seekAddedPartitions(Topic topic, Checkpoint checkpoint) {
    for (TopicPartition partition : addedPartitions.get(topic.ordinal())) {
      long checkpointOffset = getAddedOffset(checkpoint, topic, partition);
      long startOffset = assignment.manifest().getStartOffset(topic, partition.partition());
      consumer.seek(partition, Math.max(checkpointOffset, startOffset));
      if (startOffset > checkpointOffset) {
        worker.buffer.addRecordsOfAddedPartition(
            topic, partition.partition(), List.of(), startOffset);
      }
    }
  }

  private long getAddedOffset(Checkpoint checkpoint, Topic topic, TopicPartition partition) {
    return checkpoint.getOffset(
        topic, partition.partition(), assignment.getGeneration().settings().getShardCount());
  }

  private void seekToCheckpoint(Checkpoint checkpoint) {
    for (Topic topic : Topic.ALL) {
      Position start =
          new Position(assignment.manifest().getStartOffset(topic, assignment.shard()), -1, 0);
      Position position = checkpoint.positions().getOrDefault(topic, start);
      boolean isCompacted = compactedLog.seekToOffset(topic, checkpoint.getOffset(topic));
      consumer.seek(
          partitions.get(topic.ordinal()),
          toOffsetAndMetadata(position.offset() < start.offset() ? start : position));
      worker.buffer.restoreClock(topic, position);
      if (isCompacted) {
        consumer.pause(listConsumedPartitions(topic));
        paused[topic.ordinal()] = true;
      } else if (checkpoint.getOffset(topic) < start.offset()) {
        // Advance the checkpoint past the deleted prefix of the log, even if no record follows.
        worker.buffer.addRecords(topic, List.of(), toOffsetAndMetadata(start));
      }
      seekAddedPartitions(topic, checkpoint);
    }
    positioned = true;
    worker.writeHeartbeat();
  }

  private static OffsetAndMetadata toOffsetAndMetadata(Position position) {
    Optional<Integer> epoch = Optional.of(position.leaderEpoch()).filter(value -> value >= 0);
    return new OffsetAndMetadata(position.offset(), epoch, "");
  }

  private void updateLag(Topic topic) {
    long totalLag = compactedLog.countRemainingRecords(topic);
    for (TopicPartition partition : listConsumedPartitions(topic)) {
      OptionalLong lag = consumer.currentLag(partition);
      if (lag.isEmpty() && !compactedLog.isReading(topic)) {
        return;
      }
      totalLag += Math.max(0, lag.orElse(0));
    }
    lagging[topic.ordinal()] = totalLag > 0;
    worker.buffer.setUnfetchedCount(topic, totalLag);
  }

  /**
   * Writes the heartbeat, and adds the checkpoint's offsets to {@code offsets} for lag monitors.
   */
  void reportProgress(Map<TopicPartition, OffsetAndMetadata> offsets) {
    Checkpoint checkpoint = worker.getCheckpoint();
    if (checkpoint != null && positioned && !stopped) {
      for (Topic topic : Topic.ALL) {
        updateLag(topic);
        addedPartitions
            .get(topic.ordinal())
            .forEach(
                partition ->
                    offsets.put(
                        partition,
                        new OffsetAndMetadata(getAddedOffset(checkpoint, topic, partition))));
      }
      checkpoint
          .positions()
          .forEach(
              (topic, position) ->
                  offsets.put(partitions.get(topic.ordinal()), toOffsetAndMetadata(position)));
    }
    worker.writeHeartbeat();
  }

  /** Pauses the shard's partitions permanently. */
  void stopFetching() {
    stopped = true;
    Topic.ALL.forEach(topic -> consumer.pause(listConsumedPartitions(topic)));
  }
}
