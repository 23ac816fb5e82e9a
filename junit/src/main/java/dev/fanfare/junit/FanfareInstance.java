package dev.fanfare.junit;

import dev.fanfare.client.FanfareClient;
import dev.fanfare.client.status.ServerStatus;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Unusable;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.processor.Processor;
import dev.fanfare.processor.repair.NamespaceClients;
import dev.fanfare.processor.repair.NamespaceDeletion;
import dev.fanfare.producer.Producer;
import dev.fanfare.producer.Tuning;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/**
 * The processor, HTTP server and namespace of one test. The namespace is deleted after the test.
 */
public final class FanfareInstance implements AutoCloseable {
  private static final Duration READY_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration READY_POLL_INTERVAL = Duration.ofMillis(20);

  private final ResourceStack resources;
  private final LocalServers servers;
  private final Namespace namespace = new Namespace("test-" + UUID.randomUUID());
  private final String url;
  private final FanfareClient client;
  private final Producer producer;

  static FanfareInstance start(LocalServers servers, Map<Setting, String> settings) {
    return ResourceStack.createOwner(
        resources -> new FanfareInstance(resources, servers, settings));
  }

  private FanfareInstance(
      ResourceStack resources, LocalServers servers, Map<Setting, String> settings) {
    this.resources = resources;
    this.servers = servers;
    Redis redis = resources.register(Redis.connect(servers.redisUri()));
    NamespaceStore store = resources.register(new NamespaceStore(redis, namespace));
    EventLog log = resources.register(EventLog.open(servers.kafka(), namespace));
    log.ensureNamespace(settings);
    resources.register(
        new NamespaceDeletion(new NamespaceClients(log, redis, store))::deleteNamespace);
    resources.register(Processor.start(log, store, Processor.Options.DEFAULT));
    GatewayOptions options = GatewayOptions.loopback(0);
    url =
        "http://"
            + options.host()
            + ":"
            + resources.register(Gateway.start(options, redis, namespace, log)).port();
    client = FanfareClient.create(url);
    producer = resources.register(Producer.connect(log, Tuning.DEFAULT));
    waitUntilReady(client);
  }

  private static void waitUntilReady(FanfareClient client) {
    long deadlineNanos = System.nanoTime() + READY_TIMEOUT.toNanos();
    for (ServerStatus status = client.getStatus(); !status.ready(); status = client.getStatus()) {
      if (System.nanoTime() - deadlineNanos > 0) {
        throw new Unusable(
            "Fanfare is not ready after %d s: %s"
                .formatted(READY_TIMEOUT.toSeconds(), status.reason()));
      }
      LockSupport.parkNanos(READY_POLL_INTERVAL.toNanos());
    }
  }

  /** Returns the base URL of the HTTP API, which requires no key. */
  public String getUrl() {
    return url;
  }

  public KafkaAccess getKafkaAccess() {
    return servers.kafka();
  }

  public String getRedisUri() {
    return servers.redisUri();
  }

  public Namespace getNamespace() {
    return namespace;
  }

  public FanfareClient getClient() {
    return client;
  }

  public Producer getProducer() {
    return producer;
  }

  /** Waits until every read shows all events that were passed to {@link #getProducer}. */
  public void sync() {
    producer.flush();
    client.sync();
  }

  @Override
  public void close() {
    resources.close();
  }
}
