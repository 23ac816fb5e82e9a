package dev.fanfare.cli.replay.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.events.Click;
import dev.fanfare.events.Event;
import dev.fanfare.events.Refusal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonRecordMapperTest {
  private static final Instant RECORD_TIME = Instant.parse("2024-03-01T10:00:00Z");

  private final JsonRecordMapper mapper =
      new JsonRecordMapper(
          new MappingRule(
              List.of("type=", "topic=properties.page", "time=ts", "id=messageId"),
              List.of("type=click"),
              List.of("event=view"),
              "dd/MM/yyyy",
              null),
          ZoneOffset.UTC);

  private Event mapRecord(String json) {
    return mapper.mapRecord(json.replace('\'', '"').getBytes(UTF_8), 0, "t-0-7", RECORD_TIME);
  }

  @Test
  void recordWithoutIdOrTimeTakesTheDefaults() {
    assertThat(mapRecord("{'type':'track','event':'view','properties':{'page':'/a'}}"))
        .isEqualTo(new Event(new Click("/a"), "t-0-7", RECORD_TIME));
    assertThat(
            mapRecord(
                "{'event':'view','messageId':'m','ts':'02/01/2024','properties':{'page':'/a'}}"))
        .isEqualTo(new Event(new Click("/a"), "m", Instant.parse("2024-01-02T00:00:00Z")));
  }

  @Test
  void recordIsFilteredOrRejected() {
    assertThat(mapRecord("{'event':'buy'}")).isNull();
    for (String invalid : List.of("", "[]", "{'event':", "{'event':'view'}", "{} {}")) {
      assertThatThrownBy(() -> mapRecord(invalid)).as(invalid).isInstanceOf(Refusal.class);
    }
  }
}
