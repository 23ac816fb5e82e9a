package dev.fanfare.processor;

import dev.fanfare.log.KafkaAccess;
import dev.fanfare.store.write.CpuScheduler.CpuPermit;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * Creates the shards' outboxes, and owns their producers.
 *
 * <p>A receiver discards a record that a later one has overtaken, so a non-retriable failure closes
 * the producer, which fails every record behind it. Shards share one producer, except that a shard
 * that has caused a failure gets its own, so that its retries do not fail the records of the
 * others.
 */
final class OutboxFactory implements AutoCloseable {
  /** Long, so that records share produce requests under a backlog. Each commit flushes. */
  private static final int LINGER_MILLIS = 200;

  private static final int SHARED_PRODUCER_KEY = -1;

  private final KafkaAccess kafka;
  private final Map<Integer, Producer<byte[], byte[]>> producers = new ConcurrentHashMap<>();
  private final Set<Integer> isolatedShards = ConcurrentHashMap.newKeySet();

  OutboxFactory(KafkaAccess kafka) {
    this.kafka = kafka;
    producers.put(SHARED_PRODUCER_KEY, createProducer());
  }

  Outbox createOutbox(int shard, CpuPermit cpuPermit) {
    int key = isolatedShards.contains(shard) ? shard : SHARED_PRODUCER_KEY;
    Producer<byte[], byte[]> producer = producers.computeIfAbsent(key, unused -> createProducer());
    return new Outbox(
        producer,
        () -> {
          if (producers.remove(key, producer)) {
            isolatedShards.add(shard);
          }
          // In a send callback, this stops the producer's thread before its next request.
          producer.close(Duration.ZERO);
        },
        cpuPermit);
  }

  /**
   * Creates a producer that retries indefinitely, because a later record would otherwise overtake a
   * failed one.
   */
  private Producer<byte[], byte[]> createProducer() {
    return kafka.createProducer(
        Map.of(
            ProducerConfig.LINGER_MS_CONFIG,
            LINGER_MILLIS,
            ProducerConfig.BATCH_SIZE_CONFIG,
            64 * 1024,
            ProducerConfig.COMPRESSION_TYPE_CONFIG,
            "lz4"),
        Map.of(
            ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
            Integer.MAX_VALUE,
            ProducerConfig.RETRIES_CONFIG,
            Integer.MAX_VALUE,
            ProducerConfig.MAX_BLOCK_MS_CONFIG,
            Integer.MAX_VALUE));
  }

  @Override
  public void close() {
    producers.values().forEach(producer -> producer.close(Duration.ZERO));
  }
}
