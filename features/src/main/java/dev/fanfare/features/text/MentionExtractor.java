package dev.fanfare.features.text;

import dev.fanfare.events.FieldValidator;
import java.text.Normalizer;
import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Extracts {@code @name} and {@code @name@domain}, in NFC. A name has letters and digits of any
 * script, {@code _}, and inner hyphens, dots and joiners.
 */
final class MentionExtractor {
  private static final String WORD = "[\\p{L}\\p{Nd}_][\\p{L}\\p{M}\\p{Nd}_]*+";
  private static final String NAME =
      WORD + "(?:(?:-++|[." + Scripts.JOINER_CHARS + "])\\p{M}*+" + WORD + ")*+";

  /**
   * Excludes CJK characters, so that a domain ends where unspaced text or another mention starts.
   */
  private static final String DOMAIN_WORD = "[\\p{L}\\p{M}\\p{Nd}&&[^" + Scripts.CJK_CHARS + "]]++";

  private static final String LABEL = DOMAIN_WORD + "(?:-++" + DOMAIN_WORD + ")*+";

  /** Excludes an at sign after a Latin letter or a digit, which is part of an e-mail address. */
  private static final Pattern MENTION =
      Pattern.compile(
          "[@＠](?<![\\p{IsLatin}0-9].)(" + NAME + "(?:@" + LABEL + "(?:\\." + LABEL + ")++)?+)");

  private MentionExtractor() {}

  /**
   * Appends the names mentioned in {@code text}, whose URLs must be stripped, to {@code mentions}.
   */
  static void extractMentions(String text, Collection<String> mentions) {
    if (text.indexOf('@') < 0 && text.indexOf('＠') < 0) {
      return;
    }
    for (Matcher mention = MENTION.matcher(text); mention.find(); ) {
      if (mention.end(1) - mention.start(1) <= Scripts.MAX_UNNORMALIZED_CHARS) {
        String name = Normalizer.normalize(mention.group(1), Normalizer.Form.NFC);
        if (FieldValidator.findNameError(name) == null) {
          mentions.add(name);
        }
      }
    }
  }
}
