package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Count;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import dev.fanfare.testkit.servers.KafkaCluster;
import dev.fanfare.testkit.servers.RestartableProcess;
import dev.fanfare.testkit.servers.SharedServers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KafkaOutageTest {
  private static final int HEAP_MEGABYTES = 128;
  private static final int BATCH_SIZE = 2000;

  @Test
  void rejectsWritesAndServesReadsWithBoundedMemoryAndNoLoss() {
    try (Deployment deployment = new Deployment()) {
      KafkaCluster kafka = deployment.register(KafkaCluster.start(1));
      FanfareProcess up =
          deployment
              .useServers(kafka.getBootstrapServers(), SharedServers.getRedisUri())
              .startUp(HEAP_MEGABYTES);
      deployment.awaitReady();
      ApiClient client = deployment.clients.get(0);
      RestartableProcess broker = kafka.getBrokers().get(0);
      client.sendEvents(
          "{\"type\":\"post\",\"user\":\"ana\",\"post\":\"p\",\"content\":\"https://a.example/\"}");
      String shortLink = client.getJson("/v1/posts/p").at("/links/0/short").asText();
      assertThat(client.post("/v1/events", createBatch("visible")).status()).isEqualTo(202);
      FaultTiming.waitUntil("a sync", () -> deployment.trySync().status() == 200);
      assertThat(client.post("/v1/events", createBatch("accepted")).status()).isEqualTo(202);

      broker.kill();
      FaultTiming.waitUntil(
          "the status to name Kafka and report no lag",
          () -> {
            JsonNode status = deployment.fetchStatus();
            return status.path("failing").asText().equals("kafka")
                && status.at("/lag/events").isNull();
          });
      String rejectedBody = createBatch("rejected");
      assertThat(client.post("/v1/events", rejectedBody).status()).isEqualTo(503);
      // Only the first request waits for the timeout. The rest total twice the heap size, so
      // buffering them would cause an OutOfMemoryError.
      for (long bytes = 0; bytes < (2L * HEAP_MEGABYTES) << 20; bytes += rejectedBody.length()) {
        ApiResponse response = client.post("/v1/events", rejectedBody);
        assertThat(response.status()).as(response.body()).isEqualTo(503);
        assertThat(response.body()).contains("no event of this request was accepted");
        assertThat(fetchCounter(client, "visible")).isEqualTo(BATCH_SIZE);
      }

      assertThat(client.get(shortLink).status()).isEqualTo(302);
      FaultTiming.waitUntil(
          "the dropped click to be counted",
          () ->
              client
                  .get("/metrics")
                  .body()
                  .contains("link_clicks_dropped_total{reason=\"unavailable\"} 1.0\n"));

      broker.restart();
      FaultTiming.waitUntil(
          "writes to be accepted",
          () -> client.tryPost("/v1/events", rejectedBody).status() == 202);
      FaultTiming.waitUntil("a sync", () -> deployment.trySync().status() == 200);
      assertThat(fetchCounter(client, "accepted")).isEqualTo(BATCH_SIZE);
      assertThat(fetchCounter(client, "rejected")).isEqualTo(BATCH_SIZE);
      deployment.awaitReady();
      assertThat(up.getOutput()).doesNotContain("OutOfMemoryError");
    }
  }

  private static String createBatch(String counter) {
    return ApiClient.toJsonLines(
        IntStream.range(0, BATCH_SIZE)
            .mapToObj(i -> new Count(counter).withId("x".repeat(500) + i))
            .toList());
  }

  private static long fetchCounter(ApiClient client, String counter) {
    return client.get("/v1/counters/" + counter).parseJson().path("value").asLong(-1);
  }
}
