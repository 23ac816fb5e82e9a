package dev.fanfare.log;

import dev.fanfare.events.Topic;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Creates and fills the topic of a {@link CompactedLog}. Partitions may be written concurrently.
 */
public final class CompactedLogWriter implements AutoCloseable {
  private static final int BLOCK_BYTES = 128 * 1024;

  private final KafkaAccess access;
  private final String topicName;
  private final int revision;
  private final KafkaProducer<byte[], byte[]> producer;
  private final AtomicLongArray blockCounts;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

  /** Creates the topic for the manifest that follows {@code current}. */
  public CompactedLogWriter(EventLog log, Manifest current) {
    access = log.getKafkaAccess();
    revision = current.revision() + 1;
    int partitionCount = 1 + current.active().settings().getShardCount() * Topic.INPUTS.size();
    topicName = new LogTruncator(log).createCompactedTopic(revision, partitionCount);
    blockCounts = new AtomicLongArray(partitionCount);
    producer =
        access.createProducer(
            Map.of(
                ProducerConfig.COMPRESSION_ZSTD_LEVEL_CONFIG,
                1,
                ProducerConfig.SEND_BUFFER_CONFIG,
                -1),
            Map.of(ProducerConfig.COMPRESSION_TYPE_CONFIG, "zstd"));
  }

  /** Appends the records of one input partition, in offset order. Closing sends the last block. */
  public final class CompactedPartitionWriter implements AutoCloseable {
    private final int partition;
    private final RecordBlock block = new RecordBlock();

    private CompactedPartitionWriter(int partition) {
      this.partition = partition;
    }

    public void appendRecord(
        long offset, long timestampMillis, List<Header> headers, byte[] value) {
      block.appendRecord(offset, timestampMillis, headers, value);
      if (block.getSize() >= BLOCK_BYTES) {
        flushBlock();
      }
    }

    private void flushBlock() {
      if (block.getSize() > 0) {
        sendBlock(partition, block.takeBytes());
      }
    }

    @Override
    public void close() {
      flushBlock();
    }
  }

  public CompactedPartitionWriter openPartition(Topic input, int shard) {
    return new CompactedPartitionWriter(CompactedLog.computePartitionIndex(input, shard));
  }

  /** Stores the keyed hashes of all erased users. */
  public void writeErasedUsers(long[] hashes) {
    int hashesPerBlock = BLOCK_BYTES / Long.BYTES;
    for (int from = 0; from < hashes.length; from += hashesPerBlock) {
      int count = Math.min(hashesPerBlock, hashes.length - from);
      ByteBuffer block = ByteBuffer.allocate(count * Long.BYTES);
      block.asLongBuffer().put(hashes, from, count);
      sendBlock(CompactedLog.ERASED_USERS_PARTITION, block.array());
    }
  }

  private void sendBlock(int partition, byte[] block) {
    checkNoFailure();
    blockCounts.incrementAndGet(partition);
    var unused =
        producer.send(
            new ProducerRecord<>(topicName, partition, (byte[]) null, block),
            (metadata, exception) -> failure.compareAndSet(null, exception));
  }

  private void checkNoFailure() {
    Exception exception = failure.get();
    if (exception != null) {
      throw EventLog.translateException(access, exception);
    }
  }

  /** Waits until Kafka has acknowledged every block, and returns the log's description. */
  public CompactedLog finishLog(Map<String, Long> endOffsets) {
    producer.flush();
    checkNoFailure();
    return new CompactedLog(
        topicName,
        revision,
        endOffsets,
        IntStream.range(0, blockCounts.length()).mapToObj(blockCounts::get).toList(),
        Map.of());
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
