package dev.fanfare.integration.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Topic;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Produces what other Kafka clients may write: aborted transactions, null keys, null values and
 * poison pills. The valid events have no id and go to random partitions, so only checkpoints and
 * the deduplication of forwarded records prevent double counting.
 */
final class IrregularRecordProducer {
  private static final int EVENTS_PER_TRANSACTION = 50;
  private static final List<byte[]> POISON_PILLS =
      Arrays.asList(
          null,
          new byte[] {(byte) 0xff, 0, '{'},
          "{\"type\":\"count\",\"counter\":\"odd".getBytes(UTF_8),
          "[[[[".repeat(500).getBytes(UTF_8));

  private final Deployment deployment;
  private final WorkloadSender sender;
  private final AtomicLong poisonPillCount = new AtomicLong();

  IrregularRecordProducer(Deployment deployment, WorkloadSender sender) {
    this.deployment = deployment;
    this.sender = sender;
  }

  Fault asFault() {
    return Fault.of("aborted, null and poison records", this::produceTransactions);
  }

  /** Returns the number of committed records that must be rejected as malformed. */
  long getPoisonPillCount() {
    return poisonPillCount.get();
  }

  private void produceTransactions(RandomGenerator random) {
    int timeoutMillis = (int) FaultTiming.TIMEOUT.toMillis();
    Map<String, Object> config =
        Map.of(
            ProducerConfig.TRANSACTIONAL_ID_CONFIG, deployment.namespace + "-odd",
            ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, timeoutMillis,
            ProducerConfig.MAX_BLOCK_MS_CONFIG, timeoutMillis);
    try (Producer<byte[], byte[]> producer = deployment.getKafkaAccess().createProducer(config)) {
      producer.initTransactions();
      beginAndSend(producer, random);
      producer.abortTransaction();
      List<Event> committed = beginAndSend(producer, random);
      producer.commitTransaction();
      committed.forEach(sender::recordAccepted);
      poisonPillCount.addAndGet(POISON_PILLS.size());
      // A partition that ends with an aborted transaction must not block a sync.
      beginAndSend(producer, random);
      producer.abortTransaction();
    }
  }

  /**
   * Begins a transaction, waits until its records are acknowledged, and returns the valid events.
   */
  private List<Event> beginAndSend(Producer<byte[], byte[]> producer, RandomGenerator random) {
    List<Event> events = new ArrayList<>();
    List<byte[]> values = new ArrayList<>();
    for (int i = 0; i < EVENTS_PER_TRANSACTION; i++) {
      Event event = new Count("odd" + random.nextInt(10), 1 + random.nextInt(9)).at(Instant.EPOCH);
      events.add(event);
      values.add(EventJson.write(event));
    }
    POISON_PILLS.forEach(poison -> values.add(random.nextInt(values.size()), poison));
    producer.beginTransaction();
    values.stream()
        .map(value -> send(producer, random.nextInt(Deployment.SETTINGS.getShardCount()), value))
        .toList()
        .forEach(CompletableFuture::join);
    return events;
  }

  private CompletableFuture<Void> send(Producer<byte[], byte[]> producer, int shard, byte[] value) {
    CompletableFuture<Void> written = new CompletableFuture<>();
    var unused =
        producer.send(
            new ProducerRecord<>(deployment.namespace.topic(Topic.CLICKS), shard, null, value),
            (metadata, failure) -> {
              if (failure == null) {
                written.complete(null);
              } else {
                written.completeExceptionally(failure);
              }
            });
    return written;
  }
}
