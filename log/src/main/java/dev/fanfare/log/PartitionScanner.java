package dev.fanfare.log;

import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Reads one input partition in offset order: its compacted prefix, and then the input topic. */
public final class PartitionScanner {
  private static final Duration BLOCK_TIMEOUT = Duration.ofMinutes(1);

  private PartitionScanner() {}

  /** Passes each record below {@code endOffset} to {@code recordHandler}. */
  public static void scanPartition(
      KafkaAccess access,
      Manifest manifest,
      Topic topic,
      int shard,
      long endOffset,
      Consumer<ConsumerRecord<byte[], byte[]>> recordHandler) {
    try (CompactedLogReader reader = new CompactedLogReader(access, manifest, shard)) {
      reader.seekToOffset(topic, 0);
      while (reader.isReading(topic)) {
        if (!reader.pollBlock(
            BLOCK_TIMEOUT, topic::equals, (unused, records) -> records.forEach(recordHandler))) {
          throw new Unusable(
              "timed out after %d s reading the compacted log of %s"
                  .formatted(
                      BLOCK_TIMEOUT.toSeconds(), manifest.formatPartitionName(topic, shard)));
        }
      }
    }
    long startOffset = manifest.getStartOffset(topic, shard);
    if (startOffset < endOffset) {
      TopicPartition partition = new TopicPartition(manifest.active().topicName(topic), shard);
      PartitionReader.readRange(
          access,
          partition,
          startOffset,
          endOffset,
          record -> {
            if (record.offset() < endOffset) {
              recordHandler.accept(record);
            }
          });
    }
  }
}
