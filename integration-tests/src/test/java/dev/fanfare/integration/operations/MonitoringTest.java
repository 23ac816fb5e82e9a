package dev.fanfare.integration.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.Main;
import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.Ports;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.integration.ingest.SourceTopicFixture;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.JvmLauncher;
import dev.fanfare.testkit.servers.Polling;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Checks the sizes, probes and metrics of the API, and of real {@code process} and {@code ingest}
 * commands.
 */
class MonitoringTest {
  private static final long MAX_MEMORY_BYTES = 1L << 30;
  private static final List<ChildProcess> children = new ArrayList<>();
  private static RedisProcess redis;
  private static Pipeline pipeline;
  private static SourceTopicFixture source;
  private static ApiClient api;
  private static ApiClient processor;
  private static ApiClient ingest;

  @BeforeAll
  static void startServices() {
    redis = RedisProcess.start("--maxmemory", Long.toString(MAX_MEMORY_BYTES));
    pipeline =
        Pipeline.start(
            new Settings(Map.of(Setting.SHARDS, "1")),
            SharedServers.getKafkaBootstrap(),
            redis.getUri());
    api = pipeline.getClient();
    source = new SourceTopicFixture(SharedServers.getKafkaBootstrap(), 1);
    processor = startCommand("process");
    ingest = startCommand("ingest --topic " + source.name + " --set type=click --map topic=page");
    source.sendJson(0, "{\"page\":\"/lamps\"}");
    source.flushRecords();
    children.forEach(child -> child.awaitOutput("Fanfare is", Duration.ofMinutes(2)));
  }

  private static ApiClient startCommand(String commandLine) {
    int port = Ports.findFreePort();
    children.add(
        JvmLauncher.start(
            List.of(),
            pipeline.getEnvironment(),
            Main.class,
            List.of((commandLine + " --metrics-port " + port).split(" "))));
    return ApiClient.of(port);
  }

  @AfterAll
  static void stopServices() {
    children.forEach(ChildProcess::kill);
    source.close();
    pipeline.close();
    redis.close();
  }

  @Test
  void redisOutageFailsReadinessButNotLiveness() {
    waitUntilReady();
    redis.suspend();
    try {
      assertThat(
              List.of(api, processor).parallelStream()
                  .map(service -> service.get("/readyz").status()))
          .containsExactly(503, 503);
      assertThat(List.of(api, processor, ingest))
          .allMatch(service -> service.get("/healthz").status() == 200);
      assertThat(api.get("/readyz?exclude=redis").status()).isEqualTo(200);
    } finally {
      redis.resume();
    }
    waitUntilReady();
  }

  private static void waitUntilReady() {
    Polling.await("every service to be ready")
        .until(
            () ->
                List.of(api, processor, ingest).stream()
                    .allMatch(service -> service.get("/readyz").status() == 200));
  }

  @Test
  void serverThatAwaitsUpgradeIsLiveButNotReady() {
    try (Gateway gateway =
        Gateway.startNotReady(GatewayOptions.loopback(0), "run `fanfare upgrade`")) {
      ApiClient client = ApiClient.of(gateway.port());
      assertThat(client.get("/healthz").status()).isEqualTo(200);
      assertThat(client.get("/readyz").status()).isEqualTo(503);
      assertThat(client.get("/readyz?exclude=redis").status()).isEqualTo(503);
    }
  }

  @Test
  void latencyIsLabeledByRoutePatternEvenIfTheRequestFails() {
    for (String name : List.of("private-1", "private-2")) {
      assertThat(api.get("/v1/posts/" + name).status()).isEqualTo(404);
      assertThat(api.send("BREW", "/" + name, null).status()).isEqualTo(404);
    }

    Map<String, Double> samples = api.scrapeMetrics();
    assertThat(samples)
        .containsEntry(
            "fanfare_http_request_duration_seconds_count{route=\"GET /v1/posts/{post}\"}", 2.0);
    assertThat(
            samples.get(
                "fanfare_http_request_duration_seconds_sum{route=\"GET /v1/posts/{post}\"}"))
        .isPositive();
    assertThat(samples.keySet())
        .noneMatch(sample -> sample.contains("private") || sample.contains("BREW"));
  }

  @Test
  void apiAndProcessorReportRedisMemory() {
    for (ApiClient service : List.of(api, processor)) {
      Map<String, Double> samples = service.scrapeMetrics();
      double usedBytes = samples.get("fanfare_redis_memory_used_bytes");
      assertThat(usedBytes).isBetween(100_000.0, 100_000_000.0);
      assertThat(samples)
          .containsEntry("fanfare_redis_memory_max_bytes", (double) MAX_MEMORY_BYTES)
          .containsEntry("fanfare_redis_memory_utilization_ratio", usedBytes / MAX_MEMORY_BYTES);
    }
  }

  @Test
  void alertsDashboardAndDocsNameOnlyScrapedMetricsAndLabels() throws IOException {
    Polling.await("ingest to be assigned its partition")
        .until(
            () ->
                ingest.scrapeMetrics().containsKey("fanfare_ingest_lag_records{partition=\"0\"}"));
    Polling.await("a known lag")
        .until(() -> api.scrapeMetrics().containsKey("fanfare_lag_seconds{shard=\"0\"}"));
    Set<String> samples = new HashSet<>(api.scrapeMetrics().keySet());
    samples.addAll(ingest.scrapeMetrics().keySet());

    for (String file :
        List.of(
            "deploy/prometheus/alerts.yml", "deploy/grafana/fanfare.json", "docs/monitoring.md")) {
      String text = Files.readString(Path.of("..", file)).replace("\\\"", "\"");
      List<MatchResult> selectors =
          Pattern.compile("\\b(fanfare_\\w+)(?:\\{([^}]*)})?").matcher(text).results().toList();
      assertThat(selectors).as(file).hasSizeGreaterThan(10);
      for (MatchResult selector : selectors) {
        assertThat(samples)
            .as("%s in %s", selector.group(), file)
            .anyMatch(sample -> matchesSelector(sample, selector));
      }
    }
  }

  /**
   * Compares the name, the label names, and the values of equality matchers. Prometheus adds {@code
   * job}.
   */
  private static boolean matchesSelector(String sample, MatchResult selector) {
    return sample.replaceAll("\\{.*", "").equals(selector.group(1))
        && Stream.of(Objects.toString(selector.group(2), "").split(","))
            .filter(matcher -> !matcher.startsWith("job="))
            .allMatch(matcher -> sample.contains(matcher.replaceAll("~.*", "")));
  }

  @Test
  void statusAttributesBytesToFeatures() {
    api.sendEvents(
        IntStream.range(0, 500)
            .mapToObj(
                i ->
                    ApiClient.toDoubleQuotes(
                        "{'type':'cart.add','id':'c%d','user':'a:{0}:bodies:%d','item':'lamp'}"
                            .formatted(i, i)))
            .toArray(String[]::new));
    api.send(
        "PUT", "/v1/cache/k", ApiClient.toDoubleQuotes("{'text':'" + "a".repeat(10_000) + "'}"));
    redis.execute("SET", pipeline.getNamespace() + ":abandoned:{0}:cart:ana", "1");
    redis.execute("SET", pipeline.getNamespace() + "-other:kit:{0}:cache:k", "a".repeat(50_000));

    CommandResult result = pipeline.runCommand("status", "--sizes", "--json");
    assertThat(result.err()).isEmpty();
    JsonNode sizes = ApiClient.parseJson(result.out()).get("sizes");
    Map<String, JsonNode> features = indexByField(sizes.get("redis"), "feature");
    List<String> cartKeys =
        redis
            .execute("KEYS", "*:{0}:cart*")
            .lines()
            .filter(key -> !key.contains(":abandoned:"))
            .toList();
    long cartBytes =
        cartKeys.stream()
            .mapToLong(
                key -> Long.parseLong(redis.execute("MEMORY", "USAGE", key, "SAMPLES", "64")))
            .sum();
    assertThat(features.get("carts").get("keys").asInt())
        .isEqualTo(cartKeys.size())
        .isGreaterThanOrEqualTo(500);
    assertThat(features.get("carts").get("bytes").asLong()).isEqualTo(cartBytes);
    assertThat(features.get("event ids").get("bytes").asLong()).isGreaterThan(500 * Long.BYTES);
    assertThat(features.get("toolkit").get("bytes").asLong()).isBetween(10_000L, 20_000L);
    assertThat(features.get("inactive generations").get("keys").asInt()).isOne();
    assertThat(features).doesNotContainKey("posts");

    Map<String, JsonNode> topics = indexByField(sizes.get("kafka"), "topic");
    Namespace namespace = pipeline.getNamespace();
    assertThat(topics.keySet()).allMatch(topic -> topic.startsWith(namespace + "."));
    assertThat(Topic.INPUTS)
        .allMatch(input -> !topics.get(namespace.topic(input)).get("features").isEmpty());
    assertThat(topics.get(namespace.topic(Topic.CARTS)).get("bytes").asLong()).isGreaterThan(1000);
    assertThat(topics.get(namespace.topic(Topic.VOTES)).get("bytes").asLong()).isZero();
    assertThat(topics.get(namespace.topic(Topic.VOTES)).get("features").toString())
        .contains("likes", "voting");
    assertThat(pipeline.runCommand("status", "--sizes").out())
        .containsPattern("\ncarts +" + cartBytes + " +" + cartKeys.size() + "\n")
        .containsPattern("\\.carts +\\d+ +carts\n");
  }

  private static Map<String, JsonNode> indexByField(JsonNode rows, String field) {
    return rows.valueStream().collect(Collectors.toMap(row -> row.get(field).asText(), row -> row));
  }
}
