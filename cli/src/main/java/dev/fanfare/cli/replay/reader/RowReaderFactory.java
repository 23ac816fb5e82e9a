package dev.fanfare.cli.replay.reader;

import dev.fanfare.cli.replay.input.LineReader;
import dev.fanfare.cli.replay.row.ColumnRegistry;
import dev.fanfare.cli.replay.row.ColumnTracker;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Opens the reader for --format. Without that flag, the first lines distinguish JSON from CSV,
 * because a pipe or log file has no reliable extension.
 */
public final class RowReaderFactory {
  /** Enough lines to include rows after a title or license text. */
  private static final int SAMPLE_LINES = 300;

  private static final Pattern JSON_ARRAY = Pattern.compile("\\s*\\[\\s*([{\\]]|$)");
  private static final Pattern INDENTED_JSON =
      Pattern.compile("\\{[ \\t]*\\n|\\{.*[^}\\s][ \\t]*\\n[ \\t]+\"");
  private static final Pattern JSON_LINE =
      Pattern.compile("\\A[ \\t]*\\{\\s*[\"'}]|\\A.*\\n[ \\t]*\\{\".*}[ \\t]*(\\n|\\z)");

  private RowReaderFactory() {}

  /**
   * Returns the reader of {@code lineReader}.
   *
   * @param isPipe whether to stop sampling as soon as the format is known, because more input may
   *     not arrive for a long time
   */
  public static RowReader openReader(
      LineReader lineReader, boolean isPipe, ReaderOptions options, ColumnTracker columnTracker)
      throws IOException {
    for (int i = 0; i < options.skipLineCount() && lineReader.readLine() != null; i++) {
      // Discard the lines that --skip specifies.
    }
    ColumnRegistry columns = columnTracker.getRegistry();
    // A full buffer also exposes a wrong --encoding before any row is sent.
    boolean isConclusive;
    do {
      isConclusive =
          isPipe && isSampleConclusive(lineReader.peekLines(SAMPLE_LINES, true), options, columns);
    } while (!isConclusive && lineReader.bufferMore());
    List<String> sampleLines = lineReader.peekLines(SAMPLE_LINES, isConclusive);
    return switch (detectFormat(sampleLines, options, isConclusive)) {
      case CSV ->
          new CsvRowReader(
              lineReader,
              CsvDialect.detectDialect(lineReader.getName(), sampleLines, options, columns),
              options,
              columnTracker);
      case COPY -> new CopyRowReader(lineReader, options, columnTracker);
      case ACCESS_LOG -> new AccessLogRowReader(lineReader, columnTracker);
      case JSONL -> new JsonLinesRowReader(lineReader, options.rowsPath(), columnTracker);
      case JSON -> {
        int commentLineCount = countLeadingComments(sampleLines);
        for (int i = 0; i < commentLineCount; i++) {
          lineReader.readLine();
        }
        yield new JsonStreamRowReader(
            lineReader,
            (long) options.skipLineCount() + commentLineCount,
            options.rowsPath(),
            columnTracker);
      }
    };
  }

  private static InputFormat detectFormat(
      List<String> sampleLines, ReaderOptions options, boolean isLastLineComplete) {
    if (options.format() != null) {
      return options.format();
    }
    if (options.hasTableFlag()) {
      return InputFormat.CSV;
    }
    int firstIndex = countLeadingComments(sampleLines);
    String prefix =
        String.join(
            "\n", sampleLines.subList(firstIndex, Math.min(firstIndex + 3, sampleLines.size())));
    if (JSON_ARRAY.matcher(prefix).lookingAt()) {
      return InputFormat.JSON;
    }
    if (options.rowsPath() == null && !JSON_LINE.matcher(prefix).lookingAt()) {
      return InputFormat.CSV;
    }
    // A document with a --rows array is often a single line that exceeds the limit on lines.
    boolean isDocument =
        options.rowsPath() != null && !isLastLineComplete && sampleLines.size() - firstIndex == 1;
    return isDocument || INDENTED_JSON.matcher(prefix).lookingAt()
        ? InputFormat.JSON
        : InputFormat.JSONL;
  }

  /** Returns true if the complete lines {@code sampleLines} determine the format and dialect. */
  private static boolean isSampleConclusive(
      List<String> sampleLines, ReaderOptions options, ColumnRegistry columns) {
    if (sampleLines.size() == SAMPLE_LINES) {
      return true;
    }
    List<String> lines = sampleLines.subList(countLeadingComments(sampleLines), sampleLines.size());
    return switch (detectFormat(sampleLines, options, true)) {
      case CSV -> CsvDialect.isSampleConclusive(sampleLines, options, columns);
      case JSONL ->
          options.format() != null
              || lines.size() > 1
              || (lines.size() == 1 && lines.get(0).strip().endsWith("}"));
      case JSON -> !lines.isEmpty();
      case COPY, ACCESS_LOG -> true;
    };
  }

  private static int countLeadingComments(List<String> lines) {
    return (int) lines.stream().takeWhile(JsonLinesRowReader::isBlankOrComment).count();
  }
}
