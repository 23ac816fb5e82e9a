package dev.fanfare.bench.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.bench.input.GeneratedInput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Produces the records of one input to one namespace, in order. */
public final class InputProducer {
  private static final byte[] BARRIER_VALUE = "{}".getBytes(UTF_8);

  private final BenchmarkEnvironment environment;
  private final GeneratedInput input;
  private final List<String> topics;
  private final List<TopicPartition> partitions;
  private final KafkaProducer<byte[], byte[]> producer;
  private final KafkaProducer<byte[], byte[]> barrierProducer;
  private final Map<TopicPartition, Long> endOffsets = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable Exception> sendFailure = new AtomicReference<>();
  private int sentCount;

  /** Creates a producer for {@code namespace}, whose topics must exist. */
  public InputProducer(BenchmarkEnvironment environment, String namespace, GeneratedInput input) {
    this.environment = environment;
    this.input = input;
    topics = input.getTopics().stream().map(topic -> namespace + "." + topic).toList();
    // The batching of Fanfare's Java client.
    producer =
        createProducer(
            environment,
            Map.of(
                ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10, ProducerConfig.LINGER_MS_CONFIG, 5));
    barrierProducer =
        createProducer(
            environment,
            Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                "barrier-" + namespace,
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                600_000));
    barrierProducer.initTransactions();
    partitions =
        topics.stream()
            .flatMap(topic -> producer.partitionsFor(topic).stream())
            .map(info -> new TopicPartition(info.topic(), info.partition()))
            .toList();
  }

  private static KafkaProducer<byte[], byte[]> createProducer(
      BenchmarkEnvironment environment, Map<String, Object> overrides) {
    Map<String, Object> config = new HashMap<>(overrides);
    config.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, environment.getKafkaAddress());
    config.put(ProducerConfig.SEND_BUFFER_CONFIG, -1);
    // A new partition can reject its first batch, and a later one must not overtake the retry.
    config.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
    return environment.register(
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  /** Sends the next record, without waiting. */
  public void sendNext() {
    GeneratedInput.EncodedRecord record = input.getRecord(sentCount++);
    var unused =
        producer.send(
            new ProducerRecord<>(topics.get(record.topicIndex()), record.key(), record.value()),
            this::recordAcknowledgement);
  }

  private void recordAcknowledgement(RecordMetadata metadata, @Nullable Exception failure) {
    if (failure == null) {
      endOffsets.put(
          new TopicPartition(metadata.topic(), metadata.partition()), metadata.offset() + 1);
    } else {
      sendFailure.set(failure);
    }
  }

  /** Waits for all sends, and returns the offset after the last record in each used partition. */
  public Map<TopicPartition, Long> flush() {
    producer.flush();
    if (sendFailure.get() != null) {
      throw new IllegalStateException("cannot produce to " + topics, sendFailure.get());
    }
    return Map.copyOf(endOffsets);
  }

  /**
   * Appends the next {@code recordCount} records behind an open transaction, which hides them from
   * {@code read_committed} consumers until {@link #releaseBacklog}.
   */
  public void appendHiddenBacklog(int recordCount) {
    barrierProducer.beginTransaction();
    for (TopicPartition partition : partitions) {
      var unused =
          barrierProducer.send(
              new ProducerRecord<>(partition.topic(), partition.partition(), null, BARRIER_VALUE));
    }
    barrierProducer.flush();
    for (int index = 0; index < recordCount; index++) {
      sendNext();
    }
    flush();
  }

  /** Aborts the transaction. The broker writes its markers asynchronously. */
  public void releaseBacklog() {
    barrierProducer.abortTransaction();
  }

  /** Returns whether {@code read_committed} consumers can fetch every acknowledged record. */
  public boolean isBacklogVisible() {
    return listStableOffsets().entrySet().stream()
        .allMatch(
            stable -> stable.getValue().offset() >= endOffsets.getOrDefault(stable.getKey(), 0L));
  }

  /** Returns the number of records in the input's topics from any producer, markers included. */
  public long countLoggedRecords() {
    return listStableOffsets().values().stream().mapToLong(ListOffsetsResultInfo::offset).sum();
  }

  private Map<TopicPartition, ListOffsetsResultInfo> listStableOffsets() {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, OffsetSpec.latest()));
    return BenchmarkEnvironment.awaitResult(
        environment
            .getAdmin()
            .listOffsets(request, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
            .all());
  }

  public int getSentCount() {
    return sentCount;
  }
}
