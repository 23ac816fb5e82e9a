package dev.fanfare.processor.repair;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.CompactedLog;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.LogTruncator;
import dev.fanfare.log.Manifest;
import dev.fanfare.log.Removals;
import dev.fanfare.log.UpgradeBoundary;
import dev.fanfare.processor.CompactionCounts;
import dev.fanfare.processor.LogCompactor;
import dev.fanfare.processor.ProcessingListener;
import dev.fanfare.processor.StartOffsetResolver;
import dev.fanfare.processor.Switchover;
import dev.fanfare.store.ShardMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.TopicPartition;

/**
 * Rewrites the log without the data that was ordered removed. Nothing is deleted until a generation
 * that was computed from the rewritten log serves reads, so an interruption loses nothing.
 */
public final class CompactOperation {
  /**
   * The result of a compaction.
   *
   * @param erasedUserCount the users that no earlier compaction had erased
   * @param removedRejectionCount the removed rejections of records from other topics
   */
  public record CompactionResult(
      CompactionCounts counts, long erasedUserCount, int removedRejectionCount) {}

  /**
   * The options of a compaction.
   *
   * @param dropExpired whether to drop the clicks of expired board days
   * @param acceptLoss whether to continue if the log has lost records
   * @param isEmbeddedKafka whether the broker's files are on this machine, and must be purged
   */
  public record CompactionOptions(
      boolean dropExpired, boolean acceptLoss, boolean isEmbeddedKafka) {}

  private final NamespaceClients clients;
  private final EventLog log;
  private final LogTruncator truncator;
  private final CompactionOptions options;
  private final RecomputationListener progressListener;

  public CompactOperation(
      NamespaceClients clients, CompactionOptions options, RecomputationListener progressListener) {
    this.clients = clients;
    this.options = options;
    this.progressListener = progressListener;
    log = clients.log();
    truncator = new LogTruncator(log);
  }

  /** Compacts the log up to its end. Requires running processors. */
  public CompactionResult compactLog() throws InterruptedException {
    try (RepairLock lock =
        RepairLock.acquire(clients.store(), "compact", RepairLock.LockMode.DELETE)) {
      return compactLog(lock);
    }
  }

  private CompactionResult compactLog(RepairLock lock) throws InterruptedException {
    Manifest current = log.fetchManifest();
    RebuildOperation.checkViewBinding(clients, current);
    Manifest source =
        StartOffsetResolver.resolveStartOffsets(
            current, current, log, clients.store(), options.acceptLoss());

    boolean hasUnfinishedCompaction = truncator.hasReplacedRecords(current);
    awaitGeneration(current);
    Map<TopicPartition, Long> initialOffsets =
        listTruncationOffsets(current, log.listEndOffsets(current.active(), Topic.INPUTS).join());
    LocalFilePurger purger = new LocalFilePurger(clients);
    if (options.isEmbeddedKafka()) {
      purger.rollSegments(initialOffsets);
      clients.awaitProcessors();
    }
    Map<Topic, long[]> endOffsets = fetchAppliedOffsets(current);
    Map<TopicPartition, Long> truncationOffsets = listTruncationOffsets(current, endOffsets);
    LogCompactor compactor =
        new LogCompactor(log, clients.store(), source, endOffsets, options.dropExpired());
    CompactedLog compacted =
        compactor.writeCompactedLog(
            (doneCount, totalCount) ->
                progressListener.onScanProgress("Compacting", doneCount, totalCount));
    // A killed command may have applied an erasure without deleting the rejections.
    boolean removesRejections =
        hasUnfinishedCompaction
            || compactor.getNewErasureCount() > 0
            || compactor.getCounts().getCount(CompactionCounts.RecordDisposition.ERASED) > 0;
    int sourceRejectionCount;
    try (GenerationBuilder builder = startGeneration(current, compacted)) {
      builder.awaitCatchUp();
      List<Generation> otherGenerations = listOtherGenerations(current, builder.getGeneration());
      lock.checkHeld();
      builder.activateWithoutCleanup();
      long graceEndNanos = System.nanoTime() + Switchover.READ_GRACE_PERIOD.toNanos();
      sourceRejectionCount = deleteReplacedRecords(truncationOffsets, removesRejections);
      TimeUnit.NANOSECONDS.sleep(graceEndNanos - System.nanoTime());
      otherGenerations.forEach(clients::deleteGeneration);
    }
    purger.rewriteAppendOnlyFiles();
    if (options.isEmbeddedKafka()) {
      purger.awaitSegmentDeletion(initialOffsets);
    }
    return new CompactionResult(
        compactor.getCounts(),
        compactor.getNewErasureCount(),
        removesRejections ? sourceRejectionCount : 0);
  }

  /** Waits for the processors, after completing a switch that a killed command has left. */
  private void awaitGeneration(Manifest current) throws InterruptedException {
    if (!clients.store().fetchActiveGeneration().join().equals(current.active())) {
      try (GenerationBuilder builder = GenerationBuilder.resume(clients, progressListener)) {
        builder.switchReaders();
      }
    }
    clients.awaitProcessors();
  }

  /** Returns the offsets in the checkpoints of the generation of {@code current}, by partition. */
  private Map<Topic, long[]> fetchAppliedOffsets(Manifest current) {
    int shardCount = current.active().settings().getShardCount();
    List<ShardMetadata> shards =
        ShardMetadata.fetchAll(clients.store().getConnection(), current.active()).join();
    Map<Topic, long[]> offsets = log.listEndOffsets(current.active(), Topic.INPUTS).join();
    for (var entry : offsets.entrySet()) {
      long[] topicOffsets = entry.getValue();
      for (int partition = 0; partition < topicOffsets.length; partition++) {
        topicOffsets[partition] =
            shards
                .get(partition % shardCount)
                .checkpoint()
                .getOffset(entry.getKey(), partition, shardCount);
        if (topicOffsets[partition] < current.getStartOffset(entry.getKey(), partition)) {
          throw new Unusable(
              "Redis lost data during the compaction, which has changed nothing; run compact again");
        }
      }
    }
    return offsets;
  }

  /**
   * Returns {@code inputOffsets} by partition, and the current ends of the rejects and manifests
   * topics.
   */
  private Map<TopicPartition, Long> listTruncationOffsets(
      Manifest current, Map<Topic, long[]> inputOffsets) {
    Map<TopicPartition, Long> offsets = new HashMap<>(truncator.listAuxiliaryEndOffsets());
    inputOffsets.forEach(
        (topic, topicOffsets) -> {
          for (int partition = 0; partition < topicOffsets.length; partition++) {
            offsets.put(
                new TopicPartition(current.active().topicName(topic), partition),
                topicOffsets[partition]);
          }
        });
    return offsets;
  }

  private GenerationBuilder startGeneration(Manifest current, CompactedLog compacted)
      throws InterruptedException {
    // A view that is being refilled lacks draws that were already published.
    clients.awaitProcessors();
    Removals removals = DrawArchiver.storePublishedDraws(clients, current).withFilters(List.of());
    return GenerationBuilder.start(
        clients,
        current,
        Map.of(),
        options.acceptLoss(),
        next -> next.withCompacted(compacted).withRemovals(removals),
        ProcessingListener.NONE,
        progressListener);
  }

  /**
   * Lists the generations other than {@code next}, including those that a killed command or a
   * restored Redis has left. None of them can become active after {@code next}.
   */
  private List<Generation> listOtherGenerations(Manifest current, Generation next) {
    Set<String> ids = clients.listStoredGenerationIds();
    UpgradeBoundary boundary = current.upgrade();
    if (boundary != null) {
      // Their remaining keys fence the processors of 0.1.
      boundary.generationIds().forEach(ids::remove);
    }
    ids.addAll(log.listRelayGenerationIds());
    ids.remove(next.id());
    return ids.stream().map(id -> new Generation(log.getNamespace(), id, next.settings())).toList();
  }

  /** Returns the number of rejections of records from other topics. */
  private int deleteReplacedRecords(
      Map<TopicPartition, Long> endOffsets, boolean removesRejections) {
    Map<TopicPartition, Long> offsets = new HashMap<>(endOffsets);
    offsets.remove(new TopicPartition(log.getNamespace().manifestsTopic(), 0));
    int sourceRejectionCount =
        truncator.collectSourceRejections(
            Objects.requireNonNull(
                offsets.get(new TopicPartition(log.getNamespace().rejectsTopic(), 0))),
            !removesRejections);
    truncator.deleteRecords(offsets);
    truncator.deleteInactiveManifests();
    truncator.deleteUnusedCompactedTopics(log.fetchManifest());
    return sourceRejectionCount;
  }
}
