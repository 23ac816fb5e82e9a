package dev.fanfare.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Validates individual field values. The constructors of the event records call it. */
public final class FieldValidator {
  private static final Pattern WEB_URL =
      Pattern.compile(
          "https?://[^/?#\\p{Z}\\p{Cc}\\p{Cs}][^\\p{Z}\\p{Cc}\\p{Cs}]*+", Pattern.CASE_INSENSITIVE);

  private static final Pattern UNPAIRED_SURROGATE = Pattern.compile("\\p{Cs}");

  private FieldValidator() {}

  /** Returns true if {@code text} is valid as a post's {@code link}. */
  public static boolean isWebUrl(String text) {
    return WEB_URL.matcher(text).matches();
  }

  /**
   * Returns {@code text} with U+FFFD for each unpaired surrogate, which truncating an emoji leaves.
   */
  static @Nullable String replaceUnpairedSurrogates(@Nullable String text) {
    return text == null || findUnicodeError(text) == null
        ? text
        : UNPAIRED_SURROGATE.matcher(text).replaceAll("\uFFFD");
  }

  /**
   * Returns why {@code text} is not a valid name, as a phrase such as "is empty", or null if it is
   * valid.
   */
  public static @Nullable String findNameError(String text) {
    if (text.isEmpty()) {
      return "is empty";
    }
    int unionOfChars = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      unionOfChars |= c;
      if (Character.isISOControl(c)) {
        return "contains a control character: " + Refusal.quote(text);
      }
    }
    // A char encodes to at most 3 UTF-8 bytes, so short names are accepted without encoding them.
    if (text.length() * 3L > Limits.MAX_NAME_BYTES
        && text.getBytes(UTF_8).length > Limits.MAX_NAME_BYTES) {
      return "is longer than " + Limits.MAX_NAME_BYTES + " bytes";
    }
    return unionOfChars < Character.MIN_SURROGATE ? null : findUnicodeError(text);
  }

  /** Detects unpaired surrogates, which encode as "?" and would make distinct names collide. */
  private static @Nullable String findUnicodeError(String text) {
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        return "is not valid Unicode: it contains an unpaired surrogate";
      }
      i += Character.charCount(codePoint);
    }
    return null;
  }

  /** Returns true if {@code text} is 1 to 18 ASCII digits, which always fit in a long. */
  static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return !text.isEmpty() && text.length() <= 18;
  }

  static void validatePresent(Field field, @Nullable Object value) {
    if (value == null) {
      throw new Refusal(Code.MISSING_FIELD, "the event needs \"" + field + "\"");
    }
  }

  static void validateName(Field field, @Nullable String name) {
    validatePresent(field, name);
    throwIfInvalid(field, findNameError(Objects.requireNonNull(name)));
  }

  /** Returns the one of {@code choices} whose text is {@code label}, ignoring case. */
  static <E> E parseChoice(Field field, String label, E[] choices) {
    for (E choice : choices) {
      if (label.equalsIgnoreCase(String.valueOf(choice))) {
        return choice;
      }
    }
    throw Refusal.ofInvalidField(
        field, "must be one of " + Arrays.toString(choices) + ", not " + Refusal.quote(label));
  }

  static void validateOptionalName(Field field, @Nullable String name) {
    if (name != null) {
      validateName(field, name);
    }
  }

  static void validateText(Field field, @Nullable String text) {
    if (text != null) {
      throwIfInvalid(field, findUnicodeError(text));
    }
  }

  static void validateRange(Field field, @Nullable Long number, long min, long max) {
    if (number != null && (number < min || number > max)) {
      throw Refusal.ofInvalidField(field, "must be from " + min + " to " + max + ", not " + number);
    }
  }

  /** Validates the fields that {@link Post} and {@link PostEdit} share. */
  static void validatePostBody(
      @Nullable String link, @Nullable List<String> mentions, @Nullable ObjectNode data) {
    validateText(Field.DATA, data == null ? null : data.toString());
    if (link != null && !isWebUrl(link)) {
      throw Refusal.ofInvalidField(
          Field.LINK, "must be an http or https URL with no spaces, not " + Refusal.quote(link));
    }
    if (mentions != null) {
      mentions.forEach(user -> validateName(Field.MENTIONS, user));
    }
  }

  /** Returns an immutable copy of {@code groups} after validating it. */
  static @Nullable List<String> copyValidGroups(@Nullable List<String> groups) {
    if (groups == null) {
      return null;
    }
    if (groups.size() > Limits.MAX_GROUPS) {
      throw Refusal.ofInvalidField(
          Field.GROUPS, "must have at most " + Limits.MAX_GROUPS + " names, not " + groups.size());
    }
    groups.forEach(group -> validateName(Field.GROUPS, group));
    return List.copyOf(groups);
  }

  static void validatePostReferences(
      String post, @Nullable String replyTo, @Nullable String repostOf) {
    validateOptionalName(Field.REPLY_TO, replyTo);
    validateOptionalName(Field.REPOST_OF, repostOf);
    if (replyTo != null && repostOf != null) {
      throw Refusal.ofInvalidField(
          Field.REPOST_OF,
          "cannot be combined with \"reply_to\": a post is a reply or a repost, not both");
    }
    if (post.equals(replyTo) || post.equals(repostOf)) {
      throw Refusal.ofInvalidField(
          replyTo == null ? Field.REPOST_OF : Field.REPLY_TO,
          "must differ from the post's own id " + Refusal.quote(post));
    }
  }

  static void validateUserPair(String user, String target, String verb) {
    validateName(Field.USER, user);
    validateName(Field.TARGET, target);
    if (user.equals(target)) {
      throw Refusal.ofInvalidField(
          Field.TARGET, "must differ from \"user\": users cannot " + verb + " themselves");
    }
  }

  private static void throwIfInvalid(Field field, @Nullable String validationError) {
    if (validationError != null) {
      throw Refusal.ofInvalidField(field, validationError);
    }
  }
}
