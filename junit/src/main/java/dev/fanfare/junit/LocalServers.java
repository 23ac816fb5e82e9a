package dev.fanfare.junit;

import dev.fanfare.embedded.EmbeddedKafka;
import dev.fanfare.embedded.EmbeddedRedis;
import dev.fanfare.embedded.Ports;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.KafkaAccess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A non-durable Kafka and Redis on ephemeral loopback ports, in a temporary directory. */
record LocalServers(KafkaAccess kafka, String redisUri, ResourceStack resources)
    implements AutoCloseable {
  /** Starts both servers. A null {@code redisServer} selects the executable on PATH. */
  static LocalServers start(@Nullable String redisServer) {
    Path redisExecutable = findRedisExecutable(redisServer);
    return ResourceStack.createOwner(
        resources -> {
          Path directory = createTempDirectory();
          resources.register(() -> Utils.delete(directory.toFile()));
          int redisPort = Ports.findFreePort();
          resources.register(
              EmbeddedRedis.start(
                  redisExecutable, directory.resolve("redis"), redisPort, List.of()));
          int kafkaPort = Ports.findFreePort();
          resources.register(EmbeddedKafka.startNonDurable(directory.resolve("kafka"), kafkaPort));
          return new LocalServers(
              new KafkaAccess(EmbeddedKafka.formatAddress(kafkaPort)),
              EmbeddedRedis.formatUri(redisPort),
              resources);
        });
  }

  private static Path findRedisExecutable(@Nullable String redisServer) {
    try {
      return EmbeddedRedis.findExecutable(redisServer);
    } catch (Unusable e) {
      throw new Unusable(
          "cannot find %s; install Redis 7.0 or later, or set the system property fanfare.redis-server to its executable"
              .formatted(
                  Objects.requireNonNullElse(redisServer, "redis-server or valkey-server on PATH")),
          e);
    }
  }

  private static Path createTempDirectory() {
    try {
      return Files.createTempDirectory("fanfare-junit");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    resources.close();
  }
}
