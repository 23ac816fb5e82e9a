package dev.fanfare.cli.replay.reader;

import dev.fanfare.cli.replay.input.LineReader;
import dev.fanfare.cli.replay.input.LineReader.InputLine;
import dev.fanfare.cli.replay.row.ColumnTracker;
import dev.fanfare.cli.replay.row.Row;
import dev.fanfare.cli.replay.row.RowPosition;
import dev.fanfare.cli.replay.row.TableRowBuilder;
import dev.fanfare.events.Refusal;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the common and combined log formats of Apache and nginx. A {@code -} is an absent cell. */
final class AccessLogRowReader implements RowReader {
  private static final List<String> COLUMN_NAMES =
      List.of(
          "ip", "user", "time", "method", "path", "query", "status", "bytes", "referrer", "agent");

  private static final String QUOTED_TEXT = "(?:[^\"\\\\]++|\\\\.)*+";

  /** Fields that follow the agent, such as nginx's X-Forwarded-For, are ignored. */
  private static final Pattern LOG_LINE =
      Pattern.compile(
          "(?s)(?<ip>\\S++) \\S++ (?<user>.+?) \\[(?<time>\\d\\d/\\w{3}/[\\d:]{13} [+-]\\d{4})]"
              + " \"(?<request>"
              + QUOTED_TEXT
              + ")\" (?<status>\\d{3}|-) (?<bytes>\\d++|-)"
              + "(?: \"(?<referrer>"
              + QUOTED_TEXT
              + ")\" \"(?<agent>"
              + QUOTED_TEXT
              + ")\"(?: .*+)?)?");

  private static final Pattern REQUEST_LINE =
      Pattern.compile(
          "(?s)(?<method>[A-Z_-]++) (?<path>[^ ?]++)(?:\\?(?<query>[^ ]*+))?(?: HTTP/[\\d.]++)?");

  private static final DateTimeFormatter TIME_FORMAT =
      DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss XX", Locale.US)
          .withResolverStyle(ResolverStyle.STRICT);

  private final LineReader lineReader;
  private final TableRowBuilder rowBuilder;

  AccessLogRowReader(LineReader lineReader, ColumnTracker columnTracker) {
    this.lineReader = lineReader;
    rowBuilder = new TableRowBuilder(lineReader.getName(), COLUMN_NAMES, columnTracker);
  }

  @Override
  public @Nullable Row readRow() throws IOException {
    for (InputLine line = lineReader.readLine(); line != null; line = lineReader.readLine()) {
      if (line.error() != null) {
        return new Row(RowPosition.ofLine(line.number()), line.error());
      }
      if (!line.text().isBlank()) {
        return parseLine(line);
      }
    }
    return null;
  }

  private Row parseLine(InputLine line) {
    RowPosition position = RowPosition.ofLine(line.number());
    Matcher fields = LOG_LINE.matcher(line.text().strip());
    if (!fields.matches()) {
      return Row.ofMalformed(
          position, "the line is not in the common or combined log format (--format access-log)");
    }
    String time;
    try {
      time = OffsetDateTime.parse(fields.group("time"), TIME_FORMAT).toString();
    } catch (DateTimeException e) {
      return Row.ofMalformed(
          position, Refusal.quote(fields.group("time")) + " is not a valid time");
    }
    // Servers also log requests that are not HTTP, which have no method, path or query.
    Matcher request = REQUEST_LINE.matcher(fields.group("request"));
    boolean isHttpRequest = request.matches();
    return rowBuilder.buildRow(
        line.number(),
        index -> {
          String name = COLUMN_NAMES.get(index);
          return switch (name) {
            case "time" -> time;
            case "method", "path", "query" ->
                isHttpRequest ? decodeCell(request.group(name)) : null;
            default -> decodeCell(fields.group(name));
          };
        });
  }

  /** Apache logs an empty user name as two quotes. */
  private static @Nullable String decodeCell(@Nullable String text) {
    return text == null || text.isEmpty() || text.equals("-") || text.equals("\"\"")
        ? null
        : BackslashEscapes.decodeText(text);
  }
}
