package dev.fanfare.log;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The Kafka connection configuration, and a factory for clients. In increasing order of precedence,
 * a client's configuration consists of the caller's defaults, {@code properties}, and the overrides
 * that the delivery guarantees require.
 *
 * @param bootstrap the value of {@code bootstrap.servers}
 * @param properties user-provided Kafka client properties, such as those for SASL and TLS
 */
public record KafkaAccess(String bootstrap, Map<String, String> properties) {
  public KafkaAccess {
    properties = Map.copyOf(properties);
  }

  public KafkaAccess(String bootstrap) {
    this(bootstrap, Map.of());
  }

  public Admin createAdmin(Map<String, Object> defaults) {
    return Admin.create(buildConfig(defaults, Map.of()));
  }

  /** Creates an idempotent producer with {@code acks=all}. */
  public KafkaProducer<byte[], byte[]> createProducer(Map<String, Object> defaults) {
    return createProducer(defaults, Map.of());
  }

  /**
   * Creates an idempotent producer whose {@code overrides} take precedence over user properties.
   */
  public KafkaProducer<byte[], byte[]> createProducer(
      Map<String, Object> defaults, Map<String, Object> overrides) {
    Map<String, Object> config = buildConfig(defaults, overrides);
    config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    config.put(ProducerConfig.ACKS_CONFIG, "all");
    // A newly elected leader may reject a producer's first batch and accept its second. It then
    // rejects the first permanently (KAFKA-15591). A single in-flight request prevents this.
    config.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Creates a {@code read_committed} consumer with no automatic offset reset or commit. */
  public KafkaConsumer<byte[], byte[]> createConsumer(Map<String, Object> defaults) {
    return createConsumer(defaults, Map.of());
  }

  /** Creates a consumer whose {@code overrides} take precedence over user properties. */
  public KafkaConsumer<byte[], byte[]> createConsumer(
      Map<String, Object> defaults, Map<String, Object> overrides) {
    Map<String, Object> config = buildConfig(defaults, overrides);
    config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  private Map<String, Object> buildConfig(
      Map<String, Object> defaults, Map<String, Object> overrides) {
    Map<String, Object> config = new HashMap<>();
    config.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
    config.putAll(defaults);
    config.putAll(properties);
    config.putAll(overrides);
    config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrap);
    return config;
  }

  /** Returns only the bootstrap address, because {@code properties} may contain credentials. */
  @Override
  public String toString() {
    return bootstrap;
  }
}
