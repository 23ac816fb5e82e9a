package dev.fanfare.features.text;

import java.util.Arrays;
import java.util.regex.Pattern;

/** Tracks the emphasis delimiters that are open on a line of plain text, as in {@code **url**}. */
final class EmphasisTracker {
  private static final String DELIMITERS = "*_~";

  /**
   * The text after a closing delimiter: sentence punctuation, then nothing that continues a URL.
   */
  private static final Pattern AFTER_CLOSING_RUN =
      Pattern.compile(
          "[.,;:!?)\\]\"']*+(?:$|[\\s<>" + Scripts.CJK_CHARS + "]|[^\\p{ASCII}\\p{L}])");

  private final String text;
  private final int[] openCounts = new int[DELIMITERS.length()];

  EmphasisTracker(String text) {
    this.text = text;
  }

  static boolean isDelimiter(char c) {
    return c == '*' || c == '_' || c == '~';
  }

  /** Opens and closes the delimiters in [{@code start}, {@code end}), a range outside any URL. */
  void scanRange(int start, int end) {
    int index = start;
    while (index < end) {
      char c = text.charAt(index);
      int runStart = index++;
      if (c == '\n') {
        Arrays.fill(openCounts, 0);
      } else if (isDelimiter(c)) {
        while (index < end && text.charAt(index) == c) {
          index++;
        }
        applyRun(runStart, index);
      }
    }
  }

  /** Applies a run of one delimiter. A single one inside a word or a name opens nothing. */
  private void applyRun(int start, int end) {
    int kind = DELIMITERS.indexOf(text.charAt(start));
    char previous = start == 0 ? ' ' : text.charAt(start - 1);
    boolean followsWord =
        previous < 0x80 && (Character.isLetterOrDigit(previous) || previous == '@');
    if (openCounts[kind] > 0 && !Character.isWhitespace(previous)) {
      openCounts[kind] = Math.max(0, openCounts[kind] - (end - start));
    } else if (!Character.isWhitespace(text.charAt(end)) && (end - start > 1 || !followsWord)) {
      openCounts[kind] += end - start;
    }
  }

  /**
   * Returns the index at which the delimiters in [{@code start}, {@code end}), which are inside a
   * possible URL, begin to close the open ones. Returns {@code end} if they close none.
   */
  int findClosingIndex(int start, int end) {
    int[] remainingCounts = openCounts.clone();
    int index = end;
    while (index > start && remainingCounts[DELIMITERS.indexOf(text.charAt(index - 1))]-- > 0) {
      index--;
    }
    boolean closes =
        index == end
            || text.startsWith("**", index)
            || text.startsWith("~~", index)
            || AFTER_CLOSING_RUN.matcher(text).region(end, text.length()).lookingAt();
    return closes ? index : end;
  }
}
