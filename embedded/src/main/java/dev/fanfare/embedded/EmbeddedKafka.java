package dev.fanfare.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Unusable;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A combined KRaft broker and controller that runs in this JVM. */
public final class EmbeddedKafka implements AutoCloseable {
  public static final String CLUSTER_ID = "ZmFuZmFyZS1lbWJlZGRlZA";

  /** Broker settings for tests, which trade durability for speed. */
  public static final Map<String, String> NON_DURABLE_CONFIG =
      Map.of(
          "log.flush.interval.messages",
          Long.toString(Long.MAX_VALUE),
          "log.index.size.max.bytes",
          Integer.toString(1 << 20));

  private final KafkaRaftServer server;

  private EmbeddedKafka(KafkaRaftServer server) {
    this.server = server;
  }

  /** Starts a single broker that flushes each write to disk before acknowledging it. */
  public static EmbeddedKafka start(Path dataDirectory, int port) {
    return start(dataDirectory, port, Map.of());
  }

  /**
   * Starts a single broker, with {@code overrides} replacing entries of its default configuration.
   */
  public static EmbeddedKafka start(Path dataDirectory, int port, Map<String, String> overrides) {
    Ports.requireFreePort(Ports.LOOPBACK, port, "--kafka-port");
    String logDirectory = dataDirectory.toAbsolutePath().toString();
    if (logDirectory.contains(",")) {
      throw new Unusable(
          "Kafka's data directory must not contain a comma: "
              + logDirectory
              + "; choose another --data");
    }
    Map<String, String> settings = createBrokerConfig(logDirectory, port);
    settings.putAll(overrides);
    try {
      KafkaConfig config = KafkaConfig.apply(settings, false);
      if (!Files.exists(dataDirectory.resolve("meta.properties"))) {
        formatStorage(logDirectory, config.nodeId());
      }
      KafkaRaftServer server = new KafkaRaftServer(config, Time.SYSTEM);
      server.startup();
      return new EmbeddedKafka(server);
    } catch (Exception e) {
      throw new Unusable("Kafka did not start in " + logDirectory + ": " + e.getMessage(), e);
    }
  }

  /** Starts a single broker for tests, which is never restarted. */
  public static EmbeddedKafka startNonDurable(Path dataDirectory, int port) {
    Map<String, String> overrides = new HashMap<>(NON_DURABLE_CONFIG);
    // The broker must not be fenced when a loaded machine delays its heartbeats.
    overrides.put("broker.session.timeout.ms", "120000");
    return start(dataDirectory, port, overrides);
  }

  public static String formatAddress(int port) {
    return Ports.LOOPBACK + ":" + port;
  }

  private static Map<String, String> createBrokerConfig(String logDirectory, int port) {
    String controller = formatAddress(Ports.findFreePort());
    Map<String, String> settings = new HashMap<>();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", "1");
    settings.put("log.dirs", logDirectory);
    settings.put("listeners", "PLAINTEXT://" + formatAddress(port) + ",CONTROLLER://" + controller);
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("controller.quorum.voters", "1@" + controller);
    // Without replication, an acknowledged record is durable only if it has been flushed.
    settings.put("log.flush.interval.messages", "1");
    settings.put("log.retention.ms", "-1");
    // `fanfare compact` waits until the files of deleted records and topics are gone.
    settings.put("log.initial.task.delay.ms", "1000");
    settings.put("log.retention.check.interval.ms", "2000");
    settings.put("log.segment.delete.delay.ms", "1000");
    settings.put("auto.create.topics.enable", "false");
    settings.put("offsets.topic.replication.factor", "1");
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("transaction.state.log.replication.factor", "1");
    settings.put("transaction.state.log.min.isr", "1");
    settings.put("transaction.state.log.num.partitions", "1");
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("group.min.session.timeout.ms", "500");
    // Startup takes several heartbeats, and after a crash the previous session must expire first.
    settings.put("broker.heartbeat.interval.ms", "500");
    settings.put("broker.session.timeout.ms", "3000");
    // An idle broker would flush a no-op record twice a second, and wake each idle thread.
    settings.put("metadata.max.idle.interval.ms", "0");
    settings.put("num.io.threads", "4");
    // The default buffer uses 128 MB of heap to compact two small internal topics.
    settings.put("log.cleaner.dedupe.buffer.size", Integer.toString(4 << 20));
    return settings;
  }

  private static void formatStorage(String logDirectory, int nodeId) throws Exception {
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
        .setNodeId(nodeId)
        .setClusterId(CLUSTER_ID)
        .setControllerListenerName("CONTROLLER")
        .setMetadataLogDirectory(logDirectory)
        .addDirectory(logDirectory)
        .run();
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
