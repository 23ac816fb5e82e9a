package dev.fanfare.cli.replay.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.replay.DryRunTestBase;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowIdGeneratorTest extends DryRunTestBase {
  private static final String HEADER = "type,topic,time\n";
  private static final String A = "click,a,20240501\n";
  private static final String B = "click,b,20240501\n";

  /**
   * Pins the generated ids. If they changed, every replayed log would count twice: fix the code,
   * not the expected values.
   */
  @Test
  void idsNeverChange() throws IOException {
    String rows =
        """
        {"type":"click","topic":"话题","user":"ana","count":2,"time":"2024-05-01"}
        {"type":"click","topic":"话题","user":"ana","count":2,"time":"2024-05-01"}
        {"type":"follow","user":"ana","target":"bo"}
        {"type":"post","user":"ana","mentions":["bo","cy"],"data":{"a":1.50},"time":1714555800}
        {"type":"lottery.draw","lottery":"prize","repeat":true,"time":1714555800}
        """;
    assertThat(extractField("id", replayContent(rows, "--set=time=now")))
        .containsExactly(
            "rDZwU4kxQKHnbv89V",
            "rDZwU4kxQKHnbv89V.1",
            "r7NaN5PhS2qDCdv_2",
            "reBDkZ_XE_K_Q4l9N",
            "rFOTzkLdoByFBGRSL");
  }

  /** The expected ids are those that release 0.1 generates for these files. */
  @Test
  void newerColumnsNullMarkersAndEscapesDoNotChangeIds() throws IOException {
    String rows =
        """
        type,user,post,topic,board,group,groups,format,reply_to,keep,title,time
        click,\\N,,lamps,\\N,,,,,max,,2024-03-01
        click,ana,,lamps,,,,mp4,p0,,\\N,2024-03-01
        post,ana,p1,,,\\N,"[""a""]",html,p0,,C:\\temp,2024-03-01
        post.edit,NULL,p1,,,news,,markdown,,,NULL,2024-03-01
        """;
    for (String flag : List.of("--skip=0", "--null=NULL", "--as-written", "--set=board=all")) {
      // --set changes the ids of the rows whose field it filled in 0.1: all but the first.
      int comparedCount = flag.startsWith("--set") ? 1 : 4;
      assertThat(extractField("id", replayContent(rows, flag)))
          .as(flag)
          .hasSize(4)
          .startsWith(
              Stream.of(
                      "rVM2wcmxg0_NmPHaD",
                      "rU38g5VZL2Uq3AiSf",
                      "rL-k6fXyxfMi2NT9y",
                      "rfzS-o_DjkiqQmP8e")
                  .limit(comparedCount)
                  .toArray(String[]::new));
    }
    CommandResult copy =
        replayContent(
            "user\ttitle\ttime\nana\ta\\nb\t2024-03-01\n", "--set=type=post", "--format=copy");
    assertThat(extractField("id", copy)).containsExactly("rb-xqlyUCnYpOosd8");
  }

  @Test
  void identicalRowsGetDistinctIdsThatSurviveAppendsAndFixes() throws IOException {
    List<String> before = extractField("id", replayContent(HEADER + A + "click,a\n" + B + A));
    List<String> after = extractField("id", replayContent(HEADER + A + A + B + A + B));
    assertThat(before).hasSize(3);
    assertThat(after).hasSize(5).doesNotHaveDuplicates().containsAll(before);
  }

  @Test
  void postWithoutIdGetsADeterministicId() throws IOException {
    String rows = "type,user,time\npost,ana,20240501\npost,ana,20240501\n";
    CommandResult result = replayContent(rows);
    assertThat(extractField("post", result))
        .hasSize(2)
        .doesNotHaveDuplicates()
        .isEqualTo(extractField("id", result));
    assertThat(replayContent(rows).out()).isEqualTo(result.out());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "old/app.log",
        "app.log.gz",
        "app.log.2.gz",
        "app.log-20240502",
        "app.log.1.zst",
        "app.log.bz2",
        "app.log.xz",
        "app.log.ZIP"
      })
  void rotatedFileKeepsItsSource(String name) throws IOException {
    CommandResult result = runDryRun(writeFile(name, gzip(HEADER + A)));
    assertThat(result.out())
        .isNotEmpty()
        .isEqualTo(runDryRun(writeFile("app.log", HEADER + A)).out());
    assertThat(result.err()).contains("Source: \"app.log\"");
  }

  @Test
  void differentSourceProducesDifferentIds() throws IOException {
    String one = runDryRun(writeFile("day-1.csv", HEADER + A)).out();
    String other = writeFile("day-2.csv", HEADER + A);
    assertThat(runDryRun(other).out()).isNotEqualTo(one);
    assertThat(runDryRun(other, "--source=day-1.csv").out()).isEqualTo(one);
  }

  @Test
  void rotatedFilesShareCountersAndCopiesAreDuplicates() throws IOException {
    String log = writeFile("app.log", HEADER + A);
    assertThat(extractField("id", runDryRun(writeFile("app.log.1", HEADER + A), log)))
        .hasSize(2)
        .doesNotHaveDuplicates();
    String id = extractField("id", runDryRun(log)).get(0);
    assertThat(
            extractField("id", runDryRun(log, writeFile("copy/app.log.gz", gzip(HEADER + A)), log)))
        .containsExactly(id, id, id);
  }

  @Test
  void hashCountsAreExactAfterSpillingToDisk() {
    HashCounter counter = new HashCounter();
    for (int round = 0; round < 3; round++) {
      SplittableRandom hashes = new SplittableRandom(1);
      long mismatchCount = 0;
      for (int i = 0; i < 200_000; i++) {
        // The shift puts every hash in one table, which then spills to a mapped file.
        mismatchCount += counter.getAndIncrement(hashes.nextLong() >>> 8) == round ? 0 : 1;
      }
      assertThat(mismatchCount).isZero();
    }
  }
}
