package dev.fanfare.integration.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.Main;
import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.EmbeddedKafka;
import dev.fanfare.embedded.Ports;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Topic;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.log.Manifest;
import dev.fanfare.producer.Producer;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.testkit.audit.JsonDiff;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.JvmLauncher;
import dev.fanfare.testkit.servers.Polling;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.SharedServers;
import dev.fanfare.testkit.servers.TempDirectories;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Upgrades data that Fanfare 0.1's own processes wrote. */
class UpgradeTest {
  private final Namespace namespace = SharedServers.newNamespace();
  private final ApiClient previousClient;
  private final Map<String, String> environment = new HashMap<>();

  UpgradeTest() {
    int port = Ports.findFreePort();
    previousClient = ApiClient.of(port);
    environment.putAll(
        Map.of(
            "FANFARE_NAMESPACE",
            namespace.name(),
            "FANFARE_PORT",
            "" + port,
            "FANFARE_SHARDS",
            "2",
            "FANFARE_ZONE",
            "Asia/Shanghai",
            "FANFARE_PUSH_FOLLOWERS",
            "2"));
  }

  @BeforeAll
  static void assumePreviousReleaseIsBuilt() {
    PreviousRelease.assumeBuilt();
  }

  @Test
  void upUpgradesADataDirectory() {
    int kafkaPort = Ports.findFreePort();
    environment.put("FANFARE_DATA", TempDirectories.create("upgrade").toString());
    environment.put("FANFARE_KAFKA_PORT", "" + kafkaPort);
    environment.put("FANFARE_REDIS_PORT", "" + Ports.findFreePort());
    ApiClient client = previousClient;
    ReadSnapshot snapshot;
    ToolkitData toolkitData;
    JsonNode totals;
    try (var unused = PreviousRelease.startCommand(environment, "up")) {
      FormatOneEvents.sendAll(client, EmbeddedKafka.formatAddress(kafkaPort), namespace);
      toolkitData = ToolkitData.write(client);
      snapshot = new ReadSnapshot(client);
      totals = client.getJson("/v1/status").get("totals");
    }

    try (ChildProcess up = startCommand(environment, "up").awaitOutput("Ctrl-C", Polling.TIMEOUT)) {
      assertThat(up.readOutput()).contains("Upgraded", "Fanfare is ready");
      snapshot.assertMatches(client);
      toolkitData.assertIntact(client);
      assertThat(
              JsonDiff.findFirstDifference(
                  "totals", totals, client.getJson("/v1/status").get("totals")))
          .isEmpty();

      client.sendEvents(FormatOneEvents.generateEvents());
      snapshot.assertMatches(client);

      client.sendEvents("{\"type\":\"post\",\"user\":\"u0\",\"post\":\"late\",\"group\":\"g0\"}");
      JsonNode latePost = client.getJson("/v1/posts/late");
      assertThat(latePost.get("title").asText()).isEqualTo("Pending");
      assertThat(latePost.get("group").asText()).isEqualTo("g0");
      assertThat(latePost.get("votes").asInt()).isEqualTo(2);
    }
  }

  @Test
  void externalServersAreUpgradedUnderTraffic() throws Exception {
    String kafka = useSharedServers();
    int port = Ports.findFreePort();
    ApiClient client = ApiClient.of(port);
    Map<String, String> nextEnvironment = new HashMap<>(environment);
    nextEnvironment.put("FANFARE_PORT", "" + port);
    try (ChildProcess previousProcessor = PreviousRelease.startCommand(environment, "process");
        ChildProcess processor = startCommand(nextEnvironment, "process");
        ChildProcess server = startCommand(nextEnvironment, "serve");
        ChildProcess previousServer = PreviousRelease.startCommand(environment, "serve")) {
      FormatOneEvents.sendAll(previousClient, kafka, namespace);
      ToolkitData toolkitData = ToolkitData.write(previousClient);
      ReadSnapshot snapshot = new ReadSnapshot(previousClient);

      processor.awaitOutput("fanfare upgrade", Polling.TIMEOUT);
      server.awaitOutput("fanfare upgrade", Polling.TIMEOUT);
      assertThat(client.get("/v1/status").status()).isEqualTo(503);
      assertThat(client.get("/v1/status").body()).contains("fanfare upgrade");
      assertThat(client.post("/v1/events", "{}").getStatusAndCode()).isEqualTo("503 not_ready");
      assertThat(runCommand("status").toString()).contains("fanfare upgrade");
      assertThat(runCommand("verify").err()).contains("fanfare upgrade");
      assertThatThrownBy(() -> Producer.connect(new KafkaAccess(kafka), namespace))
          .hasMessageContaining("fanfare upgrade");

      UpgradeTraffic traffic = new UpgradeTraffic(kafka, namespace, previousClient);
      try (traffic) {
        Polling.await("a draw in 0.1")
            .until(
                () ->
                    traffic.getPublishedDraws() != null && !traffic.getPublishedDraws().isEmpty());
        assertSucceeds("upgrade", "Upgraded");
      }
      Polling.await("readiness").until(() -> client.tryGet("/v1/status").status() == 200);
      assertMatches(client, snapshot, traffic);
      toolkitData.assertIntact(client);
      assertThat(previousClient.get("/v1/posts").body()).contains("upgrade Fanfare");

      assertSucceeds("upgrade", "already");
      assertSucceeds("rebuild", "Rebuilt");
      assertMatches(client, snapshot, traffic);
      assertOnlyNewDrawsUseThePrivateSecret(client, kafka);

      try (ChildProcess sender = PreviousRelease.startJavaSender(kafka, namespace, "java")) {
        assertThat(sender.onExit().join()).as(sender.readOutput()).isZero();
      }
      client.sync();
      assertThat(client.getJson("/v1/counters/java").get("value").asInt()).isEqualTo(1);
      assertThat(List.of(previousProcessor, previousServer))
          .noneMatch(process -> process.onExit().isDone());
    }
  }

  private static void assertMatches(
      ApiClient client, ReadSnapshot snapshot, UpgradeTraffic traffic) {
    client.sync();
    snapshot.assertMatches(client);
    assertThat(client.getJson("/v1/users/traffic/cart").get("quantity").asInt())
        .isEqualTo(traffic.getSentCount());
    JsonNode draws = client.getJson("/v1/lotteries/live").get("draws");
    assertThat(draws).hasSize(traffic.getSentCount());
    for (int i = 0; i < traffic.getPublishedDraws().size(); i++) {
      assertThat(
              JsonDiff.findFirstDifference(
                  "draw " + i, traffic.getPublishedDraws().get(i), draws.get(i)))
          .isEmpty();
    }
  }

  private void assertOnlyNewDrawsUseThePrivateSecret(ApiClient client, String kafka) {
    try (EventLog log = EventLog.open(new KafkaAccess(kafka), namespace)) {
      Manifest manifest = log.fetchManifest();
      assertThat(manifest.secret()).isNotEqualTo(manifest.upgrade().secret());
      client.sendEvents("{\"type\":\"lottery.draw\",\"lottery\":\"l\",\"id\":\"new\"}");
      JsonNode draws = client.getJson("/v1/lotteries/l").get("draws");
      assertSeedIsDerivedFrom(draws.get(0), manifest.upgrade().secret());
      assertSeedIsDerivedFrom(draws.get(2), manifest.secret());
    }
  }

  private static void assertSeedIsDerivedFrom(JsonNode draw, String secret) {
    assertThat(
            new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret)
                .hmacHex("l\n" + draw.get("id").asText()))
        .startsWith(draw.get("seed").asText());
  }

  @Test
  void anInterruptedUpgradeIsCompletedByTheNextOne() {
    String kafka = useSharedServers();
    try (var unused = PreviousRelease.startCommand(environment, "up");
        EventLog log = EventLog.open(new KafkaAccess(kafka), namespace);
        Redis redis = Redis.connect(SharedServers.getRedisUri());
        NamespaceStore store = new NamespaceStore(redis, namespace)) {
      Manifest previous = log.findFormatOneManifest().orElseThrow();
      // The state after a kill during the rebuild.
      Manifest next = log.prepareNextManifest(previous, previous.active().settings());
      FormatOneEvents.sendAll(previousClient, kafka, namespace);
      ReadSnapshot snapshot = new ReadSnapshot(previousClient);
      // The state after a kill during the switch.
      store.retireGeneration(previous.active());
      log.proposeManifest(
          next.withUpgrade(
              next.upgrade().limitTo(log.listEndOffsets(next.active(), Topic.INPUTS).join())));
      snapshot.assertMatches(previousClient);

      assertSucceeds("upgrade", "Upgraded");

      try (Gateway gateway = Gateway.start(GatewayOptions.loopback(0), redis, namespace, null)) {
        snapshot.assertMatches(ApiClient.of(gateway.port()));
      }
      store.scanKeys(
          ShardKeys.getScanPattern(previous.active()),
          keys ->
              assertThat(keys).map(Codec.TEXT::decode).allMatch(key -> key.endsWith(":shard:")));
    }
  }

  @Test
  void rebuildUpgradesAndRefillsAnEmptyRedis() {
    String kafka = useSharedServers();
    ReadSnapshot snapshot;
    try (var unused = PreviousRelease.startCommand(environment, "up")) {
      FormatOneEvents.sendAll(previousClient, kafka, namespace);
      snapshot = new ReadSnapshot(previousClient);
    }
    try (RedisProcess emptyServer = RedisProcess.start();
        Redis redis = Redis.connect(emptyServer.getUri())) {
      environment.put("FANFARE_REDIS", emptyServer.getUri());

      assertSucceeds("rebuild", "Upgraded");

      try (Gateway gateway = Gateway.start(GatewayOptions.loopback(0), redis, namespace, null)) {
        snapshot.assertMatches(ApiClient.of(gateway.port()));
      }
    }
  }

  @Test
  void anotherRedisChangesNothing() throws Exception {
    String kafka = useSharedServers();
    try (var unused = PreviousRelease.startCommand(environment, "up");
        EventLog log = EventLog.open(new KafkaAccess(kafka), namespace);
        RedisProcess otherRedis = RedisProcess.start()) {
      FormatOneEvents.sendAll(previousClient, kafka, namespace);
      assertThat(runCommand("upgrade", "--redis", otherRedis.getUri()).err())
          .contains("another Redis");

      assertThat(log.getAdmin().listTopics().names().get())
          .doesNotContain(namespace.manifestsTopic());
      previousClient.sendEvents("{\"type\":\"count\",\"counter\":\"after\"}");
      assertThat(previousClient.getJson("/v1/counters/after").get("value").asInt()).isEqualTo(1);
    }
  }

  /** Points the commands at the shared servers, and returns Kafka's address. */
  private String useSharedServers() {
    environment.put("FANFARE_KAFKA", SharedServers.getKafkaBootstrap());
    environment.put("FANFARE_REDIS", SharedServers.getRedisUri());
    return SharedServers.getKafkaBootstrap();
  }

  private static ChildProcess startCommand(Map<String, String> variables, String command) {
    return JvmLauncher.start(List.of(), variables, Main.class, List.of(command));
  }

  private CommandResult runCommand(String... arguments) {
    return CommandResult.run(environment, arguments);
  }

  private void assertSucceeds(String command, String expectedOutput) {
    CommandResult result = runCommand(command);
    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.out()).contains(expectedOutput);
  }
}
