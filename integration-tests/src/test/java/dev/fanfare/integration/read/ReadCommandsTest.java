package dev.fanfare.integration.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.embedded.Ports;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.SharedServers;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadCommandsTest {
  private static Pipeline pipeline;

  @BeforeAll
  static void start() {
    pipeline = Pipeline.start(new Settings(Map.of(Setting.SHARDS, "2")));
    pipeline
        .getClient()
        .sendEvents(
            """
            {"type":"post","post":"p1","user":"熊猫","title":"a\\u001b[2Jb","time":1571702400}
            {"type":"post","post":"p2","user":"ana","content":"#tea","time":1571702401}
            {"type":"vote","post":"p1","user":"bo","time":1571702402}
            {"type":"vote","post":"p1","user":"cy"}
            {"type":"score","leaderboard":"race","keep":"min","user":"ana","value":70}
            {"type":"score","leaderboard":"race","keep":"min","user":"bo","value":70}
            {"type":"score","leaderboard":"race","keep":"min","user":"cy","value":900}
            {"type":"click","topic":"tea","count":5,"time":"2019-10-21"}
            {"type":"click","topic":"jam","count":12,"time":"2019-10-22"}
            """);
  }

  @AfterAll
  static void stop() {
    pipeline.close();
  }

  @Test
  void topPostsAlignsColumnsAndEscapesControlCharacters() {
    assertThat(pipeline.runCommand("top", "posts").out())
        .isEqualTo(
            """
            RANK       SCORE  VOTES  LIKES  POST  USER  TITLE
               1  1571703200      2      0  p1    熊猫  a\\u001b[2Jb
               2  1571702801      1      0  p2    ana
            """);
  }

  @Test
  void boardIsSummedOverDays() {
    assertThat(pipeline.runCommand("top", "topics", "--date", "2019-10-22", "--days", "3").out())
        .isEqualTo(
            """
            topics, 2019-10-20 to 2019-10-22, UTC
            RANK  COUNT  TOPIC
               1     12  jam
               2      5  tea
            """);
  }

  @Test
  void leaderboardHasSharedRanksAndAnEmptyOneNamesItsOtherKeeps() {
    assertThat(pipeline.runCommand("top", "race", "--keep", "min").out())
        .isEqualTo(
            """
            race, keep min
            RANK  VALUE  USER
               1     70  bo
               1     70  ana
               3    900  cy
            """);
    assertThat(pipeline.runCommand("top", "race", "--leaderboard").out())
        .endsWith("No scores. \"race\" exists with --keep min.\n");
  }

  @Test
  void emptyBoardPrintsAvailableDateRange() {
    assertThat(pipeline.runCommand("top", "topics").out())
        .endsWith("No counts. \"topics\" has 2019-10-21 to 2019-10-22.\n");
  }

  @ParameterizedTest
  @CsvSource({
    "top posts --sort new, /v1/posts?sort=new, items",
    "top posts --since 1571702401 --until 2020-01-01, /v1/posts?id=p2, items",
    "top topics --date 2019-10-21, /v1/boards/topics?date=2019-10-21, items",
    "top race --keep min --followed-by cy, /v1/leaderboards/race?keep=min&followed_by=cy, items",
    "top race --keep min --around cy --limit 1, /v1/leaderboards/race?keep=min&around=cy&limit=1, items",
    "top topics --date 2019-10-22 --days 2 --around tea --limit 1, /v1/boards/topics?date=2019-10-22&days=2&around=tea&limit=1, items",
    "top hashtags --date 2019-10-22 --around TEA, /v1/boards/hashtags?date=2019-10-22, items",
    "status, /v1/status, totals"
  })
  void jsonOutputMatchesApiResponse(String command, String target, String field) {
    assertThat(
            ApiClient.parseJson(pipeline.runCommand((command + " --json").split(" ")).out())
                .get(field))
        .isNotEmpty()
        .isEqualTo(pipeline.getClient().getJson(target).get(field));
  }

  @ParameterizedTest
  @CsvSource({
    "top topics --days 31, --days must be from 1 to 30",
    "top topics --date 22/10/2019, --date must be a day",
    "top topics --sort new, '--sort, --group, --tag, --since and --until are for posts'",
    "top topics --tag a, are for posts",
    "top posts --since yesterday, --since: ",
    "top race --leaderboard --days 2, cannot be combined",
    "top posts --around p1, --around is for a board or a leaderboard",
    "top topics --around tea, which has no count on board",
    "top race --keep min --around di, who is not ranked",
    "top, Missing required parameter",
    "status --namespace a.b, --namespace must be"
  })
  void usageErrorPrintsOneLine(String command, String message) {
    CommandResult result = pipeline.runCommand(command.split(" "));
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message).hasLineCount(1);
  }

  @Test
  void statusSumsShardsAndListsRejections() {
    CommandResult status = pipeline.runCommand("status");
    assertThat(status.exitCode()).isZero();
    assertThat(status.out())
        .containsPattern("all +\\d+ +\\d+ +8 +0 +0 +1\n")
        .contains("voting_closed 1");
  }

  @Test
  void statusFailsForUnprocessedNamespace() {
    CommandResult status =
        pipeline.runCommand("status", "--namespace", SharedServers.newNamespace().name());
    assertThat(status.exitCode()).isEqualTo(1);
    assertThat(status.out()).startsWith("Not ready:");
  }

  @Test
  void unavailableRedisPrintsOneLineWithoutPassword() {
    CommandResult status =
        CommandResult.run("status", "--redis", "redis://:secret@127.0.0.1:" + Ports.findFreePort());
    assertThat(status.exitCode()).isEqualTo(1);
    assertThat(status.err()).contains("is it running").doesNotContain("secret").hasLineCount(1);
  }
}
