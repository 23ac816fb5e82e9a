package dev.fanfare.testkit.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Post;
import dev.fanfare.events.Settings;
import dev.fanfare.events.TextFormat;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Extracts mentions, hashtags and URLs from typical text. Edge cases, such as brackets inside a URL
 * or combining marks in a name, are covered by the product's own unit tests.
 */
final class TextEntityModel {
  private static final Pattern URL = Pattern.compile("https?://[^\\s，。！）)\"*]*[^\\s，。！）)\"*.,!?]");
  private static final Pattern MENTION =
      Pattern.compile(
          "(?<![A-Za-z0-9])@([\\p{L}\\d_]+(?:(?:-+|\\.)[\\p{L}\\d_]+)*(?:@\\w+(?:\\.\\w+)+)?)");
  private static final Pattern HASHTAG =
      Pattern.compile(
          "#(?! )(?=[\\p{L}\\d ]*#?\\p{IsHan})[\\p{L}\\d ]{1,64}(?<! )#|#[\\p{L}\\d_]+");

  private TextEntityModel() {}

  /** Returns {@code post} with the plain text from which entities are extracted. */
  static Post toPlainText(Post post, Settings settings) {
    if (settings.getTextFormat() == null) {
      return post.withTitle("").withContent("");
    }
    TextFormat format = Objects.requireNonNullElse(post.format(), settings.getTextFormat());
    String content = Objects.toString(post.content(), "");
    if (format == TextFormat.MARKDOWN) {
      content = content.replaceAll("`.*?`", "\n").replaceAll("\\[(.*?)]\\((.*?)\\)", "$1\n$2\n");
    }
    if (format != TextFormat.TEXT) {
      content =
          content
              .replaceAll("<code>.*?</code>", "\n")
              .replaceAll("<a href=\"(.*?)\">(.*?)</a>", "$2\n$1\n")
              .replaceAll("<.*?>", "");
    }
    return post.withContent(content);
  }

  static List<String> extractMentions(Post post) {
    Stream<String> names =
        post.mentions() != null
            ? post.mentions().stream()
            : matchOutsideUrls(MENTION, post).map(match -> match.group(1));
    return names.distinct().toList();
  }

  static List<String> extractHashtags(Post post) {
    return matchOutsideUrls(HASHTAG, post)
        .map(match -> Normalizer.normalize(match.group().replace("#", ""), Normalizer.Form.NFKC))
        .filter(tag -> !tag.matches("\\d+"))
        .map(tag -> tag.replace('İ', 'i').toLowerCase(Locale.ROOT))
        .distinct()
        .toList();
  }

  static List<String> extractUrls(
      @Nullable String title, @Nullable String content, @Nullable String link) {
    Stream<String> inlineUrls =
        URL.matcher(joinText(title, content)).results().map(MatchResult::group);
    return Stream.concat(inlineUrls, Stream.ofNullable(link)).distinct().toList();
  }

  static String computeShortCode(String url) {
    byte[] hashPrefix = Arrays.copyOf(DigestUtils.sha256(url.getBytes(UTF_8)), 8);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(hashPrefix);
  }

  private static Stream<MatchResult> matchOutsideUrls(Pattern pattern, Post post) {
    String textWithoutUrls = URL.matcher(joinText(post.title(), post.content())).replaceAll("\n");
    return pattern.matcher(textWithoutUrls).results();
  }

  private static String joinText(@Nullable String title, @Nullable String content) {
    return Objects.toString(title, "") + "\n" + Objects.toString(content, "");
  }
}
