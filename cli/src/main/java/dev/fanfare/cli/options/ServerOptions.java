package dev.fanfare.cli.options;

import dev.fanfare.embedded.EmbeddedKafka;
import dev.fanfare.embedded.EmbeddedRedis;
import dev.fanfare.events.Json;
import dev.fanfare.events.Namespace;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.processor.repair.NamespaceClients;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.OutcomeTotals;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that locate Kafka and Redis. The defaults match the embedded servers of {@code up}. */
public final class ServerOptions {
  public static final int DEFAULT_KAFKA_PORT = 9092;
  public static final int DEFAULT_REDIS_PORT = 6380;

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "Kafka brokers, with commas between. Default: those of a default `up`.")
  private @Nullable String kafka;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Kafka client properties, such as those for SASL and TLS.")
  private @Nullable Path kafkaConfig;

  @Option(
      names = "--redis",
      paramLabel = "URI",
      description =
          "redis://[user:password@]host:port of a single Redis or a Cluster node, rediss:// for"
              + " TLS, or redis-sentinel://host:port#name. Default: that of a default `up`.")
  private @Nullable String redis;

  @Option(
      names = "--redis-ca",
      paramLabel = "FILE",
      description = "PEM certificates to trust for a rediss:// Redis, such as a private CA's.")
  private @Nullable Path redisCa;

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      description = "The prefix of topics and keys. Default: fanfare.")
  private String namespace = Namespace.DEFAULT.name();

  @Option(
      names = "--replication-factor",
      paramLabel = "N",
      description =
          "Replicas of each topic that this command creates. Default: as many as the namespace's topics have, or else the cluster's default.")
  private @Nullable Short replicationFactor;

  public Namespace getNamespace() {
    return new Namespace(namespace);
  }

  /** Returns the Kafka cluster from --kafka, or else from bootstrap.servers in --kafka-config. */
  public Optional<KafkaAccess> findExternalKafka() {
    Map<String, String> properties = loadKafkaProperties();
    return Optional.ofNullable(kafka != null ? kafka : properties.get("bootstrap.servers"))
        .map(bootstrap -> new KafkaAccess(bootstrap, properties));
  }

  public Optional<String> findExternalRedisUri() {
    return Optional.ofNullable(redis);
  }

  public KafkaAccess getKafkaAccess() {
    return findExternalKafka().orElseGet(() -> getEmbeddedKafkaAccess(DEFAULT_KAFKA_PORT));
  }

  /** Returns the connection settings of the embedded broker on {@code port}. */
  public KafkaAccess getEmbeddedKafkaAccess(int port) {
    return new KafkaAccess(EmbeddedKafka.formatAddress(port), loadKafkaProperties());
  }

  public EventLog openLog() {
    return openLog(getKafkaAccess());
  }

  public EventLog openLog(KafkaAccess access) {
    if (replicationFactor != null && replicationFactor < 1) {
      throw new IllegalArgumentException(
          "--replication-factor must be at least 1, not " + replicationFactor);
    }
    return EventLog.open(access, getNamespace(), replicationFactor);
  }

  /** Connects to the namespace's Redis and Kafka. */
  public NamespaceClients openClients() {
    Namespace validatedNamespace = getNamespace();
    Redis redisClient = connectRedis();
    try {
      return new NamespaceClients(
          openLog(), redisClient, new NamespaceStore(redisClient, validatedNamespace));
    } catch (RuntimeException e) {
      redisClient.close();
      throw e;
    }
  }

  public Redis connectRedis() {
    return connectRedis(findExternalRedisUri().orElse(EmbeddedRedis.formatUri(DEFAULT_REDIS_PORT)));
  }

  public Redis connectRedis(String uri) {
    // Load Jackson concurrently: Redis values are JSON, and loading takes as long as connecting.
    var unused =
        CompletableFuture.runAsync(
            () -> Json.read(Json.write(OutcomeTotals.NONE), OutcomeTotals.class));
    return Redis.connect(uri, redisCa);
  }

  private Map<String, String> loadKafkaProperties() {
    return loadKafkaProperties("--kafka-config", kafkaConfig);
  }

  /**
   * Reads the Kafka client properties in {@code path}, the value of {@code flag}; none if it is
   * null.
   */
  public static Map<String, String> loadKafkaProperties(String flag, @Nullable Path path) {
    Properties file = new Properties();
    if (path != null) {
      try {
        file.load(new StringReader(TextFile.read(flag, path)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    Map<String, String> properties = new HashMap<>();
    file.stringPropertyNames()
        .forEach(name -> properties.put(name, file.getProperty(name).strip()));
    return properties;
  }
}
