package dev.fanfare.cli.options;

import dev.fanfare.events.Refusal;
import dev.fanfare.events.TimestampParser;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Parses the value of a flag that takes a date, or any form of an event's {@code time}. */
public final class TimeOptionParser {
  private TimeOptionParser() {}

  /** Returns null if {@code text} is null. A time without an offset is in {@code zone}. */
  public static @Nullable Instant parseTime(String flag, @Nullable String text, ZoneId zone) {
    try {
      return text == null ? null : TimestampParser.parseInRange(text, zone);
    } catch (Refusal invalid) {
      throw new IllegalArgumentException(flag + ": " + invalid.getMessage(), invalid);
    }
  }

  public static LocalDate parseDate(String flag, String text) {
    LocalDate date = TimestampParser.parseDateOrNull(text);
    if (date == null) {
      throw new IllegalArgumentException(
          flag + " must be a day such as 2019-10-22, not " + Refusal.quote(text));
    }

    return date;
  }
}
