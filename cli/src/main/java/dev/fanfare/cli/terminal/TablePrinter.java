package dev.fanfare.cli.terminal;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints rows in aligned columns. Numeric columns are right-aligned. */
public final class TablePrinter {
  private static final Pattern DOUBLE_WIDTH =
      Pattern.compile(
          "[\\p{IsHan}\\p{IsHangul}\\x{3000}-\\x{30FF}\\x{FF01}-\\x{FF60}\\x{1F300}-\\x{1FAFF}]");
  private static final Pattern ZERO_WIDTH = Pattern.compile("[\\p{Mn}\\p{Cf}]");

  private static final int MAX_ABBREVIATED_CHARS = 200;

  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;
  private final boolean[] numeric;

  public TablePrinter(String... headings) {
    widths = new int[headings.length];
    numeric = new boolean[headings.length];
    addRow((Object[]) headings);
  }

  /** Adds a row with one cell per heading. A null cell is printed as empty. */
  public void addRow(@Nullable Object... cells) {
    List<String> row = new ArrayList<>();
    for (int i = 0; i < cells.length; i++) {
      String text = TerminalEscaper.escape(Objects.toString(cells[i], ""));
      row.add(text);
      widths[i] = Math.max(widths[i], getDisplayWidth(text));
      numeric[i] |= cells[i] instanceof Number;
    }
    rows.add(row);
  }

  /** Truncates {@code text}, such as an event, to a length that suits a cell. */
  public static String abbreviateText(String text) {
    return text.length() > MAX_ABBREVIATED_CHARS
        ? text.substring(0, MAX_ABBREVIATED_CHARS) + "..."
        : text;
  }

  public void print(PrintWriter out) {
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        String padding = " ".repeat(widths[i] - getDisplayWidth(row.get(i)));
        line.append(numeric[i] ? padding + row.get(i) : row.get(i) + padding).append("  ");
      }
      out.println(line.toString().stripTrailing());
    }
  }

  /** Returns the number of terminal columns that {@code text} occupies. */
  private static int getDisplayWidth(String text) {
    String expanded =
        DOUBLE_WIDTH.matcher(ZERO_WIDTH.matcher(text).replaceAll("")).replaceAll("  ");
    return expanded.codePointCount(0, expanded.length());
  }
}
