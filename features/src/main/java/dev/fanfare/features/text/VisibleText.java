package dev.fanfare.features.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Code;
import dev.fanfare.events.FieldValidator;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Refusal;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Receives the visible text and the links of parsed markup, and extracts their entities. */
final class VisibleText {
  private static final Pattern URL_PREFIX = Pattern.compile("(?i)^(?:https?://)?(?:www\\.)?");
  private static final Pattern ELLIPSIS_OR_SLASH = Pattern.compile("(?:…|\\.\\.\\.|/)$");

  private final EntityCollector collector = new EntityCollector();
  private final StringBuilder pendingText = new StringBuilder();

  /** Many links may share one long destination, which must be processed only once. */
  private final Map<String, List<String>> spellingsByDestination = new HashMap<>();

  private final Set<String> addedDestinations = new HashSet<>();
  private int linkStart;

  /** Throws {@link Refusal} if an element at {@code depth}, counted from 1, exceeds the limit. */
  static void checkDepth(int depth) {
    if (depth > Limits.MAX_MARKUP_DEPTH) {
      throw new Refusal(
          Code.TOO_LARGE,
          "\"content\" is nested more than %d levels deep; flatten it, or send \"format\": \"text\""
              .formatted(Limits.MAX_MARKUP_DEPTH));
    }
  }

  void appendText(String text) {
    pendingText.append(text);
  }

  /** Ends the current word, as a block, a line break or omitted code does. */
  void appendBreak() {
    pendingText.append('\n');
  }

  /** Starts a link. It does not end the current word, since the # of a tag may precede its link. */
  void startLink() {
    linkStart = pendingText.length();
  }

  void endLink(String destination) {
    if (spellsDestination(pendingText.substring(linkStart).strip(), destination)) {
      pendingText.setLength(linkStart);
    }
    flushText();
    if (addedDestinations.add(destination)) {
      String url = destination.strip().replace(" ", "%20");
      if (FieldValidator.isWebUrl(url)) {
        collector.addUrl(url);
      }
    }
  }

  TextEntities toEntities() {
    flushText();
    return collector.toEntities();
  }

  private void flushText() {
    collector.addText(pendingText.toString());
    pendingText.setLength(0);
    linkStart = 0;
  }

  /**
   * Returns true if {@code label} is {@code destination}, possibly abbreviated or percent-decoded.
   */
  private boolean spellsDestination(String label, String destination) {
    if (label.indexOf('.') < 0 && label.indexOf('/') < 0) {
      return false;
    }
    String abbreviation = ELLIPSIS_OR_SLASH.matcher(stripUrlPrefix(label)).replaceFirst("");
    return spellingsByDestination.computeIfAbsent(destination, VisibleText::listSpellings).stream()
        .anyMatch(url -> url.regionMatches(true, 0, abbreviation, 0, abbreviation.length()));
  }

  private static List<String> listSpellings(String destination) {
    String url = stripUrlPrefix(destination.strip());
    try {
      return List.of(url, URLDecoder.decode(url.replace("+", "%2B"), UTF_8));
    } catch (IllegalArgumentException malformedEscape) {
      return List.of(url);
    }
  }

  private static String stripUrlPrefix(String url) {
    return URL_PREFIX.matcher(url).replaceFirst("");
  }
}
