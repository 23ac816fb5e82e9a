package dev.fanfare.integration.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.log.KafkaAccess;
import dev.fanfare.testkit.http.ApiClient;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A new topic for {@code ingest} to read. */
public final class SourceTopicFixture implements AutoCloseable {
  public static final long TIMESTAMP_MILLIS = System.currentTimeMillis() - 60_000;

  public final String name = "source-" + UUID.randomUUID();
  public final Admin admin;
  private final KafkaAccess access;
  private final NewTopic topic;
  private KafkaProducer<byte[], byte[]> producer;

  public SourceTopicFixture(String bootstrap, int partitionCount) {
    access = new KafkaAccess(bootstrap);
    topic = new NewTopic(name, partitionCount, (short) 1);
    admin = access.createAdmin(Map.of());
    createTopic();
  }

  private void createTopic() {
    admin.createTopics(List.of(topic)).all().toCompletionStage().toCompletableFuture().join();
    producer = access.createProducer(Map.of());
  }

  public void recreateTopic() {
    producer.close();
    admin.deleteTopics(List.of(name)).all().toCompletionStage().toCompletableFuture().join();
    createTopic();
  }

  public void flushRecords() {
    producer.flush();
  }

  /** Sends {@code json}, which is written with single quotes; null sends a tombstone. */
  public void sendJson(int partition, String json) {
    byte[] value = json == null ? null : ApiClient.toDoubleQuotes(json).getBytes(UTF_8);
    var unused =
        producer.send(new ProducerRecord<>(name, partition, TIMESTAMP_MILLIS, null, value));
  }

  @Override
  public void close() {
    producer.close();
    admin.close();
  }
}
