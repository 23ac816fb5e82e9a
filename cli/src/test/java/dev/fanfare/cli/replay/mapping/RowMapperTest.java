package dev.fanfare.cli.replay.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.replay.DryRunTestBase;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowMapperTest extends DryRunTestBase {
  private static final String CLICKS = "--set=type=click";
  private static final String LOG =
      """
      topic,Action Name,score,time,board
      a,pv,9,1714555800,
      b,cart,10,1714642200,shop
      c,fav,-1.5,1714728600,
      d,,,1714815000,
      """;

  @ParameterizedTest
  @CsvSource({
    "action_name=pv, a",
    "action_name!=pv, bcd",
    "action_name=, d",
    "action_name=pv action_name=fav, ac",
    "score>9, b",
    "score<=9, ac",
    "score>-2 score<10 topic!=a, c",
    "time>=2024-05-02 time<2024-05-04, bc",
    "topic>b, cd"
  })
  void whereKeepsTheRowsThatMatch(String conditions, String topics) throws IOException {
    CommandResult result =
        replayContent(LOG, (CLICKS + (" " + conditions).replace(" ", " --where=")).split(" "));
    assertThat(String.join("", extractField("topic", result))).isEqualTo(topics);
    assertThat(result.err()).contains((4 - topics.length()) + " left out by --where");
  }

  @Test
  void setFillsOnlyTheRowsThatLackTheField() throws IOException {
    assertThat(extractField("board", replayContent(LOG, CLICKS, "--set=board=all")))
        .containsExactly("all", "shop", "all", "all");
    assertThat(extractField("board", replayContent(LOG, CLICKS, "--set=board=all", "--map=board=")))
        .containsOnly("all");
  }

  @Test
  void mappedColumnIsNotAlsoUsedForTheFieldOfTheSameName() throws IOException {
    CommandResult result =
        replayContent("id,time\n7,20240501\n7,20240501\n", CLICKS, "--map=topic=id");
    assertThat(extractField("topic", result)).containsExactly("7", "7");
    assertThat(extractField("id", result)).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(strings = {"topic\na\n", "{\"topic\":\"a\"}\n", "[{\"topic\":\"a\"}]", "1,2\n"})
  void missingTimeColumnFailsBeforeAnyRowIsSent(String untimed) throws IOException {
    CommandResult result = runDryRun(writeFile("first", LOG), writeFile("second", untimed), CLICKS);
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("second", "--map time=", "--set time=now");
  }

  @ParameterizedTest
  @ValueSource(strings = {"01/02/2024", "31.01.2024", "1 May 2024", "45413", "202405010930"})
  void ambiguousTimeRequiresTimeFormat(String time) throws IOException {
    CommandResult result = replayContent("topic,time\na," + time + "\n", CLICKS);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("line 2", time, "--time-format");
  }

  @ParameterizedTest
  @CsvSource({
    "dd/MM/yyyy, 1/02/2024, 2024-01-31T16:00:00Z",
    "MM/dd/yyyy hh:mm a, 1/2/2024 9:30 pm, 2024-01-02T13:30:00Z",
    "%d/%b/%Y:%H:%M:%S %z, 01/May/2024:09:30:00 -0400, 2024-05-01T13:30:00Z",
    "%d.%m.%yT%T.%f, 01.05.24T09:30:00.250000, 2024-05-01T01:30:00.250Z",
    "yyyyMMddHHmm, 202405010930, 2024-05-01T01:30:00Z",
    "excel, 45413.3958333, 2024-05-01T01:30:00Z",
    "seconds, 45413, 1970-01-01T12:36:53Z",
    "micros, 1714555800250999, 2024-05-01T09:30:00.250Z"
  })
  void timeFormatReadsInTheInputZone(String format, String time, String instant)
      throws IOException {
    CommandResult result =
        replayContent(
            "topic,time\na," + time + "\n",
            CLICKS,
            "--input-zone=Asia/Shanghai",
            "--time-format",
            format);
    assertThat(extractField("time", result)).as(result.err()).containsExactly(instant);
  }

  @Test
  void rejectionNamesTheFlagThatFixesIt() throws IOException {
    assertThat(
            replayContent("7::1042::4::1709287200\n", CLICKS, "--columns=user,topic,rating,time")
                .err())
        .contains("--separator");
    assertThat(replayContent("{\"topic\":\"a\",\"time\":1709287200000000}\n", CLICKS).err())
        .contains("--time-format");
    String foreignType = "{\"type\":\"track\",\"topic\":\"a\",\"time\":\"2024-03-01\"}\n";
    assertThat(replayContent(foreignType, CLICKS).err()).contains("--map type=");
    assertThat(extractField("topic", replayContent(foreignType, CLICKS, "--map=type=")))
        .containsExactly("a");
  }

  @Test
  void unsetTimeIsRejectedWithAnyTimeFormat() throws IOException {
    CommandResult result =
        replayContent("topic,time\na,01/01/0001\n", CLICKS, "--time-format=dd/MM/yyyy");
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("an unset time");
  }

  @Test
  void invalidDateIsRejectedNotAdjusted() throws IOException {
    CommandResult result =
        replayContent("topic,time\na,30/02/2024\n", CLICKS, "--time-format=dd/MM/yyyy");
    assertThat(result.err()).contains("line 2: \"time\" is \"30/02/2024\", which does not match");
  }

  @Test
  void zoneAffectsParsingAndDayBoundariesButInputZoneOnlyParsing() throws IOException {
    String rows = "topic,time\na,2024-05-01 01:00\n";
    CommandResult withZone = replayContent(rows, CLICKS, "--zone=Asia/Shanghai");
    CommandResult withInputZone = replayContent(rows, CLICKS, "--input-zone=Asia/Shanghai");
    assertThat(withZone.out()).contains("2024-04-30T17:00:00Z").isEqualTo(withInputZone.out());
    assertThat(withZone.err()).contains("Days: 2024-05-01, in Asia/Shanghai");
    assertThat(withInputZone.err()).contains("Days: 2024-04-30, in UTC");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--time-format=YYYY-MM-DD",
        "--time-format=yyyy-mm-dd",
        "--time-format=yyyy-MM-dd hh:mm",
        "--time-format=yyyy-MM-dd HH:MM",
        "--time-format=%Q",
        "--where=action",
        "--where=actoin=pv",
        "--map=usr=topic",
        "--map=user=who",
        "--set=type=pv",
        "--set=time=soon",
        "--set=board=\uFFFD",
        "--encoding=klingon",
        "--separator=x",
        "--input-zone=Mars",
        "--skip=-1",
        "--format=xml"
      })
  void invalidFlagErrorNamesTheFlag(String flag) throws IOException {
    CommandResult result = replayContent(LOG, flag);
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).hasLineCount(1).contains(flag.substring(0, flag.indexOf('=')));
  }

  @Test
  void standardInputNeedsASourceAndAFileMustExist() {
    assertThat(runDryRun("-").exitCode()).isEqualTo(2);
    assertThat(runDryRun("-").err()).contains("--source");
    CommandResult missing = runDryRun(tempDirectory.resolve("none.csv").toString());
    assertThat(missing.exitCode()).isEqualTo(1);
    assertThat(missing.err()).contains("none.csv: no such file");
  }

  @Test
  void controlCharactersFromTheFileAreEscaped() throws IOException {
    CommandResult result =
        replayContent("user,title,time,\u001b[2J\nana,\u009b2J,20240501,\n", "--set=type=post");
    assertThat(extractField("title", result)).containsExactly("\u009b2J");
    assertThat(result.out() + result.err()).doesNotContain("\u001b", "\u009b");
  }
}
