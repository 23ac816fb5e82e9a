package dev.fanfare.toolkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "\"\"",
        "123456789012345678901234567890",
        "[1.10,-0,1e400]",
        "{}",
        "{\"\":{\"a\":[{}]},\"tab\\t\":\"line\\n\",\"话题\":\"😀\"}"
      })
  void jsonRoundTripsUnchanged(String json) {
    assertThat(Value.parse(json)).hasToString(json);
    assertThat(Value.parse("\uFEFF \r\n" + json + "\r\n")).hasToString(json);
  }

  @Test
  void unpairedSurrogatePreservesAdjacentCharacter() {
    assertThat(Value.parse("\"\\ud83dx\\ude00\"").as(String.class)).isEqualTo("\ud83dx\ude00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "hello", "{\"a\":", "[1,", "1 2", "{\"a\":1,\"a\":2}", "{'a':1}"})
  void malformedJsonIsRejected(String text) {
    assertThatThrownBy(() -> Value.parse(text))
        .isInstanceOfSatisfying(
            Declined.class, e -> assertThat(e.reason()).isEqualTo(Declined.Reason.MALFORMED));
  }

  @Test
  void valueIsLimitedToOneMegabyteAnd32Levels() {
    String maxLengthText = "x".repeat(Value.MAX_BYTES - "{\"a\":\"\"}".length());
    assertThat(Value.of(Map.of("a", maxLengthText)).toBytes()).hasSize(Value.MAX_BYTES);
    assertThatThrownBy(() -> Value.of(Map.of("a", maxLengthText + "x")))
        .hasMessageContaining("at most");
    assertThat(Value.parse("[".repeat(32) + "]".repeat(32)).toBytes()).hasSize(64);
    assertThatThrownBy(() -> Value.parse("[".repeat(33) + "]".repeat(33)))
        .hasMessageContaining("32 levels");
  }

  @Test
  void pickReturnsRequestedFieldsThatExist() {
    assertThat(Value.parse("{\"a\":{\"b\":1},\"b\":2,\"c\":3}").pick(Set.of("b", "z")))
        .hasToString("{\"b\":2}");
  }
}
