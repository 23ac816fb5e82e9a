package dev.fanfare.integration.dashboard;

import static dev.fanfare.integration.dashboard.Browser.awaitAssertion;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Settings;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.KafkaCluster;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.RestartableProcess;
import dev.fanfare.testkit.servers.SharedServers;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Tests that the health view shows an unknown value as unknown, and every rejection. */
class DashboardHealthTest extends DashboardFixture {
  @Test
  void healthViewExplainsRejectionsAndShowsThroughput() {
    open("/#/health");
    browser.awaitTextContaining(
        "td", "voting_closed The vote was cast after the post's voting days had ended. 1");
    browser.awaitTextContaining(".tiles", "8 of 8 shards ready");
    awaitAssertion(
        () -> {
          pipeline
              .getClient()
              .sendEvents("{\"type\":\"like\",\"user\":\"di\",\"post\":\"elsewhere\"}");
          assertThat(browser.getTexts(".metric-value").get(0)).matches("[1-9]\\d*");
        });
  }

  @Test
  void unknownStatusValuesAreNotShownAsZero() {
    try (Gateway gateway =
        Gateway.start(
            GatewayOptions.loopback(0), pipeline.getRedis(), SharedServers.newNamespace(), null)) {
      browser.open(ApiClient.of(gateway.port()).url() + "/#/health");
      browser.awaitTexts("#state", "Not ready");
      browser.awaitTextContaining(
          "main", "The rejections are unknown.", "The state of the shards is unknown.");
      assertThat(browser.getTexts("main").get(0))
          .containsPattern("(?i)Applied\\s*Unknown")
          .doesNotContain("0 of 0", "nothing so far");
      browser.open("about:blank");
    }
  }

  @Test
  void redisAndKafkaOutagesAreShownWithoutFalseZeros() {
    try (KafkaCluster kafka = KafkaCluster.start(1);
        RedisProcess redis = RedisProcess.start();
        Pipeline isolated =
            Pipeline.start(Settings.DEFAULTS, kafka.getBootstrapServers(), redis.getUri())) {
      isolated.getClient().sendEvents("{\"type\":\"count\",\"counter\":\"c\"}");
      browser.open(isolated.getClient().url() + "/#/health");
      browser.awaitTexts("#state", "Live");
      browser.awaitTextContaining(".tiles", "Applied 1");

      RestartableProcess broker = kafka.getBrokers().get(0);
      broker.suspend();
      try {
        browser.awaitTextContaining("#error-banner", "Kafka");
        browser.awaitTexts("#state[data-status=error]", "Not ready");
        browser.awaitTextContaining(".tiles", "0 of 8 shards ready", "Lag Unknown", "Applied 1");
      } finally {
        broker.resume();
      }

      redis.kill();
      browser.awaitTextContaining("#error-banner", "Redis");
      browser.awaitTexts("#state[data-status=error]", "Not ready");
      assertPipelineValuesAreUnknown();
      browser.open("about:blank");
      redis.restart();
    }
  }

  private void assertPipelineValuesAreUnknown() {
    browser.awaitTexts(".metric-value", "Unknown", "Unknown", "Unknown", "Unknown");
    browser.awaitTextContaining(
        "main",
        "Rejected by processors The rejections are unknown.",
        "The settings are unknown.",
        "The state of the shards is unknown.");
  }

  @Test
  void eventsAndRequestsRejectedOverHttpAreListed() {
    ApiClient client = pipeline.getClient();
    assertThat(client.post("/v1/events", "{\"type\":\"clock\"}\n{\"type\":\"clack\"}").status())
        .isEqualTo(422);
    assertThat(client.post("/v1/events?wait=maybe", "{}").status()).isEqualTo(400);
    open("/#/health");
    browser.awaitTextContaining(
        ".tiles", "Rejected 3 1 by processors, 2 over HTTP, 1 failed request");
    awaitAssertion(
        () ->
            assertThat(browser.getTexts("tr"))
                .contains("POST /v1/events: 400 1")
                .anyMatch(row -> row.matches("unknown_type .+ 2")));
  }

  @Test
  void stoppedServerShowsUnknownValuesAndChangedKeyIsPromptedFor() {
    int port;
    try (Gateway gateway = startAuthenticatedGateway(0, READ_KEY, false)) {
      port = gateway.port();
      browser.open(ApiClient.of(port).url() + "/#/health");
      browser.awaitTexts("h1", "This needs a key");
      browser.pressKeys(READ_KEY, Keys.ENTER);
      browser.awaitTextContaining(".tiles", "8 of 8 shards ready");
    }
    browser.awaitTexts("#state", "Offline");
    assertPipelineValuesAreUnknown();
    try (Gateway gateway = startAuthenticatedGateway(port, "changed-key", false)) {
      browser.awaitTexts(".error-message", "The server no longer accepts this tab's key.");
      browser.awaitTexts(".tiles");
      browser.pressKeys("changed-key", Keys.ENTER);
      browser.awaitTextContaining(".tiles", "8 of 8 shards ready");
      assertThat(browser.getUrl()).isEqualTo(ApiClient.of(gateway.port()).url() + "/#/health");
      browser.open("about:blank");
    }
    assertThat(browser.drainConsoleErrors()).allMatch(message -> message.contains("net::ERR_"));
  }
}
