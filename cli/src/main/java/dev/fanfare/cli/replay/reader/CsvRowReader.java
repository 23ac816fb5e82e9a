package dev.fanfare.cli.replay.reader;

import dev.fanfare.cli.replay.input.LineReader;
import dev.fanfare.cli.replay.input.LineReader.InputLine;
import dev.fanfare.cli.replay.row.ColumnTracker;
import dev.fanfare.cli.replay.row.Row;
import dev.fanfare.cli.replay.row.RowPosition;
import dev.fanfare.cli.replay.row.TableRowBuilder;
import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of CSV, TSV or an edge list. A line that may be a row is returned or rejected,
 * never skipped silently.
 */
final class CsvRowReader implements RowReader {
  private static final Pattern NUMBER = Pattern.compile("-?[\\d.]+");
  private static final Pattern COMMENT = Pattern.compile("[#%]+(\\s|$)");

  private final LineReader lineReader;
  private final CsvDialect dialect;
  private final int columnCount;
  private final TableRowBuilder rowBuilder;
  private final NullMarkers nullMarkers;

  /** Whether a quoted cell may span lines. In a TSV, only --format csv declares that. */
  private final boolean allowsMultilineCells;

  private final BitSet quotedIndexes = new BitSet();
  private final int timeColumn;
  private final Deque<InputLine> pushbackLines = new ArrayDeque<>();
  private int remainingHeaderLines;
  private boolean started;
  private long skippedLineCount;

  /**
   * The common length of all time cells so far: 0 before the first, and -1 after two have differed.
   */
  private int timeLength;

  CsvRowReader(
      LineReader lineReader,
      CsvDialect dialect,
      ReaderOptions options,
      ColumnTracker columnTracker) {
    this.lineReader = lineReader;
    this.dialect = dialect;
    nullMarkers = options.nullMarkers();
    allowsMultilineCells =
        options.format() == InputFormat.CSV || !dialect.separator().equals(CellSeparator.TAB);
    columnCount = dialect.getColumnCount();
    remainingHeaderLines = dialect.headerLineCount();
    rowBuilder =
        new TableRowBuilder(
            lineReader.getName(), dialect.columnNames().subList(0, columnCount), columnTracker);
    timeColumn = rowBuilder.findColumnIndex(columnTracker.getRegistry().getTimeSlot());
  }

  @Override
  public @Nullable Row readRow() throws IOException {
    for (InputLine line = readLine(); line != null; line = readLine()) {
      try {
        List<String> cells = remainingHeaderLines > 0 ? skipHeaderLine(line) : parseCells(line);
        if (cells != null) {
          return rowBuilder.buildRow(line.number(), index -> decodeCell(cells, index));
        }
      } catch (Refusal error) {
        return new Row(RowPosition.ofLine(line.number()), error);
      }
    }
    return null;
  }

  private @Nullable InputLine readLine() throws IOException {
    return pushbackLines.isEmpty() ? lineReader.readLine() : pushbackLines.poll();
  }

  /**
   * Skips a title or header line and returns null. Rejects a data row that was sorted above the
   * header.
   */
  private @Nullable List<String> skipHeaderLine(InputLine line) {
    if (--remainingHeaderLines == 0 || line.text().isBlank()) {
      started = remainingHeaderLines == 0;
      return null;
    }
    List<String> cells = dialect.separator().splitLineOrEmpty(line.text());
    if (cells.size() == columnCount
        && !cells.contains("")
        && !CsvDialect.hasCommentPrefix(line.text())
        && (timeColumn < 0 ? cells : List.of(cells.get(timeColumn)))
            .stream().anyMatch(CsvRowReader::hasDigit)) {
      throw createMalformedRejection(
          "this looks like a row but is above the header; move it down, or --skip it");
    }
    skippedLineCount++;
    return null;
  }

  /**
   * Returns the cells of the row that starts at {@code line}, or null for a blank line, a comment
   * or a repeated header.
   */
  private @Nullable List<String> parseCells(InputLine line) throws IOException {
    if (line.error() != null) {
      throw line.error();
    }
    if (CsvDialect.hasCommentPrefix(line.text()) && isComment(line.text())) {
      skippedLineCount++;
      return null;
    }
    List<String> cells = dialect.separator().splitRow(line.text(), quotedIndexes);
    if (cells == null) {
      cells = parseMultilineRow(line);
    }
    if (areCellsEmpty(cells, 0)) {
      return null;
    }
    if (isHeader(cells)) {
      skippedLineCount++;
      return null;
    }
    if (cells.size() < columnCount || !areCellsEmpty(cells, dialect.columnNames().size())) {
      throw createMalformedRejection(
          CellSeparator.describeCellCount(cells.size(), columnCount, line.terminated())
              + (cells.size() > columnCount
                  ? "; put a cell that holds the separator in quotes"
                  : ""));
    }
    if (!started) {
      started = true;
      checkNotAnotherHeader(cells);
    }
    checkTimeNotTruncated(cells, line);
    return cells;
  }

  /**
   * Returns true if {@code line} is a comment. The prefix alone is not sufficient, because the
   * first cell may be a hashtag.
   */
  private boolean isComment(String line) {
    boolean hasCommentSyntax = COMMENT.matcher(line).lookingAt();
    boolean hasRowCellCount = dialect.separator().splitLineOrEmpty(line).size() == columnCount;
    if (!started) {
      return hasCommentSyntax || (!hasRowCellCount && line.indexOf('"') < 0);
    }
    if (isHeader(dialect.separator().splitLineOrEmpty(CsvDialect.stripCommentPrefix(line)))) {
      return true;
    }
    if (hasCommentSyntax && hasRowCellCount) {
      throw createMalformedRejection(
          "this may be a comment or a row; delete it, or put its first cell in quotes");
    }
    return hasCommentSyntax;
  }

  /** Parses a row that has a line break inside a quoted cell. */
  private List<String> parseMultilineRow(InputLine first) throws IOException {
    List<InputLine> continuationLines = new ArrayList<>();
    List<String> cells = joinLines(first, continuationLines);
    if (cells != null && allowsMultilineCells) {
      return cells;
    }
    // The following lines are read again, unless they can only be the rest of this row.
    if (cells == null
        || cells.size() != columnCount
        || (isRowWithoutQuoting(first)
            && continuationLines.stream().anyMatch(this::isRowWithoutQuoting))) {
      for (int i = continuationLines.size() - 1; i >= 0; i--) {
        pushbackLines.push(continuationLines.get(i));
      }
    }
    String cause =
        cells == null
            ? "a quote opens here and is never closed"
            : "a quote opens here and would join lines; if a quoted cell spans lines, give --format csv";
    throw createMalformedRejection(cause + dialect.separator().getQuotingHint());
  }

  private boolean isRowWithoutQuoting(InputLine line) {
    return dialect.separator().splitUnquoted(line.text()).size() == columnCount;
  }

  /**
   * Reads lines into {@code continuationLines} until the quote in {@code first} closes. Returns the
   * cells, or null if it is not closed validly.
   */
  private @Nullable List<String> joinLines(InputLine first, List<InputLine> continuationLines)
      throws IOException {
    StringBuilder row = new StringBuilder(first.text());
    // Each attempt parses the whole row again. A valid row needs at most one for each column.
    int remainingAttempts = dialect.columnNames().size();
    try {
      while (row.length() <= LineReader.MAX_ROW_CHARS && remainingAttempts > 0) {
        InputLine line = readLine();
        if (line == null) {
          break;
        }
        continuationLines.add(line);
        row.append('\n').append(line.text());
        // Only a line with an odd number of quotes can close the open cell.
        if (line.error() == null && line.text().chars().filter(c -> c == '"').count() % 2 == 1) {
          remainingAttempts--;
          List<String> cells = dialect.separator().splitRow(row.toString(), quotedIndexes);
          if (cells != null) {
            return cells;
          }
        }
      }
    } catch (Refusal e) {
      // Text follows the closing quote, so that quote belongs to another row.
    }
    return null;
  }

  /** Returns true if {@code cells} repeats the header, as in concatenated files. */
  private boolean isHeader(List<String> cells) {
    for (int i = 0; i < columnCount; i++) {
      if (i >= cells.size() || !cells.get(i).equalsIgnoreCase(dialect.columnNames().get(i))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Rejects a non-numeric first row that precedes a numeric row. An edge list has no time column,
   * so its header would otherwise parse as an edge. Examines only buffered input, so a pipe never
   * blocks.
   */
  private void checkNotAnotherHeader(List<String> first) {
    String next =
        pushbackLines.isEmpty()
            ? String.join("", lineReader.peekLines(1, false))
            : pushbackLines.element().text();
    List<String> second = dialect.separator().splitLineOrEmpty(next);
    if (second.size() == first.size()
        && second.size() > 1
        && second.stream().allMatch(NUMBER.asMatchPredicate())
        && first.stream().noneMatch(CsvRowReader::hasDigit)) {
      throw createMalformedRejection(
          "this looks like a header; --skip it, or use --map in place of --columns");
    }
  }

  /**
   * Rejects an unterminated last line whose time is shorter than all previous times. A prefix of a
   * time is often valid: 15115 is in 1970, and 2024-05-1 is a day in May.
   */
  private void checkTimeNotTruncated(List<String> cells, InputLine line) {
    int length = timeColumn == cells.size() - 1 ? cells.get(timeColumn).length() : 0;
    if (length > 0 && length < timeLength && !line.terminated()) {
      throw createMalformedRejection(
          "the last line seems cut off inside its time; if it is complete, end it with a line break");
    }
    if (length > 0) {
      timeLength = timeLength == 0 || timeLength == length ? length : -1;
    }
  }

  private @Nullable Object decodeCell(List<String> cells, int index) {
    String text = cells.get(index);
    return text.isEmpty() ? null : quotedIndexes.get(index) ? text : nullMarkers.decodeCell(text);
  }

  private static boolean areCellsEmpty(List<String> cells, int from) {
    for (int i = from; i < cells.size(); i++) {
      if (!cells.get(i).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private static boolean hasDigit(String cell) {
    return cell.chars().anyMatch(Character::isDigit);
  }

  private static Refusal createMalformedRejection(String cause) {
    return new Refusal(Code.MALFORMED, cause);
  }

  @Override
  public long getSkippedLineCount() {
    return skippedLineCount;
  }

  @Override
  public boolean isSpreadsheetFormat() {
    return true;
  }
}
