package dev.fanfare.integration.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.integration.upgrade.ToolkitData;
import dev.fanfare.processor.Processor;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.Polling;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.SharedServers;
import dev.fanfare.testkit.servers.TempDirectories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Follows the Redis backup and restore steps of docs/backup.md. */
class BackupTest {
  private int roundCount;

  @Test
  void backupDuringWritesRestoresEveryEventOnceAndTheToolkitDataOfItsTime() throws IOException {
    Path directory = TempDirectories.create("backup");
    try (RedisProcess original = RedisProcess.start();
        Pipeline pipeline =
            Pipeline.start(
                new Settings(Map.of(Setting.SHARDS, "2")),
                SharedServers.getKafkaBootstrap(),
                original.getUri())) {
      ApiClient client = pipeline.getClient();
      ToolkitData toolkitData = ToolkitData.write(client);
      client.sendEvents(ApiClient.toDoubleQuotes("{'type':'follow','user':'bo','target':'ana'}"));
      sendRound(client);
      client.sync();

      Process backup =
          new ProcessBuilder(
                  "redis-cli",
                  "-u",
                  original.getUri(),
                  "--rdb",
                  directory.resolve("dump.rdb").toString())
              .start();
      while (backup.isAlive()) {
        sendRound(client);
      }
      assertThat(backup.exitValue()).isZero();
      sendRound(client);
      client.send("PUT", "/v1/cache/after-backup", "1");
      client.sync();
      String expectedTimeline =
          client.getJson("/v1/users/bo/timeline?limit=100").get("items").toString();
      pipeline.stopProcessor();

      convertToAppendOnlyFile(directory);
      try (RedisProcess restored =
              RedisProcess.start("--dir", directory.toString(), "--appendonly", "yes");
          Redis redis = Redis.connect(restored.getUri());
          NamespaceStore store = new NamespaceStore(redis, pipeline.getNamespace());
          Gateway gateway =
              Gateway.start(
                  GatewayOptions.loopback(0), redis, pipeline.getNamespace(), pipeline.getLog())) {
        ApiClient restoredClient = ApiClient.of(gateway.port());
        assertThat(fetchCount(restoredClient))
            .as("the count in the backup")
            .isBetween(1, roundCount - 1);

        try (Processor unused =
            Processor.start(pipeline.getLog(), store, Processor.Options.DEFAULT)) {
          Polling.await("the refill to end")
              .until(() -> restoredClient.get("/v1/status").status() == 200);
          restoredClient.sync();
          assertThat(fetchCount(restoredClient)).isEqualTo(roundCount);
          assertThat(restoredClient.getJson("/v1/users/bo/timeline?limit=100").get("items"))
              .isNotEmpty()
              .hasToString(expectedTimeline);
          toolkitData.assertIntact(restoredClient);
          assertThat(restoredClient.get("/v1/cache/after-backup").status()).isEqualTo(404);
        }
      }
    }
  }

  /**
   * Sends a count without an id, which a second application would double, and a post, which has
   * effects.
   */
  private void sendRound(ApiClient client) {
    client.postJson(
        "/v1/events",
        ApiClient.toDoubleQuotes(
            "[{'type':'count','counter':'rounds'},{'type':'post','user':'ana','post':'p%d'}]"
                .formatted(roundCount++)));
  }

  private static int fetchCount(ApiClient client) {
    return client.getJson("/v1/counters/rounds").get("value").asInt();
  }

  private static void convertToAppendOnlyFile(Path directory) {
    try (RedisProcess redis = RedisProcess.start("--dir", directory.toString())) {
      redis.execute("CONFIG", "SET", "appendonly", "yes");
      Polling.await("the append-only file")
          .until(
              () ->
                  !redis
                      .execute("INFO", "persistence")
                      .matches("(?s).*aof_rewrite_(in_progress|scheduled):1.*"));
    }
  }
}
