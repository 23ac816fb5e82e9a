package dev.fanfare.cli.replay.reader;

import dev.fanfare.cli.replay.row.ColumnRegistry;
import dev.fanfare.events.Refusal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The separator and columns of a delimited file, detected from its first lines.
 *
 * @param headerLineCount the number of lines before the first row, including the header
 */
record CsvDialect(CellSeparator separator, List<String> columnNames, int headerLineCount) {
  /** SNAP files start comments with #; KONECT and Matrix Market files start them with %. */
  private static final Pattern COMMENT_PREFIX = Pattern.compile("^[#%]+ *");

  static CsvDialect detectDialect(
      String fileName, List<String> sampleLines, ReaderOptions options, ColumnRegistry columns) {
    CellSeparator providedSeparator = options.separator();
    if (!options.columnNames().isEmpty()) {
      return new CsvDialect(
          providedSeparator == null
              ? detectSeparator(sampleLines, options.columnNames())
              : providedSeparator,
          options.columnNames(),
          0);
    }
    CsvDialect best = findDialect(sampleLines, providedSeparator, columns);
    if (best != null) {
      return best;
    }
    String firstLine =
        sampleLines.stream()
            .filter(line -> !line.isBlank() && !hasCommentPrefix(line))
            .findFirst()
            .orElse(null);
    if (firstLine == null) {
      return new CsvDialect(CellSeparator.COMMA, List.of(), 0);
    }
    throw new IllegalArgumentException(
        ("%s has no header with a column named like a field; it starts with %s. Name its columns"
                + " with --columns user,topic,time, or use its own names with --map time=COLUMN;"
                + " for a file with no times, add --set time=now; for a web server's log, give --format access-log")
            .formatted(fileName, Refusal.quote(firstLine)));
  }

  /** Returns true if {@code sampleLines} suffice for {@link #detectDialect}. */
  static boolean isSampleConclusive(
      List<String> sampleLines, ReaderOptions options, ColumnRegistry columns) {
    List<String> names = options.columnNames();
    CellSeparator providedSeparator = options.separator();
    if (!names.isEmpty()) {
      CellSeparator separator =
          providedSeparator == null ? detectSeparator(sampleLines, names) : providedSeparator;
      return sampleLines.stream()
          .anyMatch(
              line ->
                  !hasCommentPrefix(line)
                      && separator.splitLineOrEmpty(line).size() == names.size());
    }
    CsvDialect dialect = findDialect(sampleLines, providedSeparator, columns);
    return dialect != null
        && dialect.hasRequiredColumns(columns)
        && sampleLines.stream()
            .skip(dialect.headerLineCount)
            .anyMatch(
                line ->
                    !line.isBlank()
                        && dialect.separator.splitLineOrEmpty(line).size()
                            == dialect.columnNames.size());
  }

  /** Returns the dialect of the best header, or null if no line has a registered column name. */
  private static @Nullable CsvDialect findDialect(
      List<String> sampleLines, @Nullable CellSeparator providedSeparator, ColumnRegistry columns) {
    CsvDialect best =
        findHeader(
            sampleLines,
            providedSeparator == null ? CellSeparator.COMMON : List.of(providedSeparator),
            columns);
    // Whitespace would split any title line, so try it only if no other separator matches.
    if (providedSeparator == null && (best == null || best.columnNames.size() < 2)) {
      CsvDialect whitespaceDialect =
          findHeader(sampleLines, List.of(CellSeparator.WHITESPACE), columns);
      best =
          whitespaceDialect != null
                  && (best == null || whitespaceDialect.countKnownColumns(columns) > 1)
              ? whitespaceDialect
              : best;
    }

    return best;
  }

  /** Returns the separator that splits the most sample lines into one cell per column name. */
  private static CellSeparator detectSeparator(List<String> sampleLines, List<String> names) {
    if (names.size() == 1) {
      return CellSeparator.COMMA;
    }
    List<String> lines = sampleLines.stream().filter(line -> !hasCommentPrefix(line)).toList();
    CellSeparator best = CellSeparator.COMMA;
    long bestScore = 0;
    for (CellSeparator separator : CellSeparator.COMMON) {
      long score = scoreSeparator(lines, separator, names.size());
      if (score > bestScore) {
        best = separator;
        bestScore = score;
      }
    }
    // Do not use whitespace for rows that another separator splits, even if its cell count matches.
    return bestScore * 2 < lines.size()
            && scoreSeparator(lines, CellSeparator.WHITESPACE, names.size()) > bestScore
        ? CellSeparator.WHITESPACE
        : best;
  }

  /**
   * Scores 2 for each line that splits into {@code columnCount} cells, and 1 for each other line
   * that splits.
   */
  private static long scoreSeparator(List<String> lines, CellSeparator separator, int columnCount) {
    return lines.stream()
        .mapToInt(line -> separator.splitLineOrEmpty(line).size())
        .mapToLong(cells -> cells == columnCount ? 2 : cells > 1 ? 1 : 0)
        .sum();
  }

  /**
   * Returns the dialect of the first line with the most registered column names, or null if no line
   * has any.
   */
  private static @Nullable CsvDialect findHeader(
      List<String> sampleLines, List<CellSeparator> separators, ColumnRegistry columns) {
    CsvDialect best = null;
    long maxKnownCount = 0;
    // Stop at an unambiguous header: a later line with more column names is cell content.
    for (int i = 0;
        i < sampleLines.size() && (best == null || !best.isUnambiguousHeader(columns));
        i++) {
      for (CellSeparator separator : separators) {
        String line = sampleLines.get(i);
        for (String names : Stream.of(line, stripCommentPrefix(line)).distinct().toList()) {
          CsvDialect candidate =
              new CsvDialect(separator, separator.splitLineOrEmpty(names), i + 1);
          long knownCount = candidate.countKnownColumns(columns);
          boolean isComment =
              hasCommentPrefix(line)
                  && knownCount < candidate.columnNames.size() / 2.0
                  && knownCount < 2;
          if (knownCount > maxKnownCount && !isComment) {
            best = candidate;
            maxKnownCount = knownCount;
          }
        }
      }
    }
    return best;
  }

  private boolean isUnambiguousHeader(ColumnRegistry columns) {
    return countKnownColumns(columns) > 1
        && !columnNames.subList(0, getColumnCount()).contains("")
        && hasRequiredColumns(columns);
  }

  private boolean hasRequiredColumns(ColumnRegistry columns) {
    return collectSlots(columns).containsAll(columns.getRequiredColumns().keySet());
  }

  /** Returns the slots that these columns can fill, directly or through JSON in their cells. */
  private Set<Integer> collectSlots(ColumnRegistry columns) {
    Set<Integer> slots = new HashSet<>();
    for (String name : columnNames) {
      slots.add(columns.findSlot(name));
      slots.addAll(columns.listNestedSlots(name));
    }
    slots.remove(ColumnRegistry.NO_SLOT);
    return slots;
  }

  private long countKnownColumns(ColumnRegistry columns) {
    return collectSlots(columns).size();
  }

  /**
   * Returns the number of cells that a row must have. Trailing empty header cells are not counted.
   */
  int getColumnCount() {
    int columnCount = columnNames.size();
    while (headerLineCount > 0 && columnCount > 0 && columnNames.get(columnCount - 1).isEmpty()) {
      columnCount--;
    }
    return columnCount;
  }

  static boolean hasCommentPrefix(String line) {
    return line.startsWith("#") || line.startsWith("%");
  }

  static String stripCommentPrefix(String line) {
    return COMMENT_PREFIX.matcher(line).replaceFirst("");
  }
}
