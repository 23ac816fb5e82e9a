package dev.fanfare.gateway;

import io.vertx.core.MultiMap;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognizes requests for a short link that declare that no person followed it. */
final class AutomatedVisits {
  /**
   * Crawlers and link-preview fetchers. The in-app browsers of the same products do not match, and
   * Cubot is a brand of phone.
   */
  private static final Pattern BOT_USER_AGENT =
      Pattern.compile(
          "(?<!cu)bot\\b|crawler|spider|preview|facebookexternalhit|meta-external|slack-imgproxy"
              + "|embedly|iframely|vkshare|cardyb|google-pagerenderer|^whatsapp/|^pleroma|^akkoma"
              + "|\\(mastodon/|^mastodon/",
          Pattern.CASE_INSENSITIVE);

  private static final List<String> PURPOSE_HEADERS =
      List.of("Sec-Purpose", "Purpose", "X-Purpose", "X-Moz");
  private static final Pattern SPECULATIVE_PURPOSE =
      Pattern.compile("prefetch|prerender|preview", Pattern.CASE_INSENSITIVE);

  private AutomatedVisits() {}

  static boolean isBotOrPrefetch(MultiMap headers) {
    return containsMatch(headers.get("User-Agent"), BOT_USER_AGENT)
        || PURPOSE_HEADERS.stream()
            .anyMatch(name -> containsMatch(headers.get(name), SPECULATIVE_PURPOSE));
  }

  private static boolean containsMatch(@Nullable String value, Pattern pattern) {
    return value != null && pattern.matcher(value).find();
  }
}
