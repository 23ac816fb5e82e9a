package dev.fanfare.cli.run;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.embedded.DataDirectory;
import dev.fanfare.embedded.EmbeddedKafka;
import dev.fanfare.embedded.EmbeddedRedis;
import dev.fanfare.embedded.Ports;
import dev.fanfare.embedded.ProcessSupervisor;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** Declares the flags of the embedded Kafka and Redis, and starts those servers. */
final class EmbeddedOptions {
  private static final int MAX_PORT = 65_535;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where the embedded Kafka and Redis keep their data. Default: .fanfare.")
  private Path dataPath = Path.of(".fanfare");

  @Option(
      names = "--kafka-port",
      paramLabel = "PORT",
      description = "The embedded Kafka's port; 0 for any free one. Default: 9092.")
  private int kafkaPort = ServerOptions.DEFAULT_KAFKA_PORT;

  @Option(
      names = "--redis-port",
      paramLabel = "PORT",
      description = "The embedded Redis's port; 0 for any free one. Default: 6380.")
  private int redisPort = ServerOptions.DEFAULT_REDIS_PORT;

  @Option(
      names = "--redis-server",
      paramLabel = "PROGRAM",
      description = "Default: redis-server or valkey-server from PATH.")
  private @Nullable String redisServer;

  DataDirectory openDataDirectory(boolean demo) {
    return DataDirectory.open(demo ? dataPath.resolve("demo") : dataPath);
  }

  /** Starts the embedded broker and returns its port. */
  int startKafka(ServiceRunner runner, DataDirectory dataDirectory) {
    int port = resolvePort("--kafka-port", kafkaPort);
    runner.register(EmbeddedKafka.start(dataDirectory.getKafkaDirectory(), port));
    return port;
  }

  /** Starts the embedded Redis under a supervisor and returns its URI. */
  String startRedis(ServiceRunner runner, DataDirectory dataDirectory) {
    int port = resolvePort("--redis-port", redisPort);
    Path executable = EmbeddedRedis.findExecutable(redisServer);
    Logger logger = LoggerFactory.getLogger(EmbeddedOptions.class);
    runner.register(
        new ProcessSupervisor(
            () ->
                EmbeddedRedis.start(
                    executable,
                    dataDirectory.getRedisDirectory(),
                    port,
                    EmbeddedRedis.DURABLE_OPTIONS),
            exitCode -> logger.warn("Redis exited with code {}; restarting it", exitCode),
            runner::fail));
    return EmbeddedRedis.formatUri(port);
  }

  private static int resolvePort(String flag, int port) {
    if (port < 0 || port > MAX_PORT) {
      throw new IllegalArgumentException(flag + " must be from 0 to 65535, not " + port);
    }
    return port == 0 ? Ports.findFreePort() : port;
  }
}
