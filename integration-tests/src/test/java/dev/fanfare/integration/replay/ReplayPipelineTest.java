package dev.fanfare.integration.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.Main;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.servers.JvmLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayPipelineTest {
  private static final Settings SETTINGS =
      new Settings(Map.of(Setting.SHARDS, "2", Setting.ZONE, "Asia/Shanghai"));

  private static Pipeline pipeline;

  @TempDir Path directory;

  @BeforeAll
  static void start() {
    pipeline = Pipeline.start(SETTINGS);
  }

  @AfterAll
  static void stop() {
    pipeline.close();
  }

  @Test
  void summaryReportsOutcomesAndRejectionPositions() throws IOException {
    String posts = writeFile("posts.csv", "type,user,post,time\npost,ana,p1,2024-05-01 00:30\n");
    assertThat(pipeline.runCommand("replay", posts).exitCode()).isZero();
    String votes =
        writeFile(
            "votes.csv",
            """
            type,user,post,time
            vote,bo,p1,2024-05-02
            vote,cy,p1,2024-06-01
            vote,di,p2,2024-05-02
            vote,ed,,2024-05-02
            """);

    CommandResult result = pipeline.runCommand("replay", posts, votes);

    assertThat(result.exitCode()).isEqualTo(3);
    assertThat(result.out())
        .containsSubsequence(
            "Read 5 rows from 2 files",
            " 1 applied",
            " 1 repeats",
            " 1 waiting",
            " 2 refused",
            "missing_field: 1",
            "votes.csv line 5: vote needs \"post\"",
            "voting_closed: 1",
            "votes.csv line 3: ",
            "Days: 2024-05-01 to 2024-06-01, in Asia/Shanghai")
        .doesNotContain("no longer in Redis");
    var post = pipeline.getClient().getJson("/v1/posts/p1");
    assertThat(post.get("votes").asInt()).isEqualTo(2);
    assertThat(post.get("time").asText()).startsWith("2024-04-30T16:30:00");
  }

  @Test
  void rerunAfterKillCountsEachRowOnce() throws Exception {
    int rowCount = 20_000;
    String log = "counter,time\n" + "killed,2024-05-01T09:30:00Z\n".repeat(rowCount);
    ProcessBuilder piped =
        new ProcessBuilder(
            JvmLauncher.buildCommand(
                List.of(),
                Main.class,
                List.of("replay", "-", "--source=hits", "--set=type=count")));
    piped.environment().putAll(pipeline.getEnvironment());
    Process first =
        piped
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("output").toFile())
            .start();
    try {
      // The pipe stays open, so the replay is still reading when it is killed.
      first.getOutputStream().write(log.substring(0, log.length() * 3 / 4).getBytes(UTF_8));
      first.getOutputStream().flush();
      await().atMost(Duration.ofMinutes(2)).until(() -> fetchCounter("killed") > 0);
    } catch (IOException brokenPipe) {
      throw new AssertionError(Files.readString(directory.resolve("output")), brokenPipe);
    } finally {
      first.destroyForcibly().waitFor();
    }
    assertThat(fetchCounter("killed")).isLessThan(rowCount);

    CommandResult rerun = pipeline.runCommand("replay", writeFile("hits", log), "--set=type=count");

    assertThat(rerun.exitCode()).isZero();
    assertThat(fetchCounter("killed")).isEqualTo(rowCount);
  }

  @Test
  void scoresCountOncePerRowAcrossRerunsAndFormats() throws IOException {
    String table =
        writeFile(
            "scores.csv",
            """
            leaderboard,user,value,keep,time
            race,ana,900,,2024-05-01
            race,ana,700,,2024-05-02
            race,ana,700,latest,2024-05-02
            race,ana,900,latest,2024-05-01
            race,ana,900,sum,2024-05-01
            race,ana,900,sum,2024-05-01
            race,ana,-50,sum,2024-05-01
            """);
    String jsonLines =
        writeFile(
            "scores.jsonl",
            """
            {"leaderboard":"race","user":"ana","value":-50,"keep":"sum","time":"2024-05-01"}
            {"leaderboard":"race","user":"ana","value":-50,"keep":"min","time":"2024-05-01"}
            """);

    assertThat(pipeline.runCommand("replay", table, "--set=type=score").out())
        .contains(" 7 applied");
    assertThat(pipeline.runCommand("replay", table, "--set=type=score").out())
        .contains(" 0 applied", " 7 repeats");
    assertThat(
            pipeline
                .runCommand("replay", jsonLines, "--set=type=score", "--source=scores.csv")
                .out())
        .contains(" 1 applied", " 1 repeats");

    Map.of("max", 900L, "latest", 700L, "sum", 1750L, "min", -50L)
        .forEach(
            (keep, expected) ->
                assertThat(
                        pipeline
                            .getClient()
                            .getJson("/v1/leaderboards/race/users/ana?keep=" + keep)
                            .required("value")
                            .asLong())
                    .as(keep)
                    .isEqualTo(expected));
  }

  @Test
  void zoneMismatchFailsBeforeSending() throws IOException {
    String file = writeFile("zoned.csv", "type,counter,time\ncount,zoned,2024-05-01\n");
    CommandResult result = pipeline.runCommand("replay", file, "--zone=UTC");
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).contains("--zone Asia/Shanghai", "rebuild");

    assertThat(pipeline.runCommand("replay", file, "--input-zone=UTC").out())
        .contains(" 1 applied");
    assertThat(fetchCounter("zoned")).isEqualTo(1);
  }

  @Test
  void eventsRemainInKafkaWithoutProcessor() throws IOException {
    String file = writeFile("idle.csv", "type,counter,time\ncount,idle,2024-05-01\n");
    pipeline.stopProcessor();
    try {
      CommandResult noWaitResult = pipeline.runCommand("replay", file, "--no-wait");
      assertThat(noWaitResult.exitCode()).isZero();
      assertThat(noWaitResult.out()).contains(" 1 sent");

      CommandResult timeoutResult = pipeline.runCommand("replay", file, "--timeout=5");
      assertThat(timeoutResult.exitCode()).isEqualTo(1);
      assertThat(timeoutResult.err()).contains("safely in Kafka, but not readable yet");
    } finally {
      pipeline.startProcessor();
    }
    assertThat(pipeline.runCommand("replay", file).out()).contains(" 1 repeats");
    assertThat(fetchCounter("idle")).isEqualTo(1);
  }

  private static long fetchCounter(String name) {
    return pipeline.getClient().getJson("/v1/counters/" + name).get("value").asLong();
  }

  private String writeFile(String name, String content) throws IOException {
    return Files.writeString(directory.resolve(name), content).toString();
  }

  @Test
  void poisonDataIsRejectedAndPostsStayReadable() throws IOException {
    String rows =
        "{'type':'post','user':'ana','post':'poison','time':'2024-05-01','data':{'n':1234e2147483647}}\n{'type':'post.delete','post':'poison','time':'2024-05-01'}\n";
    CommandResult result =
        pipeline.runCommand("replay", writeFile("poison.jsonl", rows.replace('\'', '"')));
    assertThat(result.exitCode()).as(result.err()).isEqualTo(3);
    assertThat(result.out()).contains(" 1 refused", "malformed: 1", "poison.jsonl line 1: ");
    assertThat(pipeline.getClient().get("/v1/posts").status()).isEqualTo(200);
  }
}
