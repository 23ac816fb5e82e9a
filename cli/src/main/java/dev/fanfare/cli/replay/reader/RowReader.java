package dev.fanfare.cli.replay.reader;

import dev.fanfare.cli.replay.row.Row;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one file. Each {@link InputFormat} has an implementation. */
public interface RowReader {
  /** Returns the next row, or null at EOF. */
  @Nullable Row readRow() throws IOException;

  /** Returns the number of title, comment and repeated header lines skipped so far. */
  default long getSkippedLineCount() {
    return 0;
  }

  /** Returns true if spreadsheets write this format, and so may have corrupted its cells. */
  default boolean isSpreadsheetFormat() {
    return false;
  }
}
