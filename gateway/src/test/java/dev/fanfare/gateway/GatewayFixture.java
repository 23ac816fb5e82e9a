package dev.fanfare.gateway;

import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.Ports;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Setting;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.testkit.servers.JvmLauncher;
import dev.fanfare.testkit.servers.SharedServers;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A namespace on real Kafka and Redis servers, without a processor, that all gateway tests share.
 */
final class GatewayFixture {
  static final Redis REDIS = Redis.connect(SharedServers.getRedisUri());
  static final EventLog EVENT_LOG = createNamespace(SharedServers.getKafkaBootstrap());
  static final Gateway UNAUTHENTICATED_GATEWAY = startGateway(GatewayOptions.loopback(0));

  private GatewayFixture() {}

  static EventLog createNamespace(String bootstrapServers) {
    EventLog log = EventLog.open(new KafkaAccess(bootstrapServers), SharedServers.newNamespace());
    var manifest = log.ensureNamespace(Map.of(Setting.SHARDS, "1", Setting.ZONE, "Asia/Shanghai"));
    try (NamespaceStore store = new NamespaceStore(REDIS, log.getNamespace())) {
      store.publishGeneration(manifest.revision(), manifest.active());
    }
    return log;
  }

  static Gateway startGateway(GatewayOptions options) {
    return Gateway.start(options, REDIS, EVENT_LOG.getNamespace(), EVENT_LOG);
  }

  /** A gateway in a child JVM that has a 256 MB heap and exits on OutOfMemoryError. */
  record SmallHeapProcess(ChildProcess child, int port) implements AutoCloseable {
    static SmallHeapProcess start(EventLog log) {
      int port = Ports.findFreePort();
      ChildProcess child =
          JvmLauncher.start(
              List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"),
              Map.of(),
              SmallHeapProcess.class,
              List.of(
                  log.getKafkaAccess().bootstrap(),
                  SharedServers.getRedisUri(),
                  "" + log.getNamespace(),
                  "" + port));
      return new SmallHeapProcess(child.awaitOutput("listening", Duration.ofMinutes(2)), port);
    }

    public static void main(String[] arguments) {
      Namespace namespace = new Namespace(arguments[2]);
      Gateway.start(
          GatewayOptions.loopback(Integer.parseInt(arguments[3])),
          Redis.connect(arguments[1]),
          namespace,
          EventLog.open(new KafkaAccess(arguments[0]), namespace));
      System.out.println("listening");
    }

    @Override
    public void close() {
      child.kill();
    }
  }
}
