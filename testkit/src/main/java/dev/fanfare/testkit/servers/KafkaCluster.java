package dev.fanfare.testkit.servers;

import static java.util.stream.Collectors.joining;

import dev.fanfare.embedded.EmbeddedKafka;
import dev.fanfare.embedded.Ports;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Kafka brokers dedicated to one test. Each is a process that the test can kill and restart. */
public final class KafkaCluster implements AutoCloseable {
  private static final String READY_MESSAGE = "broker is ready";

  private final List<Integer> ports;
  private final List<RestartableProcess> brokers;

  private KafkaCluster(List<Integer> ports, List<RestartableProcess> brokers) {
    this.ports = ports;
    this.brokers = brokers;
  }

  /** Starts one broker, or three with replication factor 3 that tolerate the loss of any one. */
  public static KafkaCluster start(int brokerCount) {
    return start(brokerCount, broker -> Map.of());
  }

  /**
   * Starts brokers with additional settings by broker index. A "listeners" override is appended to
   * the plaintext and controller listeners, so that a test can add a SASL or TLS listener.
   */
  public static KafkaCluster start(int brokerCount, IntFunction<Map<String, String>> overrides) {
    List<Integer> ports = findFreePorts(brokerCount);
    List<Integer> controllers = findFreePorts(brokerCount);
    // A node is ready only once the controller quorum has a majority, so all start concurrently.
    List<CompletableFuture<RestartableProcess>> starting = new ArrayList<>();
    for (int i = 0; i < brokerCount; i++) {
      Map<String, String> settings = new HashMap<>(EmbeddedKafka.NON_DURABLE_CONFIG);
      settings.putAll(buildQuorumConfig(i, controllers));
      settings.putAll(overrides.apply(i));
      String listeners =
          "PLAINTEXT://%s,CONTROLLER://%s"
              .formatted(
                  EmbeddedKafka.formatAddress(ports.get(i)),
                  EmbeddedKafka.formatAddress(controllers.get(i)));
      settings.merge("listeners", listeners, (additional, defaults) -> defaults + "," + additional);
      List<String> arguments = new ArrayList<>();
      arguments.addAll(
          List.of(TempDirectories.create("broker").toString(), ports.get(i).toString()));
      settings.forEach((name, value) -> arguments.addAll(List.of(name, value)));
      starting.add(
          CompletableFuture.supplyAsync(
              () ->
                  new RestartableProcess(
                      () ->
                          JvmLauncher.start(BrokerMain.class, arguments)
                              .awaitOutput(READY_MESSAGE, Polling.TIMEOUT)),
              task -> new Thread(task).start()));
    }
    return new KafkaCluster(ports, starting.stream().map(CompletableFuture::join).toList());
  }

  private static Map<String, String> buildQuorumConfig(int index, List<Integer> controllers) {
    String voters =
        IntStream.range(0, controllers.size())
            .mapToObj(i -> (i + 1) + "@" + EmbeddedKafka.formatAddress(controllers.get(i)))
            .collect(joining(","));
    String replicationFactor = Integer.toString(controllers.size());
    return Map.of(
        "node.id", Integer.toString(index + 1),
        "controller.quorum.voters", voters,
        "default.replication.factor", replicationFactor,
        "offsets.topic.replication.factor", replicationFactor,
        "transaction.state.log.replication.factor", replicationFactor);
  }

  private static List<Integer> findFreePorts(int count) {
    return IntStream.generate(Ports::findFreePort).distinct().limit(count).boxed().toList();
  }

  /** Returns the comma-separated HOST:PORT of every broker. */
  public String getBootstrapServers() {
    return ports.stream().map(EmbeddedKafka::formatAddress).collect(joining(","));
  }

  /** Returns the brokers ordered by node id. Node ids start at 1. */
  public List<RestartableProcess> getBrokers() {
    return brokers;
  }

  @Override
  public void close() {
    brokers.forEach(RestartableProcess::close);
  }

  /**
   * The main class of a broker process. Its arguments are a data directory, a port, and alternating
   * setting names and values.
   */
  public static final class BrokerMain {
    private BrokerMain() {}

    public static void main(String[] arguments) {
      Map<String, String> settings = new HashMap<>();
      for (int i = 2; i < arguments.length; i += 2) {
        settings.put(arguments[i], arguments[i + 1]);
      }
      EmbeddedKafka.start(Path.of(arguments[0]), Integer.parseInt(arguments[1]), settings);
      System.out.println(READY_MESSAGE);
    }
  }
}
