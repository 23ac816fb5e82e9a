package dev.fanfare.events;

import java.util.Locale;

/** The syntax in which a post's {@code content} is read to find mentions, hashtags and URLs. */
public enum TextFormat {
  TEXT,
  /** CommonMark with strikethrough. */
  MARKDOWN,
  HTML;

  private final String label = name().toLowerCase(Locale.ROOT);

  /**
   * Returns the format named {@code label}, ignoring case. Throws {@link Refusal} if it is unknown.
   */
  public static TextFormat fromLabel(String label) {
    return FieldValidator.parseChoice(Field.FORMAT, label, values());
  }

  @Override
  public String toString() {
    return label;
  }
}
