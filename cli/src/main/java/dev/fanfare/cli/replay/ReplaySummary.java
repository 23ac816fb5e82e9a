package dev.fanfare.cli.replay;

import dev.fanfare.cli.replay.input.InputFile;
import dev.fanfare.cli.replay.row.ColumnTracker;
import dev.fanfare.cli.replay.row.RowPosition;
import dev.fanfare.cli.terminal.TerminalEscaper;
import dev.fanfare.events.Code;
import dev.fanfare.events.Event;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.status.RequestOutcomeReader;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts and prints the outcomes of a replay's rows. Each row counts toward exactly one outcome.
 */
final class ReplaySummary {
  /**
   * The limit is per error code, so that a frequent code does not displace the examples of a rare
   * one.
   */
  private static final int MAX_EXAMPLES_PER_CODE = 5;

  private final List<InputFile> inputs;
  private final ZoneId zone;
  private final Map<Code, Long> rejectionCounts = new EnumMap<>(Code.class);
  private final Map<Code, TreeMap<Long, String>> examples = new EnumMap<>(Code.class);
  private final Set<String> unusedColumns = new LinkedHashSet<>();
  private long rowCount;
  private long acceptedCount;
  private long filteredCount;
  private long skippedLineCount;
  private long untimedCount;
  private long minTimeMillis = Long.MAX_VALUE;
  private long maxTimeMillis = Long.MIN_VALUE;
  private @Nullable OutcomeTotals totals;

  ReplaySummary(List<InputFile> inputs, ZoneId zone) {
    this.inputs = inputs;
    this.zone = zone;
  }

  long getRowCount() {
    return rowCount;
  }

  boolean hasRejections() {
    return !rejectionCounts.isEmpty();
  }

  void recordAccepted(Event event) {
    rowCount++;
    acceptedCount++;
    Instant time = event.time();
    if (time == null) {
      untimedCount++;
    } else {
      minTimeMillis = Math.min(minTimeMillis, time.toEpochMilli());
      maxTimeMillis = Math.max(maxTimeMillis, time.toEpochMilli());
    }
  }

  void recordFiltered() {
    rowCount++;
    filteredCount++;
  }

  void recordRejected(long index, Code code, String message) {
    rowCount++;
    rejectionCounts.merge(code, 1L, Long::sum);
    addExample(index, code, message);
  }

  void recordFileEnd(long skipped, Collection<String> unused) {
    skippedLineCount += skipped;
    unusedColumns.addAll(unused);
  }

  /** Adds the outcomes that the processors reported for the sent rows. */
  void addReport(RequestOutcomeReader.RequestOutcomes report) {
    totals = report.totals();
    totals.refused().forEach((code, count) -> rejectionCounts.merge(code, count, Long::sum));
    rejectionCounts.values().removeIf(count -> count == 0);
    report.rejections().forEach(it -> addExample(it.index(), it.code(), it.message()));
  }

  private void addExample(long index, Code code, String message) {
    TreeMap<Long, String> first = examples.computeIfAbsent(code, unused -> new TreeMap<>());
    first.put(index, message);
    if (first.size() > MAX_EXAMPLES_PER_CODE) {
      first.pollLastEntry();
    }
  }

  /**
   * Prints the summary to {@code out}.
   *
   * @param acceptedLabel the label of the accepted row count, used if no report was added
   */
  void print(PrintWriter out, String acceptedLabel) {
    List<String> lines = new ArrayList<>();
    String files = inputs.size() == 1 ? inputs.get(0).name() : formatCount(inputs.size(), "file");
    lines.add("Read " + formatCount(rowCount, "row") + " from " + files);
    if (totals == null) {
      lines.add(formatLine(acceptedCount, acceptedLabel));
    } else {
      addOutcomes(lines, totals);
    }
    if (filteredCount > 0) {
      lines.add(formatLine(filteredCount, "left out by --where"));
    }
    lines.add(
        formatLine(rejectionCounts.values().stream().mapToLong(Long::longValue).sum(), "refused"));
    rejectionCounts.forEach((code, count) -> addRejections(lines, code, count));
    addNotes(lines);
    lines.forEach(line -> out.println(TerminalEscaper.escape(line)));
  }

  private void addOutcomes(List<String> lines, OutcomeTotals outcomes) {
    lines.add(formatLine(outcomes.applied(), "applied"));
    lines.add(formatLine(outcomes.duplicates(), "repeats"));
    lines.add(formatLine(outcomes.waiting(), "waiting for their posts"));
    long unknownCount =
        acceptedCount
            - outcomes.applied()
            - outcomes.duplicates()
            - outcomes.waiting()
            - outcomes.countRejected();
    if (unknownCount > 0) {
      lines.add(
          formatLine(
              unknownCount,
              "processed, but their outcomes are no longer in Redis; see `fanfare rejects list`"));
    }
  }

  private void addRejections(List<String> lines, Code code, long count) {
    lines.add(String.format(Locale.ROOT, "    %s: %,d", code, count));
    examples
        .getOrDefault(code, new TreeMap<>())
        .forEach(
            (index, message) -> {
              String file = inputs.get(RowPosition.extractFileIndex(index)).name();
              lines.add("      %s %s: %s".formatted(file, RowPosition.ofIndex(index), message));
            });
  }

  private void addNotes(List<String> lines) {
    List<String> days = new ArrayList<>();
    if (untimedCount < acceptedCount) {
      LocalDate first = toLocalDate(minTimeMillis);
      LocalDate last = toLocalDate(maxTimeMillis);
      days.add(first.equals(last) ? first.toString() : first + " to " + last);
    }
    if (untimedCount > 0) {
      days.add("the day of arrival for " + formatCount(untimedCount, "row"));
    }
    if (acceptedCount > 0) {
      lines.add("Days: " + String.join(", and ", days) + ", in " + zone);
    }
    lines.add(
        "Source: "
            + ColumnTracker.formatNames(
                inputs.stream().map(InputFile::source).distinct().toList()));
    if (!unusedColumns.isEmpty()) {
      lines.add("Unused columns: " + ColumnTracker.formatNames(unusedColumns));
    }
    if (skippedLineCount > 0) {
      lines.add(
          "Passed over: "
              + formatCount(skippedLineCount, "line")
              + " of titles, comments or headers");
    }
  }

  private LocalDate toLocalDate(long millis) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone);
  }

  private static String formatLine(long count, String label) {
    return String.format(Locale.ROOT, "  %,d %s", count, label);
  }

  static String formatCount(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
