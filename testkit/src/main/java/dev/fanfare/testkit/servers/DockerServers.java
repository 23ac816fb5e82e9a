package dev.fanfare.testkit.servers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.kafka.KafkaContainer;

/** Starts the shared servers as containers, which Testcontainers removes when the JVM exits. */
final class DockerServers {
  private static final int REDIS_PORT = 6379;

  private DockerServers() {}

  /** Returns true if Docker is available, unless FANFARE_TEST_SERVERS is "local". */
  static boolean isAvailable() {
    // The Testcontainers check takes a second, so it runs only if DOCKER_HOST or a socket exists.
    boolean installed =
        System.getenv("DOCKER_HOST") != null
            || Stream.of(
                    "/var/run/docker.sock",
                    System.getenv("XDG_RUNTIME_DIR") + "/docker.sock",
                    System.getProperty("user.home") + "/.docker/run/docker.sock")
                .anyMatch(socket -> Files.exists(Path.of(socket)));
    return installed
        && !"local".equals(System.getenv("FANFARE_TEST_SERVERS"))
        && DockerClientFactory.instance().isDockerAvailable();
  }

  static String startKafka() {
    KafkaContainer kafka =
        new KafkaContainer("apache/kafka:4.4.0")
            .withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false")
            .withEnv("KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS", "0")
            .withEnv("KAFKA_GROUP_MIN_SESSION_TIMEOUT_MS", "500");
    kafka.start();
    return kafka.getBootstrapServers();
  }

  static String startRedis() {
    GenericContainer<?> redis = new GenericContainer<>("redis:8");
    redis.addExposedPort(REDIS_PORT);
    redis.start();
    return "redis://" + redis.getHost() + ":" + redis.getMappedPort(REDIS_PORT);
  }
}
