package dev.fanfare.integration.faults;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.Main;
import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.EmbeddedKafka;
import dev.fanfare.embedded.Ports;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import dev.fanfare.testkit.servers.JvmLauncher;
import dev.fanfare.testkit.servers.SharedServers;
import dev.fanfare.testkit.servers.TempDirectories;
import dev.fanfare.testkit.workload.Workload;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The Fanfare processes of one namespace, and the servers that were started for them. */
final class Deployment implements AutoCloseable {
  /**
   * A small timeline size and push threshold, so that trimming and pull fan-out occur frequently.
   */
  static final Settings SETTINGS =
      new Settings(
          Map.of(
              Setting.ZONE, Workload.ZONE.getId(),
              Setting.TIMELINE_SIZE, "50",
              Setting.PUSH_FOLLOWERS, "100"));

  private static final int PROCESSOR_HEAP_MEGABYTES = 384;
  private static final int GATEWAY_HEAP_MEGABYTES = 256;

  final Namespace namespace = SharedServers.newNamespace();
  final List<FanfareProcess> processors = new CopyOnWriteArrayList<>();
  final List<FanfareProcess> gateways = new ArrayList<>();
  final List<ApiClient> clients = new CopyOnWriteArrayList<>();
  private final List<FanfareProcess> processes = new CopyOnWriteArrayList<>();
  private final Deque<AutoCloseable> servers = new ArrayDeque<>();
  private final Map<String, String> environment = new HashMap<>();
  private KafkaAccess kafka;

  <T extends AutoCloseable> T register(T server) {
    servers.push(server);
    return server;
  }

  /** Sets the servers for processes that are started later. */
  Deployment useServers(String bootstrap, String redisUri) {
    kafka = new KafkaAccess(bootstrap);
    return withEnvironment(Map.of("FANFARE_KAFKA", bootstrap, "FANFARE_REDIS", redisUri));
  }

  /** Configures a later {@link #startUp} to use embedded servers. */
  Deployment useEmbeddedServers() {
    int kafkaPort = Ports.findFreePort();
    kafka = new KafkaAccess(EmbeddedKafka.formatAddress(kafkaPort));
    return withEnvironment(
        Map.of(
            "FANFARE_DATA", TempDirectories.create("up").toString(),
            "FANFARE_KAFKA_PORT", Integer.toString(kafkaPort),
            "FANFARE_REDIS_PORT", Integer.toString(Ports.findFreePort())));
  }

  Deployment withEnvironment(Map<String, String> variables) {
    environment.putAll(variables);
    return this;
  }

  KafkaAccess getKafkaAccess() {
    return kafka;
  }

  FanfareProcess startProcessor() {
    FanfareProcess process =
        startProcess(PROCESSOR_HEAP_MEGABYTES, "process", "--session-timeout", "3");
    processors.add(process);
    return process;
  }

  FanfareProcess startGateway() {
    int port = Ports.findFreePort();
    FanfareProcess process =
        startProcess(GATEWAY_HEAP_MEGABYTES, "serve", "--port", Integer.toString(port));
    gateways.add(process);
    clients.add(ApiClient.of(port));
    return process;
  }

  FanfareProcess startUp(int heapMegabytes) {
    int port = Ports.findFreePort();
    clients.add(ApiClient.of(port));
    return startProcess(heapMegabytes, "up", "--port", Integer.toString(port));
  }

  private FanfareProcess startProcess(int heapMegabytes, String... command) {
    List<String> arguments = new ArrayList<>(List.of(command));
    arguments.add("--namespace=" + namespace);
    SETTINGS.getValues().forEach((name, value) -> arguments.add("--" + name + "=" + value));
    FanfareProcess process = new FanfareProcess(heapMegabytes, environment, arguments);
    processes.add(process);
    return process;
  }

  /**
   * Waits until every process has started. No startup may fail, since no fault has been injected
   * yet.
   */
  void awaitReady() {
    processes.forEach(
        process -> process.getProcess().awaitOutput("Fanfare is ", FaultTiming.TIMEOUT));
    FaultTiming.waitUntil(
        "the pipeline to be ready", () -> fetchStatus().path("ready").asBoolean());
  }

  /** Runs a command on the namespace {@code target} of this deployment's servers, in this JVM. */
  CommandResult runCommand(Namespace target, List<String> arguments) {
    return CommandResult.run(getCommandEnvironment(target), arguments.toArray(String[]::new));
  }

  /** Starts a command on this deployment's namespace, in a child JVM. */
  ChildProcess startCommand(List<String> arguments) {
    return JvmLauncher.start(
        List.of("-Xmx" + PROCESSOR_HEAP_MEGABYTES + "m"),
        getCommandEnvironment(namespace),
        Main.class,
        arguments);
  }

  private Map<String, String> getCommandEnvironment(Namespace target) {
    Map<String, String> variables = new HashMap<>(environment);
    variables.put("FANFARE_NAMESPACE", target.name());
    return variables;
  }

  void restartFailedStartups() {
    processes.forEach(FanfareProcess::restartIfStartupFailed);
  }

  /** Returns the status from the first gateway that responds, or a missing node if none does. */
  JsonNode fetchStatus() {
    return clients.stream()
        .map(client -> client.tryGet("/v1/status").parseJson())
        .filter(status -> status.has("shards"))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** Requests a sync from the first gateway, with a short timeout so that the caller can retry. */
  ApiResponse trySync() {
    return clients.get(0).tryPost("/v1/sync?timeout=10", null);
  }

  /** Returns the output of all Fanfare processes. */
  String getOutput() {
    return processes.stream().map(FanfareProcess::getOutput).collect(joining());
  }

  @Override
  public void close() {
    processes.forEach(FanfareProcess::close);
    for (AutoCloseable server : servers) {
      try {
        server.close();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
