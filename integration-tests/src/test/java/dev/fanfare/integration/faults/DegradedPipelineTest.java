package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Count;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import dev.fanfare.testkit.servers.Polling;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.SharedServers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What reads and the status report while Redis is refilled, or a component is down. */
class DegradedPipelineTest {
  private static RedisProcess redis;
  private static Pipeline pipeline;
  private static ApiClient client;

  @BeforeAll
  static void startPipeline() {
    redis = RedisProcess.start("--enable-debug-command", "yes");
    pipeline =
        Pipeline.start(
            new Settings(Map.of(Setting.SHARDS, "2")),
            SharedServers.getKafkaBootstrap(),
            redis.getUri());
    client = pipeline.getClient();
  }

  @AfterAll
  static void stopPipeline() {
    pipeline.close();
    redis.close();
  }

  @BeforeEach
  void awaitReady() {
    Polling.await("the pipeline to be ready").until(() -> client.get("/v1/status").status() == 200);
  }

  @Test
  void processorThatStartsOnOlderRedisBlocksReadsUntilRefilled() {
    sendCount("older");
    redis.execute("SAVE");
    sendCount("older");
    pipeline.stopProcessor();
    redis.execute("DEBUG", "RELOAD", "NOSAVE");

    pipeline.startProcessor();
    pipeline.stopProcessor();
    assertRefilling("older");
    pipeline.startProcessor();
    client.sync();
    assertThat(client.getJson("/v1/counters/older").get("value").asInt()).isEqualTo(3);
  }

  @Test
  void runningProcessorBlocksReadsWhenRedisReverts() {
    sendCount("reverted");
    redis.execute("SAVE");
    sendCount("reverted");
    // The memory limit rejects commits, so the refill cannot end before the assertions.
    redis.execute("CONFIG", "SET", "maxmemory", "1");
    try {
      redis.execute("DEBUG", "RELOAD", "NOSAVE");
      Polling.await("the detection")
          .until(() -> client.get("/v1/counters/reverted").getProblemDetail().contains("refilled"));
      assertRefilling("reverted");
      Polling.await("the status to name Redis as the cause of the blocked commits")
          .until(
              () -> client.get("/v1/status").parseJson(),
              status ->
                  status.get("reason").asText().contains("OOM")
                      && status.get("failing").asText().equals("redis"));
    } finally {
      redis.execute("CONFIG", "SET", "maxmemory", "0");
    }
    client.sync();
    assertThat(client.getJson("/v1/counters/reverted").get("value").asInt()).isEqualTo(3);
  }

  @Test
  void emptiedRedisNeverServesPartialView() {
    client.sendEvents("{\"type\":\"post\",\"user\":\"ana\",\"post\":\"live\"}");
    redis.execute("FLUSHALL");
    ApiResponse firstResult =
        Polling.await("reads to resume")
            .until(() -> client.get("/v1/posts/live"), response -> response.status() != 503);
    assertThat(firstResult.status()).isEqualTo(200);
  }

  @Test
  void statusNamesMissingProcessorAndHasNoLag() {
    pipeline.stopProcessor();
    try {
      JsonNode status = assertFailing("processor");
      assertThat(status.at("/shards/0/lag/events").isNull()).isTrue();
      assertThat(status.at("/totals/applied").isNumber()).isTrue();
      assertThat(pipeline.runCommand("status").out()).containsPattern("all +unknown +unknown +\\d");
    } finally {
      pipeline.startProcessor();
    }
  }

  @Test
  void statusNamesUnavailableRedisAndHasNoTotals() {
    redis.execute("SAVE");
    redis.kill();
    try {
      JsonNode status = assertFailing("redis");
      assertThat(status.get("reason").asText()).startsWith("Redis is unavailable");
      assertThat(status.get("totals")).hasSize(5).allMatch(JsonNode::isNull);
      assertThat(status.get("shards").isNull()).isTrue();
    } finally {
      redis.restart();
    }
  }

  @Test
  void clickOnReadOnlyGatewayIsCountedAsDropped() {
    client.sendEvents(
        "{\"type\":\"post\",\"user\":\"ana\",\"post\":\"link\",\"link\":\"https://a.example/\",\"content\":\"https://a.example/\"}");
    String path = client.getJson("/v1/posts/link").at("/links/0/short").asText();
    try (Gateway gateway =
        Gateway.start(
            GatewayOptions.loopback(0), pipeline.getRedis(), pipeline.getNamespace(), null)) {
      ApiClient readOnly = ApiClient.of(gateway.port());
      assertThat(readOnly.get(path).status()).isEqualTo(302);
      assertThat(readOnly.get("/metrics").body())
          .contains("fanfare_http_link_clicks_dropped_total{reason=\"read_only\"} 1.0\n");
    }
  }

  private static void sendCount(String counter) {
    client.sendEvents(List.of(new Count(counter).event()));
  }

  /**
   * Asserts that reads fail, that a write to {@code counter} is accepted, and that a sync waits.
   */
  private static void assertRefilling(String counter) {
    for (String path : List.of("/v1/counters/" + counter, "/v1/counters", "/s/code")) {
      assertThat(client.get(path).getStatusAndCode()).as(path).isEqualTo("503 not_ready");
    }
    assertThat(client.get("/v1/status").status()).isEqualTo(503);
    assertThat(
            client
                .post("/v1/events", ApiClient.toJsonLines(List.of(new Count(counter).event())))
                .status())
        .isEqualTo(202);
    assertThat(client.post("/v1/sync?timeout=0.2", null).status()).isEqualTo(504);
  }

  /**
   * Asserts that the API, the command and the metrics name {@code component} and report no lag.
   * Returns the API's status.
   */
  private static JsonNode assertFailing(String component) {
    JsonNode apiStatus = client.get("/v1/status").parseJson();
    for (JsonNode status :
        List.of(apiStatus, ApiClient.parseJson(pipeline.runCommand("status", "--json").out()))) {
      assertThat(status.get("failing").asText()).isEqualTo(component);
      assertThat(status.get("lag")).hasSize(2).allMatch(JsonNode::isNull);
    }
    assertThat(client.get("/metrics").body())
        .contains("fanfare_failing{component=\"" + component + "\"} 1.0\n")
        .doesNotContain("fanfare_lag_events{");
    return apiStatus;
  }
}
