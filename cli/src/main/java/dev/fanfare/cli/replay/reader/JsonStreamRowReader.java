package dev.fanfare.cli.replay.reader;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.fanfare.cli.replay.input.LineReader;
import dev.fanfare.cli.replay.row.ColumnTracker;
import dev.fanfare.cli.replay.row.JsonRowParser;
import dev.fanfare.cli.replay.row.Row;
import dev.fanfare.cli.replay.row.RowArrayParser;
import dev.fanfare.cli.replay.row.RowPosition;
import dev.fanfare.events.Unusable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a JSON array, or of concatenated indented objects such as jq prints. A syntax
 * error ends the file, because the start of the next row cannot be located.
 */
final class JsonStreamRowReader implements RowReader {
  private final LineReader lineReader;
  private final long lineOffset;
  private final JsonParser parser;
  private final JsonRowParser rowParser;
  private final @Nullable String rowsPath;
  private final ColumnTracker columnTracker;
  private @Nullable RowArrayParser currentArray;
  private long itemCount;
  private long lastLine;
  private boolean finished;

  JsonStreamRowReader(
      LineReader lineReader,
      long lineOffset,
      @Nullable String rowsPath,
      ColumnTracker columnTracker)
      throws IOException {
    this.lineReader = lineReader;
    this.lineOffset = lineOffset;
    this.rowsPath = rowsPath;
    this.columnTracker = columnTracker;
    rowParser = new JsonRowParser(columnTracker);
    parser =
        JsonRowParser.MAPPER
            .reader()
            .with(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .with(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .createParser(lineReader);
  }

  @Override
  public @Nullable Row readRow() throws IOException {
    try {
      while (!finished) {
        lineReader.startRow();
        Row arrayRow = currentArray == null ? null : currentArray.readRow();
        if (arrayRow != null) {
          return arrayRow;
        }
        finished = parser.nextToken() == null;
        if (finished || isOuterBracket()) {
          continue;
        }
        if (rowsPath == null) {
          return rowParser.readRow(parser, assignPosition());
        }
        currentArray =
            new RowArrayParser(
                parser, rowsPath, columnTracker, this::assignPosition, lineReader::startRow);
      }
      return null;
    } catch (JsonProcessingException | NumberFormatException e) {
      finished = true;
      RowPosition position = RowPosition.ofLine(lineOffset + parser.currentLocation().getLineNr());
      String cause = JsonRowParser.describeParseError(e);
      if (cause.startsWith("Unexpected end-of-input")) {
        return Row.ofMalformed(
            position,
            "the JSON is truncated here"
                + (rowsPath == null
                    ? ""
                    : ", and the buffered rows of its --rows array were not read"));
      }
      throw new Unusable(
          "%s is not JSON from %s on: %s; fix it and replay it again"
              .formatted(lineReader.getName(), position, cause),
          e);
    }
  }

  /** Returns the position of the row that starts at the current token. */
  private RowPosition assignPosition() {
    long line = lineOffset + parser.currentTokenLocation().getLineNr();
    itemCount++;
    RowPosition position =
        line > lastLine ? RowPosition.ofLine(line) : new RowPosition(itemCount, true);
    lastLine = line;
    return position;
  }

  private boolean isOuterBracket() {
    return parser.hasToken(JsonToken.END_ARRAY)
        || (parser.hasToken(JsonToken.START_ARRAY)
            && parser.getParsingContext().getParent().inRoot());
  }
}
