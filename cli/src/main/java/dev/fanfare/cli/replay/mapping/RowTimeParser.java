package dev.fanfare.cli.replay.mapping;

import static java.util.Map.entry;

import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.TimestampParser;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses time cells with --time-format, or by default in the formats of an event's {@code time}.
 */
final class RowTimeParser {
  private static final LocalDateTime SPREADSHEET_EPOCH = LocalDateTime.of(1899, 12, 30, 0, 0);
  private static final BigDecimal SECONDS_PER_DAY =
      BigDecimal.valueOf(Duration.ofDays(1).toSeconds());
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,20}([.,]\\d{1,20})?");

  /**
   * The time used to validate a pattern. Its fields are distinct, and its hour requires a 24-hour
   * field or an AM/PM marker.
   */
  private static final ZonedDateTime SAMPLE =
      ZonedDateTime.of(2024, 11, 23, 17, 45, 36, 789_000_000, ZoneId.of("UTC"));

  /**
   * Matches a delimited two-letter day, month or hour field, whose leading zero is optional in
   * input.
   */
  private static final Pattern PADDED_FIELD =
      Pattern.compile("(?<![A-Za-z])([dMHh])\\1(?![A-Za-z])");

  private static final Pattern STRFTIME_TOKEN = Pattern.compile("%.|[A-Za-z]+|['\\[\\]#{}]");
  private static final Map<String, String> STRFTIME =
      Map.ofEntries(
          entry("%Y", "uuuu"),
          entry("%y", "uu"),
          entry("%m", "MM"),
          entry("%b", "MMM"),
          entry("%B", "MMMM"),
          entry("%d", "dd"),
          entry("%a", "EEE"),
          entry("%A", "EEEE"),
          entry("%H", "HH"),
          entry("%I", "hh"),
          entry("%p", "a"),
          entry("%M", "mm"),
          entry("%S", "ss"),
          entry("%f", "[SSSSSS][SSS]"),
          entry("%F", "uuuu-MM-dd"),
          entry("%T", "HH:mm:ss"),
          entry("%z", "[XXX][XX]"),
          entry("%Z", "z"),
          entry("'", "''"));

  private final @Nullable String format;
  private final ZoneId zone;
  private final Function<String, Instant> parser;

  /**
   * Creates a parser.
   *
   * @param format the value of --time-format, or null for the default formats
   * @param zone the zone of times that specify none
   */
  RowTimeParser(@Nullable String format, ZoneId zone) {
    this.format = format;
    this.zone = zone;
    parser = format == null ? text -> TimestampParser.parse(text, zone) : createParser(format);
  }

  boolean hasExplicitFormat() {
    return format != null;
  }

  /** Parses the time cell {@code text}, or throws a {@link Refusal}. */
  Instant parseCell(String text) {
    try {
      Instant time = parser.apply(text.strip());
      TimestampParser.checkRange(time);

      return time;
    } catch (Refusal e) {
      throw new Refusal(
          e.code(),
          e.getMessage() + "; for another form, give --time-format, such as micros or dd/MM/yyyy");
    } catch (DateTimeException | ArithmeticException e) {
      throw new Refusal(
          Code.INVALID_FIELD,
          "\"time\" is %s, which does not match --time-format %s"
              .formatted(Refusal.quote(text), format));
    }
  }

  /**
   * Parses the value of {@code flag} in the formats of an event's {@code time}, regardless of
   * --time-format.
   */
  Instant parseFlag(String flag, String text) {
    try {
      return TimestampParser.parse(text, zone);
    } catch (Refusal e) {
      throw new IllegalArgumentException(flag + ": " + e.getMessage());
    }
  }

  private Function<String, Instant> createParser(String name) {
    return switch (name) {
      case "seconds", "%s" -> text -> parseEpoch(text, 3);
      case "millis" -> text -> parseEpoch(text, 0);
      case "micros" -> text -> parseEpoch(text, -3);
      case "nanos" -> text -> parseEpoch(text, -6);
      case "excel" -> this::parseSerialDate;
      default -> {
        DateTimeFormatter formatter = createValidatedFormatter(name);
        yield text -> toInstant(formatter.parse(text), zone);
      }
    };
  }

  private static Instant parseEpoch(String text, int digitsToMillis) {
    BigDecimal millis = parseNumber(text).movePointRight(digitsToMillis);
    return Instant.ofEpochMilli(millis.toBigInteger().longValueExact());
  }

  private Instant parseSerialDate(String text) {
    BigDecimal seconds =
        parseNumber(text).multiply(SECONDS_PER_DAY).setScale(0, RoundingMode.HALF_UP);
    return SPREADSHEET_EPOCH.plusSeconds(seconds.longValueExact()).atZone(zone).toInstant();
  }

  private static BigDecimal parseNumber(String text) {
    if (!NUMBER.matcher(text).matches()) {
      throw new DateTimeException("not a number");
    }
    return new BigDecimal(text.replace(',', '.'));
  }

  private static Instant toInstant(TemporalAccessor parsed, ZoneId defaultZone) {
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (time == null
        && Stream.of(ChronoField.HOUR_OF_AMPM, ChronoField.MINUTE_OF_HOUR)
            .anyMatch(parsed::isSupported)) {
      throw new DateTimeException("incomplete time of day");
    }
    if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
      return Instant.from(parsed);
    }
    ZoneId resolvedZone =
        Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), defaultZone);
    return LocalDate.from(parsed)
        .atTime(time == null ? LocalTime.MIDNIGHT : time)
        .atZone(resolvedZone)
        .toInstant();
  }

  /**
   * Compiles {@code format} and verifies it by round-tripping {@link #SAMPLE}. This detects common
   * mistakes such as YYYY-MM-DD, or hh without an AM/PM marker.
   */
  private static DateTimeFormatter createValidatedFormatter(String format) {
    try {
      String pattern = format.contains("%") ? convertStrftime(format) : format;
      DateTimeFormatter formatter =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(PADDED_FIELD.matcher(pattern).replaceAll("$1"))
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.US)
              .withResolverStyle(ResolverStyle.STRICT);
      Instant roundTripped = toInstant(formatter.parse(formatter.format(SAMPLE)), ZoneOffset.UTC);
      if (roundTripped
              .truncatedTo(ChronoUnit.DAYS)
              .equals(SAMPLE.toInstant().truncatedTo(ChronoUnit.DAYS))
          && !pattern.contains(":MM")) {
        return formatter;
      }
    } catch (DateTimeException | IllegalArgumentException e) {
      // Rejected below, with the same message as a pattern that does not round-trip the date.
    }
    throw new IllegalArgumentException(
        ("--time-format %s does not specify a complete date and time. Write it as 'dd/MM/yyyy HH:mm:ss' or"
                + " '%%d/%%m/%%Y %%H:%%M:%%S', or give seconds, millis, micros, nanos or excel")
            .formatted(Refusal.quote(format)));
  }

  private static String convertStrftime(String format) {
    return STRFTIME_TOKEN
        .matcher(format)
        .replaceAll(
            match -> {
              String token = match.group();
              if (token.startsWith("%") && !STRFTIME.containsKey(token)) {
                throw new IllegalArgumentException(token);
              }
              return Matcher.quoteReplacement(STRFTIME.getOrDefault(token, "'" + token + "'"));
            });
  }
}
