package dev.fanfare.events;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses event times. Only year-first and epoch formats are accepted, so day and month are never
 * ambiguous.
 */
public final class TimestampParser {
  /** Epoch values at or above this are milliseconds. Smaller values are seconds. */
  private static final long MIN_EPOCH_MILLIS = 100_000_000_000L;

  /** Epoch milliseconds have 13 digits from 2001 to 2286. */
  private static final long MIN_13_DIGITS = 1_000_000_000_000L;

  static final int EPOCH_MILLIS_DIGITS = 13;

  private static final Instant MIN_TIME = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant MAX_TIME = Instant.parse("9999-12-31T23:59:59.999Z");

  /** Go and .NET serialize an unset time as the start of year 1, in UTC or in a local zone. */
  private static final Instant MIN_SET_TIME = Instant.parse("0001-01-02T00:00:00Z");

  /** yyyyMMddHHmm, with optional seconds. As epoch milliseconds, 202405010930 would be in 1976. */
  private static final Pattern COMPACT_DATE_TIME_PATTERN =
      Pattern.compile(
          "(19|20)\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])([01]\\d|2[0-3])([0-5]\\d){1,2}");

  /**
   * The zone name that Java's ZonedDateTime or Go's Time prints after the offset, and Go's
   * monotonic clock reading. The offset alone determines the instant.
   */
  private static final Pattern ZONE_SUFFIX_PATTERN =
      Pattern.compile(
          "\\[[A-Za-z][\\w/+:-]{0,63}]| (?:[A-Z][A-Za-z]{2,4}|[+-]\\d{2,4})(?: m=[+-]\\d{1,18}\\.\\d{1,9})?");

  private static final Pattern EPOCH_PATTERN =
      Pattern.compile("-?\\d{1,18}\\.\\d{1,18}|-\\d{1,18}");
  private static final Pattern DATE_TIME_PATTERN =
      Pattern.compile(
          "(?<year>\\d{4})([-/])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)"
              + "(?:[T ](?<hour>\\d\\d?):(?<minute>\\d\\d)"
              + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,18}))?)?)?"
              + " ?(?:(?<utc>Z|UTC)|(?<offset>[+-]\\d\\d(?::?\\d\\d)?))?",
          Pattern.CASE_INSENSITIVE);

  private TimestampParser() {}

  /**
   * Parses {@code input}, in {@code zone} if it has no offset. Throws {@link Refusal} if it is
   * invalid.
   */
  public static Instant parse(String input, ZoneId zone) {
    return parse(input, zone, LogFormat.CURRENT);
  }

  /**
   * Like {@link #parse(String, ZoneId)}, accepting exactly the forms that {@code format} defines.
   */
  static Instant parse(String input, ZoneId zone, LogFormat format) {
    String text = input.strip();
    if (!format.includes(LogFormat.V2)) {
      return parseText(text, zone, false);
    }
    if (isCompactDateTime(text)) {
      throw Refusal.ofInvalidField(
          Field.TIME,
          "is "
              + Refusal.quote(text)
              + ", which is ambiguous: it may be a date and a time of day, or epoch milliseconds; use a form such as 2024-05-01T09:30:00Z");
    }
    Instant time = parseText(text, zone, true);
    checkIsSet(time);
    return time;
  }

  /** Like {@link #parse(String, ZoneId)}, followed by {@link #checkRange}. */
  public static Instant parseInRange(String input, ZoneId zone) {
    Instant time = parse(input, zone);
    checkRange(time);

    return time;
  }

  /** Parses a date such as 2019-10-22. Returns null if {@code text} is anything else. */
  public static @Nullable LocalDate parseDateOrNull(String text) {
    try {
      // Longer forms are signed years, far outside the range of event times.
      return text.length() == "2019-10-22".length() ? LocalDate.parse(text) : null;
    } catch (DateTimeParseException notDate) {
      return null;
    }
  }

  /** Throws {@link Refusal} if {@code time} is on the first day of year 1. */
  public static void checkIsSet(Instant time) {
    if (time.isBefore(MIN_SET_TIME)) {
      throw Refusal.ofInvalidField(
          Field.TIME,
          "is before 0001-01-02, like an unset time in Go and .NET; set it, or omit it");
    }
  }

  private static boolean isCompactDateTime(String text) {
    return (text.length() == 12 || text.length() == 14)
        && COMPACT_DATE_TIME_PATTERN.matcher(text).matches();
  }

  private static Instant parseText(String text, ZoneId zone, boolean allowsZoneSuffix) {
    try {
      if (FieldValidator.isDigits(text)) {
        return text.length() == 8
            ? LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE).atStartOfDay(zone).toInstant()
            : fromEpochNumber(Long.parseLong(text));
      }
      Matcher dateTimeMatcher = DATE_TIME_PATTERN.matcher(text);
      if (dateTimeMatcher.matches()
          || (allowsZoneSuffix && matchBeforeZoneSuffix(dateTimeMatcher, text))) {
        return fromDateTimeMatch(dateTimeMatcher, zone);
      }
      if (EPOCH_PATTERN.matcher(text).matches()) {
        BigDecimal number = new BigDecimal(text);
        boolean millis = number.longValue() >= MIN_EPOCH_MILLIS;
        return Instant.ofEpochMilli(
            (millis ? number : number.movePointRight(3)).toBigInteger().longValueExact());
      }
    } catch (DateTimeException | ArithmeticException e) {
      throw Refusal.ofInvalidField(
          Field.TIME, "is " + Refusal.quote(text) + ", which is not a valid date or time");
    }
    throw Refusal.ofInvalidField(
        Field.TIME,
        "is "
            + Refusal.quote(text)
            + "; use a year-first format such as 2024-05-01T09:30:00Z, or epoch seconds or milliseconds");
  }

  /**
   * Matches a prefix of {@code text}, and returns true if it has an offset and only a zone suffix
   * follows.
   */
  private static boolean matchBeforeZoneSuffix(Matcher matcher, String text) {
    return matcher.lookingAt()
        && matcher.group("hour") != null
        && (matcher.group("offset") != null || matcher.group("utc") != null)
        && ZONE_SUFFIX_PATTERN.matcher(text).region(matcher.end(), text.length()).matches();
  }

  /**
   * Returns epoch milliseconds, which parse fastest, or ISO 8601 text if the number would be parsed
   * as seconds or rejected as ambiguous.
   */
  static Object toJsonValue(Instant time) {
    long millis = time.toEpochMilli();
    boolean isAmbiguous =
        millis < MIN_EPOCH_MILLIS
            || ((millis < MIN_13_DIGITS || millis >= 10 * MIN_13_DIGITS)
                && isCompactDateTime(Long.toString(millis)));
    return isAmbiguous ? time.toString() : (Object) millis;
  }

  /** Throws {@link Refusal} if {@code time} is outside the years 1 to 9999. */
  public static void checkRange(Instant time) {
    if (time.isBefore(MIN_TIME) || time.isAfter(MAX_TIME)) {
      throw Refusal.ofInvalidField(
          Field.TIME, "is outside the years 1 to 9999; epoch times are seconds or milliseconds");
    }
  }

  private static Instant fromEpochNumber(long number) {
    return number >= MIN_EPOCH_MILLIS
        ? Instant.ofEpochMilli(number)
        : Instant.ofEpochSecond(number);
  }

  private static Instant fromDateTimeMatch(Matcher matcher, ZoneId zone) {
    LocalDate date =
        LocalDate.of(
            parseIntGroup(matcher, "year"),
            parseIntGroup(matcher, "month"),
            parseIntGroup(matcher, "day"));
    String fraction = Objects.requireNonNullElse(matcher.group("fraction"), "") + "000";
    int second = parseIntGroup(matcher, "second");
    LocalTime time =
        LocalTime.of(
            parseIntGroup(matcher, "hour"),
            parseIntGroup(matcher, "minute"),
            second == 60 ? 59 : second, // RFC 3339 allows leap seconds; java.time does not.
            Integer.parseInt(fraction, 0, 3, 10) * 1_000_000);
    String offset = matcher.group("offset");
    ZoneId effectiveZone = matcher.group("utc") != null ? ZoneOffset.UTC : zone;
    return ZonedDateTime.of(date, time, offset == null ? effectiveZone : ZoneOffset.of(offset))
        .toInstant();
  }

  private static int parseIntGroup(Matcher matcher, String name) {
    String digits = matcher.group(name);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
