package dev.fanfare.cli.replay.row;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses the elements of the --rows array of a JSON object into rows, and adds to each the
 * enclosing object's keys that a flag names. Such a key may follow the array, so rows are buffered
 * until the object ends or the buffer is full.
 */
public final class RowArrayParser {
  private static final int MAX_BUFFERED_ROWS = 100_000;
  private static final int MAX_BUFFERED_CHARS = 8 << 20;

  private final String arrayPath;
  private final String normalizedPath;
  private final ColumnTracker columnTracker;
  private final JsonRowParser elementParser;
  private final JsonRowParser enclosingParser;
  private final JsonParser parser;
  private final Supplier<RowPosition> positionSupplier;
  private final Runnable progressCallback;
  private final @Nullable Object[] enclosingCells;
  private final Deque<Row> bufferedRows = new ArrayDeque<>();

  /** The path prefix of each open object that contains the array, innermost first. */
  private final Deque<String> openPrefixes = new ArrayDeque<>();

  /** The slots that a row lacked when it was returned before the end of the enclosing object. */
  private final BitSet absentSlots = new BitSet();

  private final long startOffset;
  private boolean inArray;
  private boolean arrayFound;
  private boolean streaming;

  /**
   * Starts to parse the value at the current token of {@code parser}.
   *
   * @param positionSupplier returns the position of a row that starts at the current token
   * @param progressCallback is called between tokens that need not be in memory together
   */
  public RowArrayParser(
      JsonParser parser,
      String arrayPath,
      ColumnTracker columnTracker,
      Supplier<RowPosition> positionSupplier,
      Runnable progressCallback)
      throws IOException {
    this.parser = parser;
    this.arrayPath = arrayPath;
    this.columnTracker = columnTracker;
    this.positionSupplier = positionSupplier;
    this.progressCallback = progressCallback;
    normalizedPath = ColumnRegistry.normalizeName(arrayPath);
    elementParser = new JsonRowParser(columnTracker, false);
    enclosingParser = new JsonRowParser(columnTracker, true);
    enclosingCells = new Object[columnTracker.getRegistry().getSlotCount()];
    startOffset = parser.currentLocation().getCharOffset();
    if (parser.isExpectedStartObjectToken()) {
      openPrefixes.push("");
    } else {
      bufferedRows.add(Row.ofMalformed(positionSupplier.get(), "--rows needs a JSON object"));
      parser.skipChildren();
    }
  }

  /** Returns the next row, or null after the last. The enclosing object is then consumed. */
  public @Nullable Row readRow() throws IOException {
    while (!openPrefixes.isEmpty() && (!streaming || bufferedRows.isEmpty())) {
      progressCallback.run();
      if (inArray) {
        readElement();
      } else {
        readKey();
      }
    }
    Row row = bufferedRows.poll();
    if (row != null) {
      row.inheritCells(enclosingCells);
      if (streaming) {
        row.collectAbsentSlots(absentSlots);
      }
    }
    return row;
  }

  private void readElement() throws IOException {
    inArray = parser.nextToken() != JsonToken.END_ARRAY;
    if (inArray) {
      bufferedRows.add(elementParser.readRow(parser, positionSupplier.get()));
      streaming =
          streaming
              || bufferedRows.size() > MAX_BUFFERED_ROWS
              || parser.currentLocation().getCharOffset() - startOffset > MAX_BUFFERED_CHARS;
    }
  }

  private void readKey() throws IOException {
    String key = parser.nextFieldName();
    if (key == null) {
      openPrefixes.pop();
      if (openPrefixes.isEmpty()) {
        finishObject();
      }
      return;
    }
    String name = openPrefixes.element() + key;
    String normalizedName = ColumnRegistry.normalizeName(name);
    JsonToken token = parser.nextToken();
    if (normalizedName.equals(normalizedPath)
        && (token == JsonToken.START_ARRAY || token == JsonToken.VALUE_NULL)) {
      arrayFound = true;
      inArray = token == JsonToken.START_ARRAY;
    } else if (token == JsonToken.START_OBJECT && normalizedPath.startsWith(normalizedName + ".")) {
      openPrefixes.push(name + ".");
    } else if (columnTracker.observeColumn(name, true).isUnused()) {
      skipValue();
    } else {
      enclosingParser.readValue(parser, name, enclosingCells);
    }
  }

  /** Skips the value at the current token, which may be larger than the limit on a row. */
  private void skipValue() throws IOException {
    for (int depth = parser.currentToken().isStructStart() ? 1 : 0; depth > 0; ) {
      progressCallback.run();
      JsonToken token = parser.nextToken();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
    }
  }

  private void finishObject() {
    Refusal error = enclosingParser.pollError();
    if (!arrayFound) {
      error =
          new Refusal(
              Code.MALFORMED,
              "the object has no array %s for --rows".formatted(Refusal.quote(arrayPath)));
    } else if (absentSlots.stream().anyMatch(slot -> enclosingCells[slot] != null)) {
      error =
          new Refusal(
              Code.TOO_LARGE,
              ("a key that --map or --where names follows a --rows array of more than %d rows or %d characters,"
                      + " whose rows were read without it; move the key before the array, or give its value with --set")
                  .formatted(MAX_BUFFERED_ROWS, MAX_BUFFERED_CHARS));
    }
    if (error != null) {
      bufferedRows.clear();
      bufferedRows.add(new Row(positionSupplier.get(), error));
    }
  }
}
