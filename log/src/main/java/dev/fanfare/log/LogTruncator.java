package dev.fanfare.log;

import dev.fanfare.events.Topic;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Creates compacted topics, and deletes the records and topics that a compaction has replaced. */
public final class LogTruncator {
  private static final Pattern GENERATION_KEY = Pattern.compile("\\p{XDigit}+/");

  private final EventLog log;
  private final TopicManager topicManager;
  private final String topicPrefix;

  public LogTruncator(EventLog log) {
    this.log = log;
    topicManager = log.getTopicManager();
    topicPrefix = log.getNamespace() + ".compacted.";
  }

  /** Returns the name of a new topic that only the manifest of {@code revision} may introduce. */
  String createCompactedTopic(int revision, int partitionCount) {
    String name =
        topicPrefix + revision + "-" + Integer.toHexString(ThreadLocalRandom.current().nextInt());
    // The existing topic determines the replication factor.
    topicManager.createMissingTopics(
        Map.of(name, partitionCount, log.getNamespace().manifestsTopic(), 1), false);
    return name;
  }

  /** Returns true if the topic {@code name} exists. */
  public boolean hasTopic(String name) {
    return !topicManager.describeExistingTopics(List.of(name)).isEmpty();
  }

  /**
   * Deletes the compacted topics that {@code active} does not use and that no later manifest can
   * introduce, because their revision is taken.
   */
  public void deleteUnusedCompactedTopics(Manifest active) {
    CompactedLog compacted = active.compacted();
    DedupLog dedupLog = active.findDedupLog();
    for (String name :
        topicManager.awaitResult(log.getAdmin().listTopics().names()).orElseThrow()) {
      if (name.matches(Pattern.quote(topicPrefix) + "\\d+-\\p{XDigit}+")
          && Long.parseLong(name.substring(topicPrefix.length(), name.lastIndexOf('-')))
              <= active.revision()
          && (compacted == null || !name.equals(compacted.topic()))
          && (dedupLog == null || !name.equals(dedupLog.topic()))) {
        topicManager.deleteTopic(name);
      }
    }
  }

  /** Returns the end offsets of the rejects and manifests topics, which have one partition each. */
  public Map<TopicPartition, Long> listAuxiliaryEndOffsets() {
    return Stream.of(log.getNamespace().rejectsTopic(), log.getNamespace().manifestsTopic())
        .map(topic -> new TopicPartition(topic, 0))
        .collect(
            Collectors.toMap(
                partition -> partition, partition -> log.findEndOffset(partition).orElse(0L)));
  }

  /** Deletes the manifests before the active one, whose filters contain retracted values. */
  public void deleteInactiveManifests() {
    deleteRecords(
        Map.of(
            new TopicPartition(log.getNamespace().manifestsTopic(), 0),
            log.fetchActiveManifestOffset()));
  }

  /** Deletes the records below {@code endOffsets}. */
  public void deleteRecords(Map<TopicPartition, Long> endOffsets) {
    Map<TopicPartition, RecordsToDelete> deletions = new HashMap<>();
    endOffsets.forEach(
        (partition, offset) -> deletions.put(partition, RecordsToDelete.beforeOffset(offset)));
    topicManager.awaitResult(log.getAdmin().deleteRecords(deletions).all());
  }

  /**
   * Returns the number of rejections below {@code endOffset} that no generation wrote, and that a
   * new generation therefore does not write again. Appends them again if {@code shouldRetain}.
   */
  public int collectSourceRejections(long endOffset, boolean shouldRetain) {
    Set<String> keys = new HashSet<>();
    KafkaAccess access = log.getKafkaAccess();
    AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    try (var producer = access.createProducer(Map.of())) {
      PartitionReader.readFromBeginning(
          access,
          new TopicPartition(log.getNamespace().rejectsTopic(), 0),
          endOffset,
          record -> {
            String key =
                record.key() == null ? "" : new String(record.key(), StandardCharsets.UTF_8);
            if (record.offset() < endOffset
                && record.value() != null
                && !GENERATION_KEY.matcher(key).lookingAt()
                && keys.add(key)
                && shouldRetain) {
              var unused =
                  producer.send(
                      new ProducerRecord<>(record.topic(), 0, record.key(), record.value()),
                      (metadata, exception) -> failure.compareAndSet(null, exception));
            }
          });
    }
    Exception exception = failure.get();
    if (exception != null) {
      throw EventLog.translateException(access, exception);
    }
    return keys.size();
  }

  /** Returns true if the input topics still have records that the compacted log has replaced. */
  public boolean hasReplacedRecords(Manifest manifest) {
    return log
        .listOffsets(manifest.active(), Topic.INPUTS, OffsetSpec.earliest())
        .join()
        .entrySet()
        .stream()
        .anyMatch(
            topic ->
                IntStream.range(0, topic.getValue().length)
                    .anyMatch(
                        partition ->
                            topic.getValue()[partition]
                                < manifest.getCompactedEndOffset(topic.getKey(), partition)));
  }
}
