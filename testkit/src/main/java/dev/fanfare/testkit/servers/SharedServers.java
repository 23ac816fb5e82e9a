package dev.fanfare.testkit.servers;

import dev.fanfare.embedded.EmbeddedKafka;
import dev.fanfare.embedded.Ports;
import dev.fanfare.events.Namespace;
import java.util.UUID;

/**
 * One Kafka and one Redis that all tests in a JVM share, each started on first use. Neither is
 * durable. Tests isolate themselves with {@link #newNamespace()}.
 */
public final class SharedServers {

  private SharedServers() {}

  /** Returns the shared Kafka's HOST:PORT. */
  public static String getKafkaBootstrap() {
    return SharedKafka.ADDRESS;
  }

  /** Returns the shared Redis's URI. */
  public static String getRedisUri() {
    return SharedRedis.URI;
  }

  /** Returns a namespace that no other test uses. */
  public static Namespace newNamespace() {
    return new Namespace("t" + UUID.randomUUID().toString().substring(24));
  }

  private static final class SharedKafka {
    static final String ADDRESS =
        DockerServers.isAvailable() ? DockerServers.startKafka() : startLocalBroker();

    private static String startLocalBroker() {
      int port = Ports.findFreePort();
      EmbeddedKafka.startNonDurable(TempDirectories.create("kafka"), port);
      return EmbeddedKafka.formatAddress(port);
    }
  }

  private static final class SharedRedis {
    static final String URI =
        RedisProcess.CONFIGURED_EXECUTABLE == null && DockerServers.isAvailable()
            ? DockerServers.startRedis()
            : RedisProcess.start().getUri();
  }
}
