package dev.fanfare.features.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Code;
import dev.fanfare.events.Post;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.TextFormat;

/** Fuzz target for scripts/fuzz: every extracted entity must be valid as an event field. */
public final class TextFuzzer {
  private static final Post POST = new Post("ana", "p1");

  private TextFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    for (TextFormat format : TextFormat.values()) {
      TextEntities entities;
      try {
        entities = TextEntities.from(text, format);
      } catch (Refusal rejection) {
        if (format == TextFormat.TEXT || rejection.code() != Code.TOO_LARGE) {
          throw rejection;
        }
        continue;
      }
      // These methods throw Refusal if a value is invalid for the field.
      POST.withMentions(entities.mentions()).withMentions(entities.hashtags());
      for (String url : entities.urls()) {
        if (!text.contains(POST.withLink(url).link()) && format == TextFormat.TEXT) {
          throw new AssertionError(url + " is not in the text");
        }
      }
      for (String tag : entities.hashtags()) {
        if (!HashtagExtractor.normalizeHashtag(tag).equals(tag)) {
          throw new AssertionError("normalization changes the stored hashtag " + tag);
        }
      }
    }
  }
}
