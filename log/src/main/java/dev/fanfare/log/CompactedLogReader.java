package dev.fanfare.log;

import dev.fanfare.events.Topic;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads one shard's part of the compacted log, as records of the input topics. It connects only if
 * there is something to read. Not thread-safe.
 */
public final class CompactedLogReader implements AutoCloseable {
  private static final Map<String, Object> CONSUMER_CONFIG =
      Map.of(
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
          10,
          ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
          1,
          ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
          256 * 1024,
          ConsumerConfig.RECEIVE_BUFFER_CONFIG,
          -1,
          ConsumerConfig.METRIC_REPORTER_CLASSES_CONFIG,
          List.of());

  private final KafkaAccess access;
  private final Manifest manifest;
  private final int shard;

  /** For each topic that is being read, the input offset of the next record. */
  private final Map<Topic, Long> nextOffsets = new EnumMap<>(Topic.class);

  private @Nullable KafkaConsumer<byte[], byte[]> consumer;

  public CompactedLogReader(KafkaAccess access, Manifest manifest, int shard) {
    this.access = access;
    this.manifest = manifest;
    this.shard = shard;
  }

  /** Passes the keyed hash of each user that a compaction has erased to {@code hashHandler}. */
  public static void readErasedUsers(
      KafkaAccess access, Manifest manifest, LongConsumer hashHandler) {
    CompactedLog compacted = manifest.compacted();
    int partition = CompactedLog.ERASED_USERS_PARTITION;
    if (compacted != null && compacted.blockCounts().get(partition) > 0) {
      PartitionReader.readFromBeginning(
          access,
          new TopicPartition(compacted.topic(), partition),
          compacted.blockCounts().get(partition),
          block -> {
            for (ByteBuffer hashes = ByteBuffer.wrap(block.value()); hashes.hasRemaining(); ) {
              hashHandler.accept(hashes.getLong());
            }
          });
    }
  }

  /** Positions {@code topic} at the input offset {@code offset}, and returns {@link #isReading}. */
  public boolean seekToOffset(Topic topic, long offset) {
    nextOffsets.remove(topic);
    if (offset >= manifest.getCompactedEndOffset(topic, shard) || getBlockCount(topic) == 0) {
      return false;
    }
    if (consumer == null) {
      consumer = access.createConsumer(Map.of(), CONSUMER_CONFIG);
      consumer.assign(Topic.INPUTS.stream().map(this::getPartition).toList());
      consumer
          .assignment()
          .forEach(partition -> Objects.requireNonNull(consumer).seek(partition, 0));
    }
    consumer.seek(getPartition(topic), 0);
    nextOffsets.put(topic, offset);
    return true;
  }

  /** Returns true if the compacted log has more blocks of {@code topic}. */
  public boolean isReading(Topic topic) {
    return nextOffsets.containsKey(topic);
  }

  /** Returns an upper bound of the number of unread records of {@code topic}. */
  public long countRemainingRecords(Topic topic) {
    Long nextOffset = nextOffsets.get(topic);
    return nextOffset == null ? 0 : manifest.getCompactedEndOffset(topic, shard) - nextOffset;
  }

  /**
   * Passes the next block of a topic that matches {@code topicFilter} to {@code blockHandler}.
   * Returns false if none arrived within {@code timeout}.
   */
  public boolean pollBlock(
      Duration timeout,
      Predicate<Topic> topicFilter,
      BiConsumer<Topic, List<ConsumerRecord<byte[], byte[]>>> blockHandler) {
    KafkaConsumer<byte[], byte[]> open = consumer;
    if (open == null) {
      return false;
    }
    List<Topic> topics = nextOffsets.keySet().stream().filter(topicFilter).toList();
    open.pause(open.assignment());
    open.resume(topics.stream().map(this::getPartition).toList());
    ConsumerRecords<byte[], byte[]> blocks = open.poll(timeout);
    for (Topic topic : topics) {
      for (ConsumerRecord<byte[], byte[]> block : blocks.records(getPartition(topic))) {
        var records =
            RecordBlock.decodeRecords(
                block.value(),
                manifest.active().topicName(topic),
                shard,
                Objects.requireNonNull(nextOffsets.get(topic)));
        if (block.offset() + 1 >= getBlockCount(topic)) {
          nextOffsets.remove(topic);
        } else if (!records.isEmpty()) {
          nextOffsets.put(topic, records.get(records.size() - 1).offset() + 1);
        }
        blockHandler.accept(topic, records);
      }
    }
    if (nextOffsets.isEmpty()) {
      close();
    }
    return !blocks.isEmpty();
  }

  private TopicPartition getPartition(Topic topic) {
    return Objects.requireNonNull(manifest.compacted()).getPartition(topic, shard);
  }

  private long getBlockCount(Topic topic) {
    return Objects.requireNonNull(manifest.compacted())
        .blockCounts()
        .get(getPartition(topic).partition());
  }

  @Override
  public void close() {
    if (consumer != null) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
      consumer = null;
    }
  }
}
