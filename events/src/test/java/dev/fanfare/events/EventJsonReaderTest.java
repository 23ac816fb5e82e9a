package dev.fanfare.events;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class EventJsonReaderTest {
  private static final List<String> FRAGMENTS =
      List.of(
          "{",
          "}",
          "[",
          "\"",
          "\\",
          " ",
          "\n",
          "\t",
          ",",
          "1",
          "\ufeff",
          "{}",
          ",\"type\":\"vote\"");

  private static Object describeResult(Supplier<RawEvent> read) {
    try {
      return read.get().toEvent(ZoneOffset.UTC);
    } catch (Refusal refusal) {
      return refusal.code() + ": " + refusal.getMessage();
    }
  }

  @Test
  void everyRecordHasTheResultThatItHasAloneWhateverPrecedesIt() {
    Random random = new Random(1);
    EventJsonReader reader = new EventJsonReader();
    int validCount = 0;
    for (int i = 0; i < 20_000; i++) {
      StringBuilder json =
          new StringBuilder(
              "{\"type\":\"post\",\"user\":\"é\",\"post\":%d,\"data\":{\"a\":[1.50]},\"title\":\"%s\"}"
                  .formatted(i, "x".repeat(i % 100 == 0 ? 9000 : 3)));
      int index =
          random.nextBoolean() ? random.nextInt(json.length()) : json.length() * random.nextInt(2);
      switch (random.nextInt(6)) {
        case 0 -> json.insert(index, FRAGMENTS.get(random.nextInt(FRAGMENTS.size())));
        case 1 -> json.setLength(index);
        default -> {}
      }
      byte[] bytes = json.toString().getBytes(i % 500 == 0 ? UTF_16 : UTF_8);
      Object expected = describeResult(() -> EventJson.read(bytes));
      assertThat(describeResult(() -> reader.read(bytes, LogFormat.CURRENT))).isEqualTo(expected);
      validCount += expected instanceof Event ? 1 : 0;
    }
    assertThat(validCount).isBetween(13_000, 18_000);
  }
}
