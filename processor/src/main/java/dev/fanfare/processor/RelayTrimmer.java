package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Topic;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.Manifest;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.ShardMetadata;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the relay records that every shard has applied. Any number of processors may run it.
 * {@link GenerationReplacer} recovers if Redis later reverts to a checkpoint before them.
 */
final class RelayTrimmer {
  private static final Logger LOG = LoggerFactory.getLogger(RelayTrimmer.class);

  /**
   * A record is retained for at least this long after it was applied, so that a failover or a
   * restart of Redis, which loses seconds, needs no new generation.
   */
  private static final Duration TRIM_INTERVAL = Duration.ofMinutes(5);

  private final EventLog log;
  private final NamespaceStore store;

  /** The relay offsets of the checkpoints at the previous run. */
  private Map<TopicPartition, Long> previousOffsets = Map.of();

  private long nextRunNanos = System.nanoTime();
  private boolean hasLoggedFailure;

  RelayTrimmer(EventLog log, NamespaceStore store) {
    this.log = log;
    this.store = store;
  }

  void trimPeriodically(Manifest manifest) throws InterruptedException {
    if (System.nanoTime() - nextRunNanos >= 0) {
      nextRunNanos = System.nanoTime() + TRIM_INTERVAL.toNanos();
      trimRelay(manifest);
    }
  }

  /** Deletes the records that the checkpoints cover now and also covered at the previous call. */
  void trimRelay(Manifest manifest) throws InterruptedException {
    Generation generation = manifest.active();
    List<ShardMetadata> shards = ShardMetadata.fetchAll(store.getConnection(), generation).join();
    Map<TopicPartition, Long> offsets = new HashMap<>();
    Map<TopicPartition, RecordsToDelete> deletions = new HashMap<>();
    for (int shard = 0; shard < shards.size(); shard++) {
      TopicPartition partition = new TopicPartition(generation.topicName(Topic.RELAY), shard);
      long offset = shards.get(shard).checkpoint().getOffset(Topic.RELAY);
      offsets.put(partition, offset);
      long trimOffset = Math.min(offset, previousOffsets.getOrDefault(partition, 0L));
      if (trimOffset > 0) {
        deletions.put(partition, RecordsToDelete.beforeOffset(trimOffset));
      }
    }
    previousOffsets = offsets;
    if (!deletions.isEmpty() && isLogComplete(manifest)) {
      deleteRecords(deletions);
    }
  }

  /**
   * Returns false if retention has shortened an input topic. A new generation would then lose
   * events, so a Redis backup can be restored only with the relay.
   */
  private boolean isLogComplete(Manifest manifest) {
    Map<Topic, long[]> earliestOffsets =
        log.listOffsets(manifest.active(), Topic.INPUTS, OffsetSpec.earliest()).join();
    return earliestOffsets.entrySet().stream()
        .allMatch(
            topic ->
                IntStream.range(0, manifest.active().settings().getShardCount())
                    .allMatch(
                        shard ->
                            topic.getValue()[shard]
                                <= manifest.getStartOffset(topic.getKey(), shard)));
  }

  private void deleteRecords(Map<TopicPartition, RecordsToDelete> deletions)
      throws InterruptedException {
    try {
      log.getAdmin().deleteRecords(deletions).all().get();
    } catch (ExecutionException e) {
      if (!hasLoggedFailure) {
        LOG.info(
            "Cannot trim the relay topic, so it keeps its records until a later attempt succeeds: {}",
            String.valueOf(e.getCause()));
      }
      hasLoggedFailure = true;
    }
  }
}
