package dev.fanfare.cli.replay.reader;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.replay.DryRunTestBase;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvInputTest extends DryRunTestBase {
  private static final String HEADER = "topic,count,time\n";
  private static final String ROWS = "café,2,2024-05-01\n#java,1,2024-05-02\n007,3,2024-05-13\n";
  private static final String BASELINE = HEADER + ROWS;
  private static final String CLICKS = "--set=type=click";

  static List<String> listFormatVariants() {
    return List.of(
        "\uFEFF" + BASELINE,
        BASELINE.replace("\n", "\r\n"),
        BASELINE.replace("\n", "\r"),
        BASELINE.strip(),
        BASELINE.replace(',', ';'),
        BASELINE.replace(',', '\t'),
        BASELINE.replace(',', '|'),
        BASELINE.replace(",", "   "),
        BASELINE.replace(",", " , "),
        BASELINE.replace("\n", ",\n"),
        BASELINE.replaceAll("[^,\n]+", " \"$0\""),
        BASELINE.replace("\n", "\n\n  \n,,\n"),
        BASELINE.replace(",2,", ",2.0,"),
        "Topic , COUNT,\" Time\"\n" + ROWS,
        "sep=;\n" + BASELINE.replace(',', ';'),
        "Count of each topic by time\n\nTitle,\"Clicks\nTime,2024-06-01\n" + BASELINE,
        "# exported by \"cron\n#\n" + BASELINE + "# the end\n",
        "# " + BASELINE,
        HEADER + ROWS.replace("007", "\uFEFF" + HEADER + "007"));
  }

  @ParameterizedTest
  @MethodSource("listFormatVariants")
  void formatVariantProducesTheSameEventsAndIds(String content) throws IOException {
    CommandResult baseline = replayContent(BASELINE, CLICKS);
    assertThat(extractField("topic", baseline)).containsExactly("café", "#java", "007");

    CommandResult call = replayContent(content, CLICKS);
    assertThat(call.out()).as(call.err()).isEqualTo(baseline.out());
    assertThat(call.exitCode()).isZero();
  }

  @Test
  void quotedCellKeepsItsSeparatorsQuotesAndLineBreaks() throws IOException {
    String rows =
        "user,content,time\r\nana,\" a, \"\"b\"\"\r\n\r\n# c\",20240501\r\nbo,5\" disk,x\r\n";
    CommandResult call = replayContent(rows, "--set=type=post");
    assertThat(extractField("content", call)).containsExactly(" a, \"b\"\n\n# c");
    assertThat(call.err()).contains("log line 5: \"time\" is \"x\"");
  }

  @Test
  void invalidRowIsReportedByLineAndDoesNotAffectOtherRows() throws IOException {
    String bad =
        "a,1\nb,1,2024-05-01,more\n\"c,1,2024-05-01\nd,1,2024-05-01\n\"e\"x,1,2024-05-01\n";
    CommandResult call = replayContent(HEADER + bad + ROWS + "\"cut", CLICKS);
    assertThat(extractField("topic", call)).containsExactly("d", "café", "#java", "007");
    assertThat(call.exitCode()).isEqualTo(3);
    assertThat(call.err())
        .contains(
            "malformed: 5",
            "line 2: the row has 2 cells, not 3",
            "line 3: the row has 4 cells, not 3",
            "line 4: a quote opens here",
            "line 6: text follows a closing quote",
            "line 10: a quote opens here");
  }

  @ParameterizedTest
  @ValueSource(strings = {"z,1", "z,1,2024-05-1"})
  void truncatedLastLineIsReportedEvenIfFiltered(String last) throws IOException {
    CommandResult call = replayContent(BASELINE + last, CLICKS, "--where=topic=007");
    assertThat(extractField("topic", call)).containsExactly("007");
    assertThat(call.err()).containsPattern("line 5: .*cut off");
  }

  @Test
  void lineTruncatedInsideACharacterIsReported() throws IOException {
    byte[] complete = "time,topic\n20240501,a\n20240501,话题".getBytes(UTF_8);
    CommandResult call = replayContent(Arrays.copyOf(complete, complete.length - 1), CLICKS);
    assertThat(extractField("topic", call)).containsExactly("a");
    assertThat(call.err()).contains("line 3: the last line is cut off inside a character");
  }

  @Test
  void truncatedGzipSendsItsCompleteRowsAndFails() throws IOException {
    List<String> topics = IntStream.range(0, 2000).mapToObj(i -> "topic-" + i + "!").toList();
    byte[] complete = gzip("topic\n" + String.join("\n", topics));
    CommandResult call =
        replayContent(Arrays.copyOf(complete, complete.length / 2), CLICKS, "--set=time=now");
    List<String> read = extractField("topic", call);
    assertThat(read).isNotEmpty().isEqualTo(topics.subList(0, read.size()));
    assertThat(call.exitCode()).isEqualTo(1);
    assertThat(call.err()).contains("its compressed data ends early");
  }

  @Test
  void oversizedLineIsRejectedAndTheNextIsRead() throws IOException {
    CommandResult call = replayContent(HEADER + "x".repeat(3 << 20) + "\n" + ROWS, CLICKS);
    assertThat(extractField("topic", call)).hasSize(3);
    assertThat(call.err()).contains("too_large: 1", "line 2: the line is longer");
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "GB18030", "UTF-16", "UTF-16BE"})
  void nonUtf8InputRequiresEncodingFlag(String encoding) throws IOException {
    byte[] bytes = BASELINE.getBytes(Charset.forName(encoding));
    CommandResult withoutEncoding = replayContent(bytes, CLICKS);
    assertThat(withoutEncoding.out()).isEmpty();
    assertThat(withoutEncoding.err()).contains("is not UTF-8 text", "--encoding");
    assertThat(replayContent(bytes, CLICKS, "--encoding", encoding).out())
        .isEqualTo(replayContent(BASELINE, CLICKS).out());
  }

  @Test
  void asciiTextInUtf16IsNotDecodedAsUtf8() throws IOException {
    assertThat(replayContent(HEADER.getBytes(UTF_16LE), CLICKS).err()).contains("--encoding");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.23457E+18", "1,23457E+18", "1234.0", "#N/A", "=\"007\""})
  void idCorruptedByASpreadsheetIsRejected(String id) throws IOException {
    String rows = "user;post;time\nana;" + id + ";20240501\nana;12345678901234567890123;20240501\n";
    CommandResult call = replayContent(rows, "--set=type=like");
    assertThat(extractField("post", call)).containsExactly("12345678901234567890123");
    assertThat(call.err()).contains("line 2: \"post\" is", "--as-written");
    assertThat(extractField("post", replayContent(rows, "--set=type=like", "--as-written")))
        .contains(id);
  }

  @Test
  void edgeListTakesNamesFromFlagsOrFromItsComment() throws IOException {
    byte[] edges = gzip("# Who follows whom, by user\r\n# From\tTo\r\n30\t14\r\n30\t33\r\n");
    String[] follows = {"--set=type=follow", "--set=time=now"};
    CommandResult withColumns =
        replayContent(edges, follows[0], follows[1], "--columns=user,target");
    assertThat(extractField("target", withColumns)).containsExactly("14", "33");
    assertThat(extractField("time", withColumns)).containsOnly("null");
    assertThat(withColumns.exitCode()).isZero();
    assertThat(
            replayContent(edges, follows[0], follows[1], "--map=user=From", "--map=target=to")
                .out())
        .isEqualTo(withColumns.out());
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "source target"})
  void unexpectedFirstLineIsRejectedUnlessSkipped(String first) throws IOException {
    String[] call = {
      writeFile("edges", first + "\n1 2\n3 4\n"),
      "--columns=user,target",
      "--set=type=follow",
      "--set=time=now",
      "--skip=0"
    };
    assertThat(extractField("user", runDryRun(call))).containsExactly("1", "3");
    assertThat(runDryRun(call).err()).contains("malformed: 1", "edges line 1:");
    call[4] = "--skip=1";
    assertThat(extractField("user", runDryRun(call))).containsExactly("1", "3");
    assertThat(runDryRun(call).exitCode()).isZero();
  }

  @Test
  void possibleRowIsNeverSkippedSilently() throws IOException {
    CommandResult call =
        replayContent("early,1,2024-05-01\n" + BASELINE + "# 1 hit,1,2024-05-01\n", CLICKS);
    assertThat(call.err())
        .contains("line 1: this looks like a row", "line 6: this may be a comment or a row");
  }

  @Test
  void quotedContentIsNotDetectedAsTheHeader() throws IOException {
    String content = "try\nuser,post,content,time\nas the header";
    CommandResult call =
        replayContent("user,content,time\nana,\"" + content + "\",20240501\n", "--set=type=post");
    assertThat(extractField("content", call)).containsExactly(content);
  }

  @Test
  void hashtagInTheFirstRowIsNotAComment() throws IOException {
    CommandResult call = replayContent("#java,20240501\n", CLICKS, "--columns=topic,time");
    assertThat(extractField("topic", call)).containsExactly("#java");
  }

  @Test
  void duplicateColumnIsAUsageError() throws IOException {
    CommandResult call = replayContent("topic,Topic,time\na,b,20240501\n", CLICKS);
    assertThat(call.exitCode()).isEqualTo(2);
    assertThat(call.err()).contains("two columns named");
  }
}
