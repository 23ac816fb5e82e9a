package dev.fanfare.processor;

import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.log.CompactedLog;
import dev.fanfare.log.CompactedLogWriter;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.Manifest;
import dev.fanfare.store.NamespaceStore;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;

/**
 * Writes the compacted log that replaces the log of a manifest up to fixed offsets. It reads the
 * follows topic for erasures and the posts topic for tombstones, and then copies every partition.
 */
public final class LogCompactor {
  /**
   * The heap for each id of a {@link DuplicateFinder}. Its table takes 16 to 32 bytes an id, and
   * the finders together may use half of the heap.
   */
  private static final int HEAP_BYTES_PER_ID = 64;

  private static final int MAX_IDS_PER_PASS =
      (int)
          Math.min(
              1 << 28,
              Runtime.getRuntime().maxMemory() / DecodingScanner.THREAD_COUNT / HEAP_BYTES_PER_ID);

  private final EventLog log;
  private final Manifest manifest;
  private final Map<Topic, long[]> endOffsets;
  private final boolean dropExpired;
  private final DecodingScanner scanner;
  private final ErasedUsers erasedUsers;
  private final ViewOutcomes outcomes;
  private final CompactionCounts counts = new CompactionCounts();
  private final LongAdder copiedOffsetCount = new LongAdder();
  private long newErasureCount;

  /**
   * Prepares a compaction.
   *
   * @param endOffsets by partition, offsets that the active generation has reached, so that every
   *     record below them has been forwarded or rejected if it had to be
   */
  public LogCompactor(
      EventLog log,
      NamespaceStore store,
      Manifest manifest,
      Map<Topic, long[]> endOffsets,
      boolean dropExpired) {
    this.log = log;
    this.manifest = manifest;
    this.endOffsets = endOffsets;
    this.dropExpired = dropExpired;
    scanner = new DecodingScanner(log.getKafkaAccess(), manifest, endOffsets);
    erasedUsers = ErasedUsers.fetchFromLog(log.getKafkaAccess(), manifest);
    outcomes = ViewOutcomes.fetchOutcomes(log, store, manifest.active());
  }

  /**
   * Writes the log, passing the copied and the total number of offsets to {@code progressListener}.
   */
  public CompactedLog writeCompactedLog(BiConsumer<Long, Long> progressListener) {
    long totalCount = endOffsets.values().stream().flatMapToLong(Arrays::stream).sum();
    Runnable reportProgress = () -> progressListener.accept(copiedOffsetCount.sum(), totalCount);
    long previousCount = erasedUsers.size();
    erasedUsers.addLoggedErasures(scanner);
    newErasureCount = erasedUsers.size() - previousCount;
    try (CompactedLogWriter writer = new CompactedLogWriter(log, manifest)) {
      writer.writeErasedUsers(erasedUsers.toHashArray());
      scanner.forEachShard(shard -> compactShard(shard, writer), reportProgress);
      Map<String, Long> endOffsetsByKey = new TreeMap<>();
      endOffsets.forEach(
          (topic, offsets) -> {
            for (int partition = 0; partition < offsets.length; partition++) {
              endOffsetsByKey.put(CompactedLog.formatKey(topic, partition), offsets[partition]);
            }
          });
      return writer.finishLog(endOffsetsByKey);
    }
  }

  private void compactShard(int shard, CompactedLogWriter writer) {
    PostRemovalPlan posts = planPostRemovals(shard);
    Settings settings = manifest.active().settings();
    ExpiredBoardDays boardDays = new ExpiredBoardDays(settings);
    if (dropExpired) {
      scanner.scanPartition(
          Topic.CLICKS,
          shard,
          (input, timestampMillis) ->
              boardDays.addRecord(
                  input, input.removal != null || DecodingScanner.isInTargetPartition(input)));
    }
    for (Topic topic : Topic.INPUTS) {
      DuplicateFinder duplicates =
          new DuplicateFinder(
              settings, manifest.secret(), scanner.getEndOffset(topic, shard), MAX_IDS_PER_PASS);
      RecordClassifier classifier = new RecordClassifier(this, posts, boardDays, duplicates);
      for (; !duplicates.isLastPass(); duplicates.startNextPass()) {
        scanner.scanPartition(
            topic, shard, (input, timestampMillis) -> classifier.classifyRecord(input));
      }
      try (var partitionWriter = writer.openPartition(topic, shard)) {
        copyPartition(topic, shard, classifier, new PartitionCompactor(posts, partitionWriter));
      }
    }
  }

  private void copyPartition(
      Topic topic, int shard, RecordClassifier classifier, PartitionCompactor compactor) {
    long[] nextOffset = {0};
    scanner.scanPartition(
        topic,
        shard,
        (input, timestampMillis) -> {
          CompactionCounts.RecordDisposition disposition = classifier.classifyRecord(input);
          if (disposition != null) {
            counts.addRecord(disposition);
          }
          compactor.compactRecord(input, timestampMillis, disposition);
          copiedOffsetCount.add(input.nextOffset - nextOffset[0]);
          nextOffset[0] = input.nextOffset;
        });
  }

  private PostRemovalPlan planPostRemovals(int shard) {
    PostRemovalPlan posts = new PostRemovalPlan(erasedUsers);
    scanner.scanPartition(
        Topic.POSTS,
        shard,
        (input, timestampMillis) -> {
          InputRecord.DecodedEvent decoded = input.decoded;
          if (decoded == null) {
            return;
          }
          if (input.removal == Removal.TOMBSTONE) {
            posts.addTombstone(decoded.event().action().key());
          } else if (input.removal == null
              && DecodingScanner.isInTargetPartition(input)
              && DecodingScanner.hasValidTime(input, decoded)
              && !isRetracted(input, decoded)) {
            posts.addEvent(decoded.event().action());
          }
        });
    return posts;
  }

  ViewOutcomes.IdOutcome getOutcome(InputRecord input, InputRecord.DecodedEvent decoded) {
    return DecodingScanner.hasValidTime(input, decoded)
        ? outcomes.getOutcome(input)
        : ViewOutcomes.IdOutcome.REJECTED;
  }

  ErasedUsers getErasedUsers() {
    return erasedUsers;
  }

  /** Returns the number of users that this compaction erases. */
  public long getNewErasureCount() {
    return newErasureCount;
  }

  public CompactionCounts getCounts() {
    return counts;
  }

  boolean isRetracted(InputRecord input, InputRecord.DecodedEvent decoded) {
    return manifest.removals().isRetracted(decoded.parsed(), input.getOrigin());
  }
}
