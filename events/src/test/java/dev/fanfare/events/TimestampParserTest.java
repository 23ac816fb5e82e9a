package dev.fanfare.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampParserTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @ParameterizedTest
  @CsvSource({
    "2024-05-01T09:30:00Z,            2024-05-01T09:30:00Z",
    "2024-05-01t09:30:00.123999999z,  2024-05-01T09:30:00.123Z",
    "2024-05-01T09:30:00-03:30,       2024-05-01T13:00:00Z",
    "2024-05-01 09:30:00 +0800,       2024-05-01T01:30:00Z",
    "2024-05-01 09:30:00 UTC,         2024-05-01T09:30:00Z",
    "2024-03-01 10:15:00 +0000 UTC,   2024-03-01T10:15:00Z",
    "2024-03-01 07:15:00.5 -0300 -03, 2024-03-01T10:15:00.500Z",
    "2024-03-01 11:15:00 +0100 CET m=+0.000012, 2024-03-01T10:15:00Z",
    "2024-03-01T11:15:00+01:00[Europe/Paris], 2024-03-01T10:15:00Z",
    "2024-03-01T10:15Z[UTC],          2024-03-01T10:15:00Z",
    "1976-05-31T15:03:31.015Z,        1976-05-31T15:03:31.015Z",
    "2024-05-01 9:30,                 2024-05-01T07:30:00Z",
    "2024-01-01,                      2023-12-31T23:00:00Z",
    "2019/10/22,                      2019-10-21T22:00:00Z",
    "20191022,                        2019-10-21T22:00:00Z",
    "2016-12-31T23:59:60Z,            2016-12-31T23:59:59Z",
    "2024-03-31 02:30:00,             2024-03-31T01:30:00Z",
    "2024-10-27 02:30:00,             2024-10-27T00:30:00Z",
    "0,                               1970-01-01T00:00:00Z",
    "-1.5,                            1969-12-31T23:59:58.500Z",
    "1714555800.0019,                 2024-05-01T09:30:00.001Z",
    "99999999999,                     5138-11-16T09:46:39Z",
    "100000000000,                    1973-03-03T09:46:40Z",
    "1714555800123.0,                 2024-05-01T09:30:00.123Z"
  })
  void everyFormatParsesAndRoundTrips(String input, Instant expected) {
    assertThat(parseTime(input)).isEqualTo(expected);
    assertThat(parseTime(TimestampParser.toJsonValue(expected).toString())).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "yesterday",
        "01/05/2024",
        "2024-05/01",
        "2023-02-29",
        "20241301",
        "2024-05-01T24:00:00Z",
        "2024-05-01 09:30 PM",
        "2024-05-01 09:30:00 CET",
        "2024-05-01T09:30:00+19:00",
        "0000-01-01",
        "0001-01-01T00:00:00Z",
        "0001-01-01T00:00:00",
        "0001-01-01 00:00:00 +0000 UTC",
        "202403011015",
        "20240301101500",
        "2024-03-01T11:15:00[Europe/Paris]",
        // Epoch microseconds, and a value rounded by a spreadsheet.
        "1714555800123456",
        "1.71456E+12"
      })
  void ambiguousOrInvalidInputIsRejected(String input) {
    Refusal refusal = assertThrows(Refusal.class, () -> parseTime(input));
    assertThat(refusal.code()).isEqualTo(Code.INVALID_FIELD);
    assertThat(refusal.getMessage()).startsWith("\"time\"");
  }

  @Test
  void epochMillisThatResembleACompactDateAreWrittenAsText() {
    Instant time = Instant.ofEpochMilli(202_403_011_015L);
    assertThat(parseTime(TimestampParser.toJsonValue(time).toString())).isEqualTo(time);
  }

  @Test
  void formatOneRecordsKeepTheirTimeForms() {
    assertThat(parseV1Time("202403011015")).isEqualTo(Instant.ofEpochMilli(202_403_011_015L));
    assertThat(parseV1Time("0001-01-01T00:00:00Z")).hasToString("0001-01-01T00:00:00Z");
    assertThrows(Refusal.class, () -> parseV1Time("2024-03-01 10:15:00 +0000 UTC"));
    assertThrows(Refusal.class, () -> parseV1Time("2024-03-01T11:15:00+01:00[Europe/Paris]"));
  }

  private static Instant parseV1Time(String input) {
    RawEvent rawEvent = new RawEvent(LogFormat.V1);
    rawEvent.set(Field.TYPE, "click");
    rawEvent.set(Field.TOPIC, "t");
    rawEvent.set(Field.TIME, input);
    return rawEvent.toEvent(BERLIN).time();
  }

  @Test
  void eventTimeIsLimitedToOneHourAfterAppendTime() {
    Event event = new Click("t").at(Instant.ofEpochMilli(3_600_001));
    event.checkArrival(1);
    assertThat(assertThrows(Refusal.class, () -> event.checkArrival(0)).code())
        .isEqualTo(Code.TIME_IN_FUTURE);
  }

  private static Instant parseTime(String input) {
    return new Click("t").at(TimestampParser.parse(input, BERLIN)).time();
  }
}
