package dev.fanfare.features.text;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects the distinct entities of one title or content, in order of first occurrence. */
final class EntityCollector {
  private final Set<String> mentions = new LinkedHashSet<>();
  private final Set<String> hashtags = new LinkedHashSet<>();
  private final Set<String> urls = new LinkedHashSet<>();

  /** Adds the entities of {@code text}. No entity spans two calls. */
  void addText(String text) {
    String textWithoutUrls = UrlExtractor.extractAndStripUrls(text, urls);
    MentionExtractor.extractMentions(textWithoutUrls, mentions);
    HashtagExtractor.extractHashtags(textWithoutUrls, hashtags);
  }

  void addUrl(String url) {
    urls.add(url);
  }

  TextEntities toEntities() {
    return new TextEntities(List.copyOf(mentions), List.copyOf(hashtags), List.copyOf(urls));
  }
}
