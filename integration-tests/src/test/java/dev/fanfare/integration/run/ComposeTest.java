package dev.fanfare.integration.run;

import static dev.fanfare.testkit.servers.Polling.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.Main;
import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.EmbeddedKafka;
import dev.fanfare.embedded.Ports;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.JvmLauncher;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.TempDirectories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import kafka.server.KafkaConfig;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/**
 * Runs the services of docker-compose.yml as local processes. Only host names, ports and the data
 * directory are replaced, with loopback, free ports and a temporary directory, and the API keys are
 * set.
 */
@SuppressWarnings("unchecked")
class ComposeTest {

  private static final Path COMPOSE_FILE = Path.of("../docker-compose.yml");

  private final Map<String, Integer> ports = new HashMap<>();
  private final Path kafkaDirectory = TempDirectories.create("compose");
  private Map<String, Map<String, Object>> services;

  @Test
  void everyServiceHasHealthCheckAndBindsLoopback() throws IOException {
    services = parseServices(Files.readString(COMPOSE_FILE));
    assertThat(services).containsOnlyKeys("kafka", "redis", "processor", "api");
    services.forEach(
        (name, service) -> {
          assertThat(service).containsKey("healthcheck");
          assertThat(getList(name, "ports")).allMatch(port -> port.startsWith("127.0.0.1:"));
        });
    assertThat(getList("processor", "ports"))
        .as("a published port would prevent scaling")
        .isEmpty();
    assertThat(getEnvironment("api").values().stream().filter(value -> value.contains("${")))
        .as("secrets have no default")
        .hasSize(3)
        .allMatch(value -> value.contains(":?"));
  }

  @Test
  void commandsAndSettingsStartWorkingPipeline() throws IOException {
    List<ChildProcess> children = new ArrayList<>();
    String text = Files.readString(COMPOSE_FILE);
    services = parseServices(rewriteForLoopback(text));
    List<String> redisCommand = getList("redis", "command");
    try (RedisProcess redis =
        RedisProcess.start(redisCommand.subList(1, redisCommand.size()).toArray(String[]::new))) {
      ports.put("6379", redis.getPort());
      services = parseServices(rewriteForLoopback(text));
      try (EmbeddedKafka unused =
          EmbeddedKafka.start(kafkaDirectory, ports.get("9092"), getBrokerSettings())) {
        children.addAll(
            List.of(startService("processor"), startService("processor"), startService("api")));
        children.forEach(child -> child.awaitOutput("Fanfare is", TIMEOUT));
        await().atMost(TIMEOUT).until(() -> fetchShardOwners().size() == 2);
        assertApiWorks("http://127.0.0.1:" + ports.get("8080"));
        children.forEach(ChildProcess::close);
        assertThat(children).noneMatch(child -> child.readOutput().contains("secret-"));
      } finally {
        children.forEach(ChildProcess::kill);
      }
    }
  }

  private void assertApiWorks(String url) {
    ApiClient anonymous = new ApiClient(url, null);
    ApiClient reader = new ApiClient(url, "secret-FANFARE_READ_KEY");
    ApiClient writer = new ApiClient(url, "secret-FANFARE_WRITE_KEY");
    String post = "{\"type\":\"post\",\"post\":\"p\",\"user\":\"ana\"}";
    writer.sendEvents(post, "{\"type\":\"vote\",\"post\":\"p\",\"user\":\"bo\"}");
    assertThat(reader.getJson("/v1/posts/p").get("votes").asInt()).isEqualTo(2);
    assertThat(anonymous.get("/v1/posts/p").status()).isEqualTo(401);
    assertThat(reader.post("/v1/events", post).status()).isIn(401, 403);
    assertThat(getHealthCheck("api")).endsWith(url + "/v1/status");
    assertThat(anonymous.getJson("/v1/status").get("ready").asBoolean()).isTrue();
  }

  /**
   * Returns the ids of the processors that own shards, or an empty set if the health check fails.
   */
  private Set<String> fetchShardOwners() {
    assertThat(getHealthCheck("processor")).containsExactly("CMD", "fanfare", "status");
    CommandResult status = CommandResult.run(getEnvironment("processor"), "status", "--json");
    return Set.copyOf(
        status.exitCode() == 0
            ? ApiClient.parseJson(status.out()).findValuesAsText("processor")
            : List.of());
  }

  private String rewriteForLoopback(String text) {
    String local =
        text.replaceAll("\\$\\{(\\w+)[^}]*}", "secret-$1")
            .replaceAll("(kafka|redis)(?=:\\d{4})|0\\.0\\.0\\.0", Ports.LOOPBACK)
            .replace("/var/lib/kafka/data", kafkaDirectory.toString());
    return Pattern.compile("\\b(29092|29093|9092|6379|8080)\\b")
        .matcher(local)
        .replaceAll(
            port -> "" + ports.computeIfAbsent(port.group(), unused -> Ports.findFreePort()));
  }

  /**
   * Converts variables to broker settings as the Kafka image does: KAFKA_NODE_ID becomes node.id.
   */
  private Map<String, String> getBrokerSettings() {
    Map<String, String> settings = new HashMap<>();
    getEnvironment("kafka")
        .forEach(
            (name, value) ->
                settings.put(
                    name.substring("KAFKA_".length()).toLowerCase(Locale.ROOT).replace('_', '.'),
                    value));
    assertThat(KafkaConfig.configDef().names()).containsAll(settings.keySet());
    return settings;
  }

  private ChildProcess startService(String service) {
    return JvmLauncher.start(
        List.of(), getEnvironment(service), Main.class, getList(service, "command"));
  }

  private static Map<String, Map<String, Object>> parseServices(String text) {
    Map<String, Object> file = new Yaml().load(text);
    return (Map<String, Map<String, Object>>) file.get("services");
  }

  private List<String> getList(String service, String key) {
    return (List<String>) services.get(service).getOrDefault(key, List.of());
  }

  private Map<String, String> getEnvironment(String service) {
    return (Map<String, String>) services.get(service).get("environment");
  }

  private List<String> getHealthCheck(String service) {
    return ((Map<String, List<String>>) services.get(service).get("healthcheck")).get("test");
  }
}
