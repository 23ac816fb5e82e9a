package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Topic;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.Manifest;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.RefillMarker;
import dev.fanfare.store.ShardMetadata;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Detects that Redis has lost commits of a generation, and then sets its {@link RefillMarker}. The
 * evidence is a checkpoint below an offset that is known to have been committed to Redis: one that
 * this process has seen in a checkpoint, or one of the consumer group's, which are copied from
 * checkpoints.
 *
 * <p>Record the known offsets before reading the checkpoints that are compared with them. Not
 * thread-safe.
 */
final class DataLossDetector {
  private static final Logger LOG = LoggerFactory.getLogger(DataLossDetector.class);

  private final NamespaceStore store;
  private final Generation generation;
  private final Map<TopicPartition, Long> knownOffsets = new HashMap<>();
  private boolean hasWarned;

  DataLossDetector(NamespaceStore store, Generation generation) {
    this.store = store;
    this.generation = generation;
  }

  /**
   * Checks every shard of the generation of {@code manifest} against what Kafka has recorded. Call
   * this before it is published or consumed.
   */
  static void checkAgainstLog(EventLog log, NamespaceStore store, Manifest manifest) {
    DataLossDetector detector = new DataLossDetector(store, manifest.active());
    if (detector.hasLostData(log, manifest)) {
      detector.markGeneration();
    }
  }

  private boolean hasLostData(EventLog log, Manifest manifest) {
    if (log.detectTopicChange(manifest).isPresent()) {
      // The offsets are meaningless, and the shards will halt.
      return isEmpty(fetchCheckpoints());
    }
    Map<Topic, long[]> endOffsets = log.listEndOffsets(generation, Topic.ALL).join();
    if (endOffsets.values().stream().noneMatch(DataLossDetector::hasRecords)) {
      // A first start does not wait for the group's coordinator.
      return false;
    }
    recordGroupOffsets(log.fetchGroupOffsets(generation));
    List<Checkpoint> checkpoints = fetchCheckpoints();
    // Group offsets expire. Only a processor writes to the relay, so its records also prove that a
    // view existed.
    return isAnyShardBehind(checkpoints)
        || (isEmpty(checkpoints)
            && hasRecords(Objects.requireNonNull(endOffsets.get(Topic.RELAY))));
  }

  private static boolean hasRecords(long[] endOffsets) {
    return Arrays.stream(endOffsets).anyMatch(offset -> offset > 0);
  }

  private static boolean isEmpty(List<Checkpoint> checkpoints) {
    return checkpoints.stream().allMatch(checkpoint -> checkpoint.positions().isEmpty());
  }

  /**
   * Records the consumer group's {@code offsets}, where a partition without one may map to null.
   */
  void recordGroupOffsets(Map<TopicPartition, ? extends @Nullable OffsetAndMetadata> offsets) {
    hasWarned = false;
    offsets.forEach(
        (partition, committed) -> {
          if (committed != null) {
            knownOffsets.merge(partition, committed.offset(), Math::max);
          }
        });
  }

  void recordCheckpoint(int shard, @Nullable Checkpoint checkpoint) {
    if (checkpoint != null) {
      checkpoint
          .positions()
          .forEach(
              (topic, position) ->
                  knownOffsets.merge(toPartition(topic, shard), position.offset(), Math::max));
    }
  }

  /** Checks the {@code checkpoint} from which a new owner of {@code shard} starts. */
  void checkClaim(int shard, Checkpoint checkpoint) {
    if (isBehind(shard, checkpoint)) {
      markGeneration();
    }
  }

  /** Checks the stored checkpoints after a shard was fenced, without waiting for the next claim. */
  void checkStoredCheckpoints() {
    try {
      boolean isPublished =
          store
              .fetchPublishedGeneration()
              .join()
              .map(active -> active.generation().equals(generation))
              .orElse(true);
      // A rebuild deletes the keys of the generation that it has replaced.
      if (isPublished && isAnyShardBehind(fetchCheckpoints())) {
        markGeneration();
      }
    } catch (CompletionException e) {
      LOG.debug(
          "Cannot read the checkpoints; they are checked again when their shards are claimed", e);
    }
  }

  private List<Checkpoint> fetchCheckpoints() {
    return ShardMetadata.fetchAll(store.getConnection(), generation).join().stream()
        .map(ShardMetadata::checkpoint)
        .toList();
  }

  private boolean isAnyShardBehind(List<Checkpoint> checkpoints) {
    return IntStream.range(0, checkpoints.size())
        .anyMatch(shard -> isBehind(shard, checkpoints.get(shard)));
  }

  private boolean isBehind(int shard, Checkpoint checkpoint) {
    return Topic.ALL.stream()
        .anyMatch(
            topic ->
                checkpoint.getOffset(topic)
                    < knownOffsets.getOrDefault(toPartition(topic, shard), 0L));
  }

  private TopicPartition toPartition(Topic topic, int shard) {
    return new TopicPartition(generation.topicName(topic), shard);
  }

  private void markGeneration() {
    new RefillMarker(store).markGeneration(generation).join();
    if (!hasWarned) {
      LOG.warn("{}", RefillMarker.REASON);
    }
    hasWarned = true;
  }
}
