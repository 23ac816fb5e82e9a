package dev.fanfare.log;

import dev.fanfare.events.Json;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The source offsets of {@code ingest}, in a compacted topic of the namespace. They are written in
 * the transaction of their events. Group offsets cannot serve: they expire, and the source's group
 * may be in another cluster.
 */
public final class IngestOffsetStore {
  /** Only closed segments are compacted, so this bounds the records that a new owner reads. */
  private static final Duration SEGMENT_DURATION = Duration.ofMinutes(10);

  private final EventLog log;
  private final String topic;
  private final String topicId;

  /** Opens the store, and creates its topic if it is missing. */
  public IngestOffsetStore(EventLog log) {
    this.log = log;
    topic = log.getNamespace() + ".ingest-offsets";
    TopicManager topicManager = new TopicManager(log.getAdmin(), log.getKafkaAccess(), null);
    topicId =
        topicManager.ensureCompactedTopic(
            topic, log.getNamespace().settingsTopic(), SEGMENT_DURATION);
  }

  /**
   * Returns the Kafka id of the topic, which distinguishes namespaces of one name in different
   * clusters.
   */
  public String getTopicId() {
    return topicId;
  }

  /** Returns the committed offset of each key. Fence the previous writers of the keys first. */
  public Map<String, Long> readOffsets() {
    Map<String, Long> offsets = new HashMap<>();
    PartitionReader.readTopic(
        log,
        topic,
        record -> {
          String key = new String(record.key(), StandardCharsets.UTF_8);
          if (record.value() == null) {
            offsets.remove(key);
          } else {
            offsets.put(key, Json.read(record.value(), Long.class));
          }
        });
    return offsets;
  }

  public ProducerRecord<byte[], byte[]> createRecord(String key, long nextOffset) {
    return new ProducerRecord<>(
        topic, 0, key.getBytes(StandardCharsets.UTF_8), Json.write(nextOffset));
  }
}
