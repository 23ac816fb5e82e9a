package dev.fanfare.features.text;

import java.util.regex.Pattern;

/**
 * Finds where a URL ends at the latest: at white space, a closing emphasis delimiter, non-ASCII
 * punctuation, or prose in a script without spaces.
 */
final class UrlBoundaryScanner {
  /**
   * Non-ASCII spaces, format characters, punctuation and full-width symbols, except those that
   * occur inside words: joiners, short dashes, and a katakana middle dot between katakana.
   */
  private static final Pattern TERMINATOR =
      Pattern.compile(
          "[\\p{Z}\\p{Cf}\\p{Cs}\\p{Po}\\p{Ps}\\p{Pe}\\p{Pi}\\p{Pf}\\u2014\\u301c\\u3030"
              + "\\uff01-\\uff0f\\uff1a-\\uff20\\uff3b-\\uff40\\uff5b-\\uff65"
              + "&&[^"
              + Scripts.JOINER_CHARS
              + "]]"
              + "|(?<![\\p{IsKatakana}\\u30fc])\\u30fb|\\u30fb(?!\\p{IsKatakana})"
              + "|(?<=[A-Za-z0-9])\\p{So}");

  /** A character of a script that does not separate a URL from the next word with a space. */
  private static final Pattern UNSPACED_CHAR =
      Pattern.compile("[" + Scripts.CJK_CHARS + "\\p{IsThai}]");

  private static final int NONE = -1;

  private final String text;
  private final EmphasisTracker emphasis;

  UrlBoundaryScanner(String text, EmphasisTracker emphasis) {
    this.text = text;
    this.emphasis = emphasis;
  }

  /** Returns the end index of the URL whose host starts at {@code hostStart}. */
  int findEnd(int hostStart) {
    boolean inHost = true;
    int start = hostStart;
    while (true) {
      int end = findComponentEnd(start);
      char next = end < text.length() ? text.charAt(end) : ' ';
      // This component ends with the scheme of another URL.
      boolean precedesHost = text.startsWith("://", end - 1);
      boolean isFollowed = !precedesHost && (next == '/' || next == '&' || next == '=');
      int proseStart = inHost || !isFollowed ? findProseStart(start, end, inHost) : NONE;
      if (proseStart != NONE) {
        return proseStart;
      }
      if (!isComponentSeparator(next)) {
        return end;
      }
      inHost = precedesHost;
      start = end + (precedesHost ? 2 : 1);
    }
  }

  /**
   * Returns the end of the host, path segment, query name or value, or fragment at {@code start}.
   */
  private int findComponentEnd(int start) {
    int index = start;
    while (index < text.length()) {
      char c = text.charAt(index);
      if (c <= ' ' || isComponentSeparator(c) || (c >= 0x80 && matchesAt(TERMINATOR, index))) {
        break;
      }
      if (EmphasisTracker.isDelimiter(c)) {
        int runStart = index;
        while (index < text.length() && EmphasisTracker.isDelimiter(text.charAt(index))) {
          index++;
        }
        int closingIndex = emphasis.findClosingIndex(runStart, index);
        if (closingIndex < index) {
          return closingIndex;
        }
      } else {
        index += Character.charCount(text.codePointAt(index));
      }
    }
    return index;
  }

  /**
   * Returns the index of the first unspaced character that is prose, or {@code NONE}. A host's
   * label, a path segment, a query value or a fragment that starts with one may mix scripts.
   */
  private int findProseStart(int start, int end, boolean inHost) {
    boolean mayMixScripts = false;
    for (int index = start; index < end; index += Character.charCount(text.codePointAt(index))) {
      boolean isUnspaced = text.charAt(index) >= 0x80 && matchesAt(UNSPACED_CHAR, index);
      char previous = text.charAt(index - 1);
      if (previous == '/' || previous == '=' || previous == '#' || (inHost && previous == '.')) {
        mayMixScripts = isUnspaced;
      } else if (isUnspaced && !mayMixScripts) {
        return index;
      }
    }
    return NONE;
  }

  private boolean matchesAt(Pattern pattern, int index) {
    return pattern
        .matcher(text)
        .useTransparentBounds(true)
        .region(index, text.length())
        .lookingAt();
  }

  private static boolean isComponentSeparator(char c) {
    return c == '/' || c == '?' || c == '&' || c == '=' || c == '#';
  }
}
