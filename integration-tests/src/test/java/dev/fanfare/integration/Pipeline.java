package dev.fanfare.integration;

import static org.awaitility.Awaitility.await;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.processor.Processor;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.SharedServers;
import java.time.Duration;
import java.util.Map;

/** An in-process processor and gateway that use real servers and a unique namespace. */
public final class Pipeline implements AutoCloseable {
  private final String redisUri;
  private final Redis redis;
  private final EventLog log;
  private final NamespaceStore store;
  private final Gateway gateway;
  private Processor processor;

  public static Pipeline start() {
    return start(Settings.DEFAULTS);
  }

  /** Starts a pipeline on the shared Kafka and Redis, and returns once it is ready. */
  public static Pipeline start(Settings settings) {
    return start(settings, SharedServers.getKafkaBootstrap(), SharedServers.getRedisUri());
  }

  public static Pipeline start(Settings settings, String kafka, String redisUri) {
    return new Pipeline(SharedServers.newNamespace(), settings.getValues(), kafka, redisUri);
  }

  /** Starts on an existing {@code namespace} of the shared servers. */
  public static Pipeline open(Namespace namespace) {
    return new Pipeline(
        namespace, Map.of(), SharedServers.getKafkaBootstrap(), SharedServers.getRedisUri());
  }

  private Pipeline(
      Namespace namespace, Map<Setting, String> settings, String kafka, String redisUri) {
    this.redisUri = redisUri;
    redis = Redis.connect(redisUri);
    store = new NamespaceStore(redis, namespace);
    log = EventLog.open(new KafkaAccess(kafka), namespace);
    log.ensureNamespace(settings);
    startProcessor();
    gateway = Gateway.start(GatewayOptions.loopback(0), redis, namespace, log);
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(20))
        .untilAsserted(() -> getClient().getJson("/v1/status"));
  }

  public ApiClient getClient() {
    return ApiClient.of(gateway.port());
  }

  public Namespace getNamespace() {
    return log.getNamespace();
  }

  public EventLog getLog() {
    return log;
  }

  public Redis getRedis() {
    return redis;
  }

  public NamespaceStore getStore() {
    return store;
  }

  /** Returns the environment variables that connect a command to this pipeline. */
  public Map<String, String> getEnvironment() {
    return Map.of(
        "FANFARE_KAFKA", log.getKafkaAccess().bootstrap(),
        "FANFARE_REDIS", redisUri,
        "FANFARE_NAMESPACE", getNamespace().name());
  }

  /** Runs a command against this pipeline, in this JVM. */
  public CommandResult runCommand(String... arguments) {
    return CommandResult.run(getEnvironment(), arguments);
  }

  public void stopProcessor() {
    if (processor != null) {
      processor.close();
      processor = null;
    }
  }

  /** Stops the current processor, if any, and starts a new one with empty caches. */
  public void startProcessor() {
    stopProcessor();
    processor = Processor.start(log, store, Processor.Options.DEFAULT);
  }

  @Override
  public void close() {
    try (redis;
        log;
        store;
        gateway) {
      stopProcessor();
    }
  }
}
