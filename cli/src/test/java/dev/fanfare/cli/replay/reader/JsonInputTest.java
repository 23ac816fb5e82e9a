package dev.fanfare.cli.replay.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.replay.DryRunTestBase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JsonInputTest extends DryRunTestBase {
  private static final String POST =
      "{\"type\":\"post\",\"time\":1714555800.5,\"user\":\"李\",\"post\":12345678901234567890,"
          + "\"title\":null,\"data\":{\"price\":1.10}}";
  private static final String CLICK =
      "{\"type\":\"click\",\"time\":\"2024-05-01\",\"topic\":\"a\"}";
  private static final String LINES = POST + "\n" + CLICK + "\n";

  static List<String> listFormatVariants() {
    String indented = LINES.replaceAll("([{,])\"", "$1\n  \"").replace("}\n", "\n}\n");
    return List.of(
        "\uFEFF" + LINES.replace("\n", "\r\n\r\n"),
        "// two events\n" + LINES,
        "```json\n" + LINES + "```\n",
        LINES.replace("\"type\"", "\"Type\""),
        indented,
        "[" + POST + "," + CLICK + "]",
        "# two events\n[\n  " + POST + ",\n  " + CLICK + ",\n]\n",
        "[" + POST + "]\n[" + CLICK + "]\n");
  }

  @ParameterizedTest
  @MethodSource("listFormatVariants")
  void formatVariantProducesTheSameEventsAndIds(String content) throws IOException {
    CommandResult baseline = replayContent(LINES);
    assertThat(baseline.out())
        .contains("\"2024-05-01T09:30:00.500Z\"", "\"12345678901234567890\"", "{\"price\":1.10}");

    CommandResult result = replayContent(content);
    assertThat(result.out()).as(result.err()).isEqualTo(baseline.out());
    assertThat(result.exitCode()).isZero();
  }

  @Test
  void dryRunOutputRoundTrips() throws IOException {
    String events = replayContent(LINES).out();
    assertThat(runDryRun(writeFile("other.jsonl", events)).out()).isNotEmpty().isEqualTo(events);
  }

  @Test
  void invalidLineDoesNotAffectOtherLines() throws IOException {
    String deep = POST.replace("1.10", "[".repeat(40) + "]".repeat(40));
    String duplicateKey = CLICK.replace("}", ",\"topic\":\"b\"}");
    String untimed = CLICK.replace("time", "when");
    CommandResult result =
        replayContent(
            String.join(
                "\n",
                "pic\":\"a\"}",
                CLICK,
                "[1]",
                duplicateKey,
                CLICK + CLICK,
                deep,
                untimed,
                CLICK,
                "{\"ty"));
    assertThat(extractField("topic", result)).containsExactly("a", "a");
    assertThat(result.exitCode()).isEqualTo(3);
    assertThat(result.err())
        .contains(
            "line 1: the line is not JSON",
            "line 3: an event must be a JSON object",
            "line 4: \"topic\" is a duplicate key",
            "line 5: more JSON follows",
            "line 6: the event is nested",
            "line 7: the row needs \"time\"",
            "line 9: the line is not JSON",
            "Unused columns: \"when\"");
  }

  @Test
  void lineTruncatedAtAnyIndexDoesNotAffectTheNextLine() throws IOException {
    List<String> invalidLines =
        new ArrayList<>(List.of("7", "null", "\"a\" 1", CLICK + " ".repeat(9000) + "x"));
    IntStream.range(1, POST.length())
        .forEach(length -> invalidLines.add(POST.substring(0, length)));
    String lines =
        invalidLines.stream()
            .map(line -> CLICK + " \n" + line + "\n")
            .collect(Collectors.joining());
    CommandResult result = replayContent(lines + CLICK);
    assertThat(extractField("topic", result)).hasSize(invalidLines.size() + 1).containsOnly("a");
    assertThat(result.err()).contains("malformed: " + invalidLines.size());
  }

  @Test
  void itemsThatShareALineAreReportedByNumber() throws IOException {
    CommandResult result = replayContent("[" + CLICK + ",7," + CLICK + ",{\"type\":\"cl");
    assertThat(extractField("topic", result)).hasSize(2);
    assertThat(result.err()).contains("item 2: an event must be", "line 1: the JSON is truncated");
  }

  @Test
  void syntaxErrorInAnArrayFailsWithItsLineNumber() throws IOException {
    CommandResult result = replayContent("[\n" + CLICK + ",\n{oops},\n" + CLICK + "]");
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).contains("1 would be sent", "is not JSON from line 3 on");
  }

  @Test
  void oversizedItemIsRejectedBeforeItExhaustsTheHeap() throws IOException {
    CommandResult result = replayContent("[{\"data\":[" + "1,".repeat(1 << 20));
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).contains("an item is longer than");
  }

  @Test
  void mapSelectsNestedKeys() throws IOException {
    CommandResult result =
        replayContent(
            "{\"actor\":{\"id\":7},\"post\":\"p\",\"time\":1714555800}",
            "--map=user=actor.id",
            "--set=type=like");
    assertThat(extractField("user", result)).containsExactly("7");
  }

  @Test
  void missingMappedKeyFailsBeforeAnyRowIsSent() throws IOException {
    CommandResult result = replayContent(LINES, "--map=count=cnt");
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("has no column \"cnt\" for --map count");
    assertThat(
            extractField(
                "count",
                replayContent(LINES + CLICK.replace("}", ",\"cnt\":5}"), "--map=count=cnt")))
        .containsExactly("null", "1", "5");
  }
}
