package dev.fanfare.gateway.ingest;

import static dev.fanfare.testkit.http.ApiClient.toDoubleQuotes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.query.http.ProblemException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class JsonFrameSplitterTest {
  private static final String COMPACT_EVENT = "{'a':'}]\\'{[\\\\','b':[{'c':1}]}";
  private static final String INDENTED_EVENT = "{\n  'a': [\n    {\n      'b': 1\n    }\n  ]\n}";

  private static List<String> splitFrames(String body) {
    byte[] bytes = toDoubleQuotes(body).getBytes(UTF_8);
    JsonFrameSplitter splitter = new JsonFrameSplitter(bytes, bytes.length);
    return IntStream.range(0, splitter.getFrameCount())
        .mapToObj(
            i -> new String(bytes, splitter.getFrameOffset(i), splitter.getFrameLength(i), UTF_8))
        .map(frame -> frame.replace('"', '\''))
        .toList();
  }

  @Test
  void everyFramingYieldsTheSameEvents() {
    for (String event :
        List.of(
            COMPACT_EVENT,
            INDENTED_EVENT,
            INDENTED_EVENT.replace(" ", ""),
            "{'a':\n{'b':[\n2]\n}}")) {
      for (String framing :
          List.of(
              "%s\n%s\n",
              "\uFEFF%s\r\n\r\n\uFEFF%s",
              "%s\r%s\r",
              "%s%s",
              "%s,\n%s,\n",
              "\u001E%s\n\u001E%s\n",
              "[%s,%s]",
              " [\n%s,\n%s,\n]\n",
              "[%s]\n[%s]")) {
        assertThat(splitFrames(framing.formatted(event, event)))
            .as(framing)
            .containsExactly(event, event);
      }
    }
  }

  @Test
  void lineTruncatedAtAnyIndexDoesNotAffectOtherFrames() {
    for (int truncatedLength = 1; truncatedLength < COMPACT_EVENT.length(); truncatedLength++) {
      String truncated = COMPACT_EVENT.substring(0, truncatedLength);
      assertThat(splitFrames(COMPACT_EVENT + "\n" + truncated + "\n" + COMPACT_EVENT))
          .containsExactly(COMPACT_EVENT, truncated, COMPACT_EVENT);
      assertThat(splitFrames("[\n " + truncated + "\n " + COMPACT_EVENT + "\n]"))
          .containsExactly(truncated, COMPACT_EVENT);
    }
  }

  @Test
  void nonObjectLineDoesNotAffectOtherFrames() {
    for (String invalidLine :
        List.of("hello", "[1,2]", "]", "'open", "{'a':1},'b':2}", "{'a':1}}")) {
      assertThat(splitFrames(COMPACT_EVENT + "\n" + invalidLine + "\n" + COMPACT_EVENT))
          .containsExactly(COMPACT_EVENT, invalidLine, COMPACT_EVENT);
    }
    assertThat(splitFrames("[1,'a,]',[[]],null," + COMPACT_EVENT + "]"))
        .containsExactly("1", "'a,]'", "[[]]", "null", COMPACT_EVENT);
  }

  @Test
  void unterminatedIndentedEventDoesNotAffectTheNextFrame() {
    String truncated = INDENTED_EVENT.substring(0, INDENTED_EVENT.length() - 2);
    assertThat(splitFrames(truncated + "\n" + INDENTED_EVENT))
        .containsExactly(truncated, INDENTED_EVENT);
  }

  @Test
  void elementPastAnEventLimitDoesNotAffectTheRestOfItsLine() {
    for (String element :
        List.of("{'a':NaN}", "{'a':" + "1".repeat(2000) + "}", "[".repeat(40) + "]".repeat(40))) {
      assertThat(splitFrames("[" + element + "," + COMPACT_EVENT + "]"))
          .containsExactly(element, COMPACT_EVENT);
    }
  }

  @Test
  @Timeout(10)
  void unclosedValuesAreNotParsedOnceForEachLevel() {
    String line = "{'a':[" + "1,".repeat(15_000);
    assertThat(splitFrames((line + "\n").repeat(480))).hasSize(480).containsOnly(line);
  }

  @Test
  void truncatedArrayIsRejected() {
    assertThatThrownBy(() -> splitFrames("[" + COMPACT_EVENT + ",{'a'"))
        .hasMessageContaining("the array is unterminated");
  }

  @Test
  void randomBytesYieldOrderedFramesOrStatus400() {
    Random random = new Random(1);
    byte[] alphabet = "{}[]\",:\\ \n\ra\uFEFF".getBytes(UTF_8);
    for (int iteration = 0; iteration < 100_000; iteration++) {
      byte[] body = new byte[random.nextInt(24)];
      for (int i = 0; i < body.length; i++) {
        body[i] = alphabet[random.nextInt(alphabet.length)];
      }
      try {
        JsonFrameSplitter splitter = new JsonFrameSplitter(body, body.length);
        int endOffset = 0;
        for (int i = 0; i < splitter.getFrameCount(); i++) {
          assertThat(splitter.getFrameOffset(i)).isGreaterThanOrEqualTo(endOffset);
          endOffset = splitter.getFrameOffset(i) + splitter.getFrameLength(i);
          assertThat(endOffset).isBetween(splitter.getFrameOffset(i) + 1, body.length);
        }
      } catch (ProblemException problem) {
        assertThat(problem.getStatus()).isEqualTo(400);
      }
    }
  }
}
