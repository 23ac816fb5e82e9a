package dev.fanfare.cli.replay.reader;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The flags that control how text is parsed into rows.
 *
 * @param format null for CSV or JSON, whichever the text starts as
 * @param columnNames empty if the file has a header
 * @param separator null to detect it
 * @param skipLineCount the number of leading lines to discard
 * @param rowsPath the value of --rows, or null
 */
public record ReaderOptions(
    @Nullable InputFormat format,
    List<String> columnNames,
    @Nullable CellSeparator separator,
    int skipLineCount,
    @Nullable String rowsPath,
    NullMarkers nullMarkers) {
  public ReaderOptions {
    if (skipLineCount < 0) {
      throw new IllegalArgumentException("--skip must be 0 or more, not " + skipLineCount);
    }
    boolean hasTableFlag = !columnNames.isEmpty() || separator != null;
    boolean isTable = format == InputFormat.CSV || format == InputFormat.COPY;
    if (hasTableFlag && format != null && !isTable) {
      throw new IllegalArgumentException(
          "--columns and --separator do not apply to --format " + format);
    }
    if (rowsPath != null && (hasTableFlag || isTable || format == InputFormat.ACCESS_LOG)) {
      throw new IllegalArgumentException("--rows applies only to JSON input");
    }
  }

  /** Returns true if --columns or --separator was provided, which disables JSON detection. */
  boolean hasTableFlag() {
    return !columnNames.isEmpty() || separator != null;
  }
}
