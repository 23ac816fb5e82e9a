package dev.fanfare.log;

import dev.fanfare.events.Generation;
import dev.fanfare.events.LogFormat;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Copies a log to a new namespace, which is usable after {@link CopyTarget#activateTopics}. */
public final class LogCopier {
  private final EventLog source;
  private final EventLog target;
  private final Manifest manifest;
  private final Settings settings;

  /**
   * {@code manifest} is that of {@code source}, and {@code settings} are those of {@code target}.
   */
  public LogCopier(EventLog source, EventLog target, Manifest manifest, Settings settings) {
    this.source = source;
    this.target = target;
    this.manifest = manifest;
    this.settings = settings;
  }

  /**
   * Copies the events below {@code endOffsets}, the erasures and the draws, writes the manifest,
   * and returns the number of records.
   *
   * @param forwardedEndOffsets offsets that include the forwarded copies of those events
   */
  public long copyLog(
      Map<Topic, long[]> endOffsets,
      Map<Topic, long[]> forwardedEndOffsets,
      Removals removals,
      InputScanner.ScanProgressListener progressListener) {
    new CopyTarget(target)
        .createInputTopics(
            settings.getShardCount(),
            source
                .describeReplication(manifest.active())
                .map(replication -> (short) replication.factor()));
    Manifest copy = prepareManifest();
    InputScanner scanner = new InputScanner(source, manifest, progressListener);
    Map<String, Long> limits = RetractionFilter.toEndOffsets(endOffsets);
    try (RecordAppender appender = new RecordAppender(target.getKafkaAccess())) {
      RecordCopier copier =
          new RecordCopier(scanner, manifest, target.getNamespace(), settings, appender);
      DedupLog dedupLog = copyDedupLog(copier, copy.revision());
      scanner.scanRecords(
          forwardedEndOffsets,
          record -> {
            if (record.redriveOrigin() != null) {
              copier.addRedrivenOrigin(record.redriveOrigin());
            }
          });
      Consumer<LogFormat> copyFormat =
          format ->
              scanner.scanRawRecords(
                  forwardedEndOffsets,
                  (topic, stored) -> {
                    ScannedRecord record = scanner.resolveRecord(topic, stored);
                    RecordOrigin delivery = record.getDelivery();
                    if (record.format() == format
                        && delivery.offset()
                            < limits.getOrDefault(delivery.formatSourcePartition(), 0L)) {
                      copier.copyRecord(topic, stored, record);
                    }
                  });
      UpgradeBoundary boundary = manifest.upgrade();
      if (boundary != null) {
        // In each partition, format 1 records must precede all others.
        copyFormat.accept(LogFormat.V1);
        copy =
            copy.withUpgrade(
                new UpgradeBoundary(
                    RetractionFilter.toEndOffsets(copier.targetOffsets),
                    boundary.secret(),
                    List.of(),
                    dedupLog));
      }
      copyFormat.accept(LogFormat.V2);
      appender.awaitAcknowledged();
      copyDraws();
      target.proposeManifest(
          copy.withCompacted(copyErasedUsers(copy.active(), copier.targetOffsets))
              .withRemovals(
                  removals.withFilters(
                      removals.filters().stream()
                          .map(filter -> filter.withEndOffsets(copier.targetOffsets))
                          .toList())));
      return copier.targetOffsets.values().stream().flatMapToLong(Arrays::stream).sum();
    }
  }

  /**
   * Creates the remaining topics, and returns a manifest whose revision follows that of the source.
   */
  private Manifest prepareManifest() {
    Namespace namespace = target.getNamespace();
    Generation generation =
        new Generation(
            namespace, EventLog.generateRandomHex(EventLog.GENERATION_ID_BYTES), settings);
    Map<String, Integer> partitionCounts = new HashMap<>();
    List.of(namespace.settingsTopic(), namespace.manifestsTopic(), namespace.rejectsTopic())
        .forEach(name -> partitionCounts.put(name, 1));
    TopicManager.listTopicNames(generation)
        .forEach(name -> partitionCounts.put(name, settings.getShardCount()));
    Map<String, String> topicIds =
        target.getTopicManager().createMissingTopics(partitionCounts, true);
    topicIds.keySet().retainAll(TopicManager.listTopicNames(generation));
    return createManifest(manifest.revision() + 1, generation, topicIds);
  }

  private Manifest createManifest(
      int revision, Generation generation, Map<String, String> topicIds) {
    return new Manifest(
        manifest.format(),
        revision,
        manifest.secret(),
        generation,
        topicIds,
        Map.of(),
        Map.of(),
        null,
        null,
        Removals.NONE);
  }

  /** A hash does not reveal its event's key, so it goes to every shard that may have that key. */
  private @Nullable DedupLog copyDedupLog(RecordCopier copier, int revision) {
    DedupLog dedupLog = manifest.findDedupLog();
    if (dedupLog == null) {
      return null;
    }
    try (DedupLogWriter writer = new DedupLogWriter(target, revision, settings.getShardCount())) {
      for (int shard = 0; shard < dedupLog.recordCounts().size(); shard++) {
        int sourceShard = shard;
        dedupLog.readEntries(
            source.getKafkaAccess(),
            shard,
            0,
            entry -> {
              entry
                  .lastForwarded()
                  .forEach(origin -> copier.markReceived(entry.input(), sourceShard, origin));
              if (entry.ids() != null) {
                for (int targetShard : copier.listTargetShards(sourceShard)) {
                  writer.appendEntry(
                      targetShard, new DedupLog.DedupEntry(entry.input(), entry.ids(), List.of()));
                }
              }
            });
      }
      return writer.finishLog();
    }
  }

  /**
   * Returns a compacted log with only the erased users, or null if the source was never compacted.
   */
  private @Nullable CompactedLog copyErasedUsers(
      Generation generation, Map<Topic, long[]> copiedEndOffsets) {
    if (manifest.compacted() == null) {
      return null;
    }
    LongStream.Builder hashes = LongStream.builder();
    CompactedLogReader.readErasedUsers(source.getKafkaAccess(), manifest, hashes);
    try (CompactedLogWriter writer =
        new CompactedLogWriter(target, createManifest(manifest.revision(), generation, Map.of()))) {
      writer.writeErasedUsers(hashes.build().toArray());
      return writer
          .finishLog(Map.of())
          .withCopiedEndOffsets(RetractionFilter.toEndOffsets(copiedEndOffsets));
    }
  }

  private void copyDraws() {
    List<DrawRecord> draws = new ArrayList<>();
    source.ensureDrawTopic().readDraws(draws::add);
    target.ensureDrawTopic().appendDraws(draws);
  }
}
