package dev.fanfare.features.text;

import com.ibm.icu.lang.UCharacter;
import dev.fanfare.events.FieldValidator;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Extracts the closed form {@code #话题#} and the open form {@code #tag}, normalized to NFKC and
 * lower case.
 */
public final class HashtagExtractor {
  /**
   * Letters, marks, digits, and punctuation that is part of words in its script: the Hebrew geresh,
   * the Tibetan tsheg and the CJK ditto mark.
   */
  private static final String WORD_CHARS = "\\p{L}\\p{M}\\p{Nd}\\u05f3\\u0f0b\\u0f0c\\u3003";

  /**
   * Characters that are valid only between word characters: zero-width joiners, middle dots, the
   * Hebrew maqaf and gershayim, and wave dashes.
   */
  private static final String JOINERS = Scripts.JOINER_CHARS + "\\u05be\\u05f4\\u301c\\uff5e";

  private static final String INNER_ONLY_CHARS = JOINERS + " \\u3000";

  /** Excludes {@code &#}, which starts an HTML character reference. */
  private static final Pattern HASH_SIGN = Pattern.compile("[#＃](?<!&#)(?=[\\p{L}\\p{Nd}_])");

  private static final Pattern CLOSED_FORM =
      Pattern.compile(
          "([" + WORD_CHARS + INNER_ONLY_CHARS + "]{1,64}+)(?<![" + INNER_ONLY_CHARS + "])[#＃]");

  private static final Pattern CJK_CHAR = Pattern.compile("[" + Scripts.CJK_CHARS + "]");

  private static final Pattern DOTTED_I = Pattern.compile("i\\u0307+");

  private static final Pattern OPEN_FORM =
      Pattern.compile("([" + WORD_CHARS + JOINERS + "_]+)(?<![" + JOINERS + "])");

  private HashtagExtractor() {}

  /** Returns the stored form of {@code tag}: NFKC and lower case, with İ as i. It is idempotent. */
  public static String normalizeHashtag(String tag) {
    if (isAscii(tag)) {
      return tag.toLowerCase(Locale.ROOT);
    }
    // String.toLowerCase takes quadratic time on a run of capital sigmas.
    String lowerCase =
        UCharacter.toLowerCase(Locale.ROOT, Normalizer.normalize(tag, Normalizer.Form.NFKC));
    // A lower-case letter may compose with a mark that its capital does not compose with.
    return Normalizer.normalize(DOTTED_I.matcher(lowerCase).replaceAll("i"), Normalizer.Form.NFKC);
  }

  /** Appends the hashtags in {@code text}, whose URLs must be stripped, to {@code hashtags}. */
  static void extractHashtags(String text, Collection<String> hashtags) {
    if (text.indexOf('#') < 0 && text.indexOf('＃') < 0) {
      return;
    }
    Matcher sign = HASH_SIGN.matcher(text);
    Matcher open = OPEN_FORM.matcher(text);
    Matcher closed = isAscii(text) ? null : CLOSED_FORM.matcher(text);
    for (int offset = 0; sign.find(offset); ) {
      offset = sign.end();
      boolean isClosed = closed != null && matchesTagAt(closed, offset) && hasCjkChar(text, closed);
      Matcher tag = isClosed ? closed : matchesTagAt(open, offset) ? open : null;
      if (tag != null) {
        addNormalized(tag.group(1), hashtags);
        offset = tag.end();
      }
    }
  }

  /** Returns true if a CJK character is inside the match {@code closed}, or directly follows it. */
  private static boolean hasCjkChar(String text, Matcher closed) {
    int end =
        closed.end() == text.length() ? closed.end() : text.offsetByCodePoints(closed.end(), 1);
    return CJK_CHAR.matcher(text).region(closed.start(), end).find();
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }

  private static boolean matchesTagAt(Matcher form, int start) {
    return form.region(start, form.regionEnd()).lookingAt()
        && form.group(1).codePoints().anyMatch(Character::isLetter);
  }

  private static void addNormalized(String rawTag, Collection<String> hashtags) {
    if (rawTag.length() <= Scripts.MAX_UNNORMALIZED_CHARS) {
      String tag = normalizeHashtag(rawTag);
      if (FieldValidator.findNameError(tag) == null) {
        hashtags.add(tag);
      }
    }
  }
}
