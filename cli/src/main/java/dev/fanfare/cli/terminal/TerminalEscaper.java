package dev.fanfare.cli.terminal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Escapes the characters in user text that a terminal would interpret. */
public final class TerminalEscaper {
  // Control characters, line and paragraph separators, and bidirectional formatting characters.
  private static final Pattern CONTROL_CHARACTERS =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

  private TerminalEscaper() {}

  /**
   * Returns {@code text} as one line, with each control character replaced by its JSON escape.
   * Valid single-line JSON remains valid.
   */
  public static String escape(String text) {
    if (text.chars().allMatch(c -> c >= ' ' && c <= '~')) {
      return text;
    }
    return CONTROL_CHARACTERS
        .matcher(text)
        .replaceAll(
            match -> Matcher.quoteReplacement("\\u%04x".formatted((int) match.group().charAt(0))));
  }
}
