package dev.fanfare.cli.replay.reader;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The delimiter between cells. A space matches any sequence of spaces and tabs. */
public record CellSeparator(String text) {
  static final CellSeparator COMMA = new CellSeparator(",");
  static final CellSeparator TAB = new CellSeparator("\t");
  static final CellSeparator WHITESPACE = new CellSeparator(" ");

  /** The separators that detection tries before {@link #WHITESPACE}, most common first. */
  static final List<CellSeparator> COMMON =
      List.of(COMMA, TAB, new CellSeparator(";"), new CellSeparator("|"));

  /**
   * A cell appended to a row before parsing. It parses as a separate cell only if every quote in
   * the row is closed.
   */
  private static final String SENTINEL_CELL = "end";

  public static CellSeparator parse(String name) {
    String text =
        switch (name.toLowerCase(Locale.ROOT)) {
          case "tab", "\\t" -> "\t";
          case "space" -> " ";
          case "comma" -> ",";
          case "semicolon" -> ";";
          default -> name;
        };
    if (!text.matches("[^\"\\r\\n\\p{Alnum}]+")) {
      throw new IllegalArgumentException(
          "--separator must be punctuation such as ';', or tab or space, not "
              + Refusal.quote(name));
    }
    return new CellSeparator(text);
  }

  /**
   * Splits {@code row} into cells and strips whitespace that is outside quotes.
   *
   * @param quotedIndexes receives the index of each quoted cell
   * @return null if {@code row} ends inside quotes and therefore continues on the next line
   * @throws Refusal if the quoting violates RFC 4180
   */
  @Nullable List<String> splitRow(String row, BitSet quotedIndexes) {
    quotedIndexes.clear();
    return row.indexOf('"') < 0 ? splitUnquoted(row) : splitQuoted(row, quotedIndexes);
  }

  /** Returns the cells of {@code line}, or an empty list if it is not a complete, valid row. */
  List<String> splitLineOrEmpty(String line) {
    try {
      List<String> cells = splitRow(line, new BitSet());
      return cells == null ? List.of() : cells;
    } catch (Refusal e) {
      return List.of();
    }
  }

  /** Returns the message for a row with {@code cellCount} cells in place of {@code columnCount}. */
  static String describeCellCount(int cellCount, int columnCount, boolean isLineTerminated) {
    String hint =
        cellCount > columnCount
            ? ""
            : !isLineTerminated
                ? "; the last line seems cut off"
                : cellCount == 1 ? "; if it has another separator, give --separator" : "";
    return "the row has %d cell%s, not %d%s"
        .formatted(cellCount, cellCount == 1 ? "" : "s", columnCount, hint);
  }

  /** Returns a hint for a quoting error: tab-separated database exports do not quote cells. */
  String getQuotingHint() {
    return equals(TAB) ? "; if quotes are plain text in this file, give --format copy" : "";
  }

  /** Splits {@code row} at every separator, treating quotes as text. */
  List<String> splitUnquoted(String row) {
    boolean isWhitespace = equals(WHITESPACE);
    String line = isWhitespace ? row.replace('\t', ' ') : row;
    List<String> cells = new ArrayList<>();
    for (int start = 0; start <= line.length(); ) {
      int separatorIndex = line.indexOf(text, start);
      int end = separatorIndex < 0 ? line.length() : separatorIndex;
      if (end > start || !isWhitespace) {
        cells.add(line.substring(start, end).strip());
      }
      start = end + text.length();
    }
    return cells;
  }

  /** Parses {@code row} in isolation, so that an unbalanced quote does not affect later rows. */
  private @Nullable List<String> splitQuoted(String row, BitSet quotedIndexes) {
    try {
      List<String> cells =
          CsvReader.builder()
              .fieldSeparator(text)
              .trimWhitespacesAroundQuotes(true)
              .ofSingleCsvRecord(
                  new CellCollector(equals(WHITESPACE), quotedIndexes), row + text + SENTINEL_CELL);
      return cells.remove(cells.size() - 1).equals(SENTINEL_CELL) ? cells : null;
    } catch (CsvParseException e) {
      throw new Refusal(
          Code.MALFORMED,
          "text follows a closing quote; write a quote inside quotes as \"\"" + getQuotingHint());
    }
  }

  private static final class CellCollector extends AbstractBaseCsvCallbackHandler<List<String>> {
    private final List<String> cells = new ArrayList<>();
    private final boolean skipEmptyCells;
    private final BitSet quotedIndexes;

    CellCollector(boolean skipEmptyCells, BitSet quotedIndexes) {
      this.quotedIndexes = quotedIndexes;
      this.skipEmptyCells = skipEmptyCells;
    }

    @Override
    protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
      String cell = new String(chars, offset, length);
      if (quoted || length > 0 || !skipEmptyCells) {
        quotedIndexes.set(cells.size(), quoted);
        cells.add(quoted ? cell : cell.strip());
      }
    }

    @Override
    protected List<String> buildRecord() {
      return cells;
    }
  }
}
