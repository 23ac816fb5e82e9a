package dev.fanfare.cli.replay.reader;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.fanfare.cli.replay.input.LineReader;
import dev.fanfare.cli.replay.input.LineReader.InputLine;
import dev.fanfare.cli.replay.row.ColumnTracker;
import dev.fanfare.cli.replay.row.JsonRowParser;
import dev.fanfare.cli.replay.row.Row;
import dev.fanfare.cli.replay.row.RowArrayParser;
import dev.fanfare.cli.replay.row.RowPosition;
import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Reads the rows of JSON Lines. An invalid line does not affect other lines. */
final class JsonLinesRowReader implements RowReader {
  private final LineReader lineReader;
  private final @Nullable String rowsPath;
  private final ColumnTracker columnTracker;
  private final JsonRowParser rowParser;
  private final JsonLineParser lineParser = new JsonLineParser();

  /** The remaining rows of the current line. A line has several only with --rows. */
  private final Deque<Row> lineRows = new ArrayDeque<>();

  private long skippedLineCount;

  JsonLinesRowReader(
      LineReader lineReader, @Nullable String rowsPath, ColumnTracker columnTracker) {
    this.lineReader = lineReader;
    this.rowsPath = rowsPath;
    this.columnTracker = columnTracker;
    rowParser = new JsonRowParser(columnTracker);
  }

  static boolean isBlankOrComment(String line) {
    return line.isBlank()
        || line.startsWith("#")
        || line.startsWith("//")
        || line.startsWith("```");
  }

  @Override
  public @Nullable Row readRow() throws IOException {
    while (lineRows.isEmpty()) {
      InputLine line = lineReader.readLine();
      if (line == null) {
        return null;
      }
      RowPosition position = RowPosition.ofLine(line.number());
      if (line.error() != null) {
        return new Row(position, line.error());
      }
      if (isBlankOrComment(line.text())) {
        skippedLineCount += line.text().isBlank() ? 0 : 1;
        continue;
      }
      Refusal error = parseLine(line.text(), position);
      if (error != null) {
        lineRows.clear();
        return new Row(position, error);
      }
    }
    return lineRows.poll();
  }

  /** Adds the rows of {@code line} to {@link #lineRows}, and returns its syntax error or null. */
  private @Nullable Refusal parseLine(String line, RowPosition position) throws IOException {
    try {
      JsonParser parser = lineParser.startLine(line);
      if (rowsPath == null) {
        lineRows.add(rowParser.readRow(parser, position));
      } else {
        RowArrayParser array =
            new RowArrayParser(parser, rowsPath, columnTracker, () -> position, () -> {});
        for (Row row = array.readRow(); row != null; row = array.readRow()) {
          lineRows.add(row);
        }
      }
      return lineParser.finishLine().isBlank()
          ? null
          : new Refusal(
              Code.MALFORMED,
              "more JSON follows the event; put each on a line of its own, or give --format json");
    } catch (JsonProcessingException | NumberFormatException e) {
      lineParser.discardParser();
      return JsonRowParser.toRejection("the line", e);
    }
  }

  @Override
  public long getSkippedLineCount() {
    return skippedLineCount;
  }
}
