package dev.fanfare.features.text;

import java.util.Collection;
import java.util.EnumSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.nibor.autolink.LinkExtractor;
import org.nibor.autolink.LinkSpan;
import org.nibor.autolink.LinkType;

/**
 * Extracts http and https URLs. The Autolink library handles ASCII brackets and trailing
 * punctuation; {@link UrlBoundaryScanner} limits the text that it sees.
 */
final class UrlExtractor {
  private static final String SCHEME_SEPARATOR = "://";
  private static final LinkExtractor LINK_EXTRACTOR =
      LinkExtractor.builder().linkTypes(EnumSet.of(LinkType.URL)).build();

  /** Autolink parses "see.http" as a scheme, so this matches the real scheme as a suffix. */
  private static final Pattern HTTP_URL =
      Pattern.compile("(?:[^:]*[.-])?(https?://[^/?#].*)", Pattern.CASE_INSENSITIVE);

  private UrlExtractor() {}

  /**
   * Appends the http and https URLs in {@code text} to {@code urls}.
   *
   * @return {@code text} with each URL of any scheme replaced by a line feed
   */
  static String extractAndStripUrls(String text, Collection<String> urls) {
    int separator = text.indexOf(SCHEME_SEPARATOR);
    if (separator < 0) {
      return text;
    }
    StringBuilder textWithoutUrls = new StringBuilder(text.length());
    EmphasisTracker emphasis = new EmphasisTracker(text);
    UrlBoundaryScanner scanner = new UrlBoundaryScanner(text, emphasis);
    int start = 0;
    while (separator >= 0) {
      emphasis.scanRange(start, separator);
      int end = scanner.findEnd(separator + SCHEME_SEPARATOR.length());
      extractFromSegment(text.substring(start, end), urls, textWithoutUrls);
      start = end;
      separator = text.indexOf(SCHEME_SEPARATOR, start);
    }
    return textWithoutUrls.append(text, start, text.length()).toString();
  }

  private static void extractFromSegment(
      String segment, Collection<String> urls, StringBuilder textWithoutUrls) {
    int copiedOffset = 0;
    for (LinkSpan link : LINK_EXTRACTOR.extractLinks(segment)) {
      // Autolink truncates the trailing "./" of a path such as "/Acme_Inc./".
      int end = link.getEndIndex() + (segment.startsWith("./", link.getEndIndex()) ? 2 : 0);
      Matcher httpUrl = HTTP_URL.matcher(segment).region(link.getBeginIndex(), end);
      boolean isHttp = httpUrl.matches();
      if (isHttp) {
        urls.add(httpUrl.group(1));
      }
      textWithoutUrls
          .append(segment, copiedOffset, isHttp ? httpUrl.start(1) : link.getBeginIndex())
          .append('\n');
      copiedOffset = end;
    }
    textWithoutUrls.append(segment, copiedOffset, segment.length());
  }
}
