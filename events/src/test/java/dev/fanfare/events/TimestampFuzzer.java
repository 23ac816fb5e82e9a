package dev.fanfare.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.ZoneId;

/** Fuzz target: any input is either rejected or round-trips independently of the time zone. */
public final class TimestampFuzzer {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final ZoneId LIMA = ZoneId.of("America/Lima");

  private TimestampFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Instant time;
    try {
      time = new Click("t").at(TimestampParser.parse(new String(input, UTF_8), BERLIN)).time();
    } catch (Refusal expected) {
      return;
    }
    Instant reparsed = TimestampParser.parse(TimestampParser.toJsonValue(time).toString(), LIMA);
    if (!reparsed.equals(time)) {
      throw new AssertionError(time + " reads back as " + reparsed);
    }
  }
}
