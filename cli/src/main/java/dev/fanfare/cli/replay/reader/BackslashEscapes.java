package dev.fanfare.cli.replay.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decodes the C-style escapes of PostgreSQL, MySQL, Apache and nginx. */
final class BackslashEscapes {
  /** A run of hexadecimal escapes, which are the bytes of UTF-8 text, or any other escape. */
  private static final Pattern ESCAPE = Pattern.compile("(?s)((?:\\\\x\\p{XDigit}{2})++)|\\\\(.)");

  private BackslashEscapes() {}

  static String decodeText(String text) {
    return text.indexOf('\\') < 0
        ? text
        : ESCAPE.matcher(text).replaceAll(escape -> Matcher.quoteReplacement(decodeEscape(escape)));
  }

  private static String decodeEscape(MatchResult escape) {
    if (escape.group(1) != null) {
      return new String(HexFormat.of().parseHex(escape.group(1).replace("\\x", "")), UTF_8);
    }
    return switch (escape.group(2)) {
      case "0" -> "\0";
      case "b" -> "\b";
      case "f" -> "\f";
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      case "v" -> "\013";
      default -> escape.group(2);
    };
  }
}
