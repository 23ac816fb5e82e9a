package dev.fanfare.cli.replay.reader;

import dev.fanfare.cli.replay.input.LineReader;
import dev.fanfare.cli.replay.input.LineReader.InputLine;
import dev.fanfare.cli.replay.row.ColumnTracker;
import dev.fanfare.cli.replay.row.DecodedCell;
import dev.fanfare.cli.replay.row.Row;
import dev.fanfare.cli.replay.row.RowPosition;
import dev.fanfare.cli.replay.row.TableRowBuilder;
import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads PostgreSQL's COPY text format and MySQL's tab-separated output: backslash escapes and no
 * quoting. Without --columns, the first line is the header.
 */
final class CopyRowReader implements RowReader {
  private static final String END_OF_DATA = "\\.";

  private final LineReader lineReader;
  private final String separator;
  private final NullMarkers nullMarkers;
  private final List<String> columnNames;
  private final TableRowBuilder rowBuilder;
  private long skippedLineCount;

  CopyRowReader(LineReader lineReader, ReaderOptions options, ColumnTracker columnTracker)
      throws IOException {
    this.lineReader = lineReader;
    separator = options.separator() == null ? "\t" : options.separator().text();
    nullMarkers = options.nullMarkers();
    InputLine header = options.columnNames().isEmpty() ? readDataLine() : null;
    columnNames = header == null ? options.columnNames() : splitCells(header.text());
    rowBuilder = new TableRowBuilder(lineReader.getName(), columnNames, columnTracker);
  }

  @Override
  public @Nullable Row readRow() throws IOException {
    for (InputLine line = readDataLine(); line != null; line = readDataLine()) {
      RowPosition position = RowPosition.ofLine(line.number());
      if (line.error() != null) {
        return new Row(position, line.error());
      }
      List<String> cells = splitCells(line.text());
      if (cells.size() != columnNames.size()) {
        return Row.ofMalformed(
            position,
            CellSeparator.describeCellCount(cells.size(), columnNames.size(), line.terminated()));
      }
      if (!cells.equals(columnNames)) {
        return rowBuilder.buildRow(line.number(), index -> decodeCell(cells.get(index)));
      }
      skippedLineCount++;
    }
    return null;
  }

  /**
   * Returns the next line that is not empty or an end marker. MySQL does not escape CR, and its
   * INTO OUTFILE writes a line feed as a backslash followed by a real one.
   */
  private @Nullable InputLine readDataLine() throws IOException {
    for (InputLine first = lineReader.readLineUntilLineFeed();
        first != null;
        first = lineReader.readLineUntilLineFeed()) {
      InputLine line = endsWithEscape(first.text()) ? joinContinuationLines(first) : first;
      String text =
          line.text().endsWith("\r")
              ? line.text().substring(0, line.text().length() - 1)
              : line.text();
      if (line.error() != null || !(text.isEmpty() || text.equals(END_OF_DATA))) {
        return new InputLine(line.number(), text, line.terminated(), line.error());
      }
    }
    return null;
  }

  private InputLine joinContinuationLines(InputLine first) throws IOException {
    StringBuilder text = new StringBuilder(first.text());
    Refusal error = first.error();
    for (InputLine line = first; endsWithEscape(line.text()); ) {
      line = lineReader.readLineUntilLineFeed();
      if (line == null) {
        error = new Refusal(Code.MALFORMED, "the last line is cut off inside an escape");
        break;
      }
      if (error == null) {
        text.append('\n').append(line.text());
        error = line.error() == null ? LineReader.checkLineLength(text) : line.error();
      }
    }
    return new InputLine(first.number(), text.toString(), true, error);
  }

  private static boolean endsWithEscape(String text) {
    int start = text.length();
    while (start > 0 && text.charAt(start - 1) == '\\') {
      start--;
    }
    return (text.length() - start) % 2 == 1;
  }

  private List<String> splitCells(String text) {
    List<String> cells = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < text.length(); ) {
      if (text.startsWith(separator, i)) {
        cells.add(text.substring(start, i));
        i += separator.length();
        start = i;
      } else {
        i += text.charAt(i) == '\\' ? 2 : 1;
      }
    }
    cells.add(text.substring(start));
    return cells;
  }

  private @Nullable Object decodeCell(String text) {
    if (text.isEmpty()) {
      return null;
    }
    // The text "\N" would be written with two backslashes, so --as-written does not apply to it.
    if (text.equals(NullMarkers.ESCAPED_NULL.sourceText())) {
      return NullMarkers.ESCAPED_NULL;
    }
    if (nullMarkers.decodeCell(text) instanceof DecodedCell marker) {
      return marker;
    }
    String value = BackslashEscapes.decodeText(text);
    // Derive ids from the text that the CSV reader returns, so that adding --format copy does not
    // count rows twice.
    String sourceText = text.strip();
    return value.equals(sourceText) ? value : new DecodedCell(value, sourceText);
  }

  @Override
  public long getSkippedLineCount() {
    return skippedLineCount;
  }
}
