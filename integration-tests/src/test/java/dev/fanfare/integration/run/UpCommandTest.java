package dev.fanfare.integration.run;

import static dev.fanfare.testkit.servers.Polling.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.Main;
import dev.fanfare.embedded.Ports;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.JvmLauncher;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.RestartableProcess;
import dev.fanfare.testkit.servers.TempDirectories;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpCommandTest {

  private static final String COUNT_EVENT = "{\"type\":\"count\",\"counter\":\"c\"}\n";

  private final Path dataDirectory = TempDirectories.create("up").resolve("my data");
  private final int port = Ports.findFreePort();
  private final ApiClient client = ApiClient.of(port);
  private final Map<String, String> environment =
      new HashMap<>(
          Map.of(
              "FANFARE_DATA", dataDirectory.toString(),
              "FANFARE_PORT", "" + port,
              "FANFARE_KAFKA_PORT", "" + Ports.findFreePort(),
              "FANFARE_REDIS_PORT", "" + Ports.findFreePort(),
              "FANFARE_SHARDS", "2"));

  private RestartableProcess startProcess(String... arguments) {
    return new RestartableProcess(
        () ->
            JvmLauncher.start(List.of(), environment, Main.class, List.of(arguments))
                .awaitOutput("Ctrl-C", TIMEOUT));
  }

  /** Covers several failures in one test because each startup takes seconds. */
  @Test
  void acknowledgedWritesSurviveKillOfProcessOrRedis() {
    try (RestartableProcess up = startProcess("up")) {
      CommandResult second = CommandResult.run(environment, "up");
      assertThat(second.exitCode()).isEqualTo(1);
      assertThat(second.err()).contains("is in use by another fanfare up").hasLineCount(1);

      assertThat(client.postJson("/v1/serials/s", null).get("first").asInt()).isEqualTo(1);
      client.sendEvents(COUNT_EVENT.repeat(100));
      client.postJson("/v1/events", COUNT_EVENT.repeat(5000));
      up.restart();
      client.sync();
      assertThat(client.getJson("/v1/counters/c").get("value").asInt()).isEqualTo(5100);
      assertThat(client.postJson("/v1/serials/s", null).get("first").asInt()).isEqualTo(2);

      RedisProcess.findChildOf(up.getProcess().getHandle()).destroyForcibly();
      client.postJson("/v1/events", COUNT_EVENT);
      await()
          .atMost(TIMEOUT)
          .untilAsserted(
              () ->
                  assertThat(client.getJson("/v1/counters/c").get("value").asInt())
                      .isEqualTo(5101));

      ProcessHandle redis = RedisProcess.findChildOf(up.getProcess().getHandle());
      up.kill();
      await().atMost(TIMEOUT).until(() -> redis.info().command().isEmpty());
    }
  }

  @Test
  void demoUsesSeparateDirectoryAndShutsDownCleanly() {
    try (RestartableProcess up = startProcess("up", "--demo")) {
      client.sync();
      assertThat(client.getJson("/v1/posts").get("items")).hasSize(25);
      assertThat(client.getJson("/v1/status").at("/totals/rejected").asInt(-1)).isZero();
      await().atMost(TIMEOUT).until(() -> !client.getJson("/v1/counters").get("items").isEmpty());

      ProcessHandle redis = RedisProcess.findChildOf(up.getProcess().getHandle());
      up.getProcess().close();
      assertThat(up.getProcess().onExit().join()).as("the exit code after SIGTERM").isEqualTo(143);
      assertThat(redis.isAlive()).isFalse();
      assertThat(dataDirectory.resolve("demo/redis/redis.log")).content().contains("ready to exit");
      assertThat(dataDirectory.resolve("demo/kafka/.kafka_cleanshutdown")).exists();
      assertThat(dataDirectory.toFile().list()).containsExactly("demo");
      assertThat(up.getProcess().readOutput())
          .startsWith("Fanfare is ready at " + client.url())
          .endsWith("Ctrl-C stops it.\n");
    }
  }

  @ParameterizedTest
  @CsvSource({"--port", "--kafka-port", "--redis-port"})
  void portInUsePrintsOneLineAndLeavesNoProcess(String flag) throws IOException {
    try (ServerSocket boundSocket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      CommandResult up =
          CommandResult.run(environment, "up", flag, "" + boundSocket.getLocalPort());
      assertThat(up.exitCode()).isEqualTo(1);
      assertThat(up.err())
          .contains(":" + boundSocket.getLocalPort(), "with " + flag)
          .hasLineCount(1);
      Ports.requireFreePort(
          Ports.LOOPBACK, Integer.parseInt(environment.get("FANFARE_REDIS_PORT")), "");
    }
  }

  @Test
  void invalidSettingNamesVariableAndCreatesNoFiles() {
    environment.put("FANFARE_VOTING_DAYS", "week");
    CommandResult up = CommandResult.run(environment, "up");
    assertThat(up.exitCode()).isEqualTo(2);
    assertThat(up.err())
        .startsWith("fanfare: --voting-days must be")
        .contains("FANFARE_VOTING_DAYS");
    assertThat(dataDirectory).doesNotExist();
  }
}
