package dev.fanfare.events;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;

/** The settings that affect query results or stored state, with their defaults and ranges. */
public enum Setting {
  SHARDS(8, 1, 256, "Partitions per topic, which is also the maximum number of active processors."),
  ZONE("Time zone of day boundaries and of timestamps without an offset."),
  VOTING_DAYS(
      7, 0, 36_500, "Days after a post's time during which votes are accepted; 0 for no limit."),
  VOTE_POINTS(
      400,
      0,
      1_000_000,
      "Score that one vote adds to a post, in seconds, with the linear formula."),
  SCORE_FORMULA(
      List.of("linear", "log"),
      "How votes add to a post's score: linear (--vote-points for each) or log (45,000 for each power of ten)."),
  TIMELINE_SIZE(1000, 1, 10_000, "Maximum number of posts in a timeline or an inbox."),
  PUSH_FOLLOWERS(
      10_000,
      0,
      100_000,
      "Maximum followers per author that posts are pushed to; the rest pull on read."),
  DEDUP_DAYS(7, 1, 36_500, "Days that event ids and voters are retained after their last event."),
  UNTIMED_ID_DAYS(
      0, 0, 36_500, "Days that the ids of events without a time are retained; 0 for no expiry."),
  BOARD_DAYS(
      90,
      1,
      36_500,
      "Days that each day of a board is retained after its last click reached Kafka."),
  TEXT_FORMAT(
      List.of("text", "markdown", "html", "none"),
      "Format of a post that has no format field: text, markdown or html. With none, no mentions, hashtags or URLs are extracted from any text.");

  private final String defaultValue;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> choices;

  private final int min;
  private final int max;
  private final String description;

  Setting(int defaultValue, int min, int max, String description) {
    this.defaultValue = Integer.toString(defaultValue);
    this.choices = List.of();
    this.min = min;
    this.max = max;
    this.description = description;
  }

  Setting(String description) {
    this("UTC", List.of(), description);
  }

  /** Declares a setting whose value is one of {@code choices}. The first is the default. */
  Setting(List<String> choices, String description) {
    this(choices.get(0), choices, description);
  }

  Setting(String defaultValue, List<String> choices, String description) {
    this.defaultValue = defaultValue;
    this.choices = choices;
    this.min = 0;
    this.max = 0;
    this.description = description;
  }

  public boolean isNumeric() {
    return this != ZONE && choices.isEmpty();
  }

  /** Returns the placeholder of the value in usage text. */
  public String getParameterLabel() {
    return isNumeric() ? "N" : name().substring(name().lastIndexOf('_') + 1);
  }

  private String normalizeChoice(String value) {
    String choice = value.strip().toLowerCase(Locale.ROOT);
    if (!choices.contains(choice)) {
      throw new IllegalArgumentException(
          "--" + this + " must be one of " + choices + ", not " + Refusal.quote(value));
    }
    return choice;
  }

  /** Returns the value that applies when none is provided. */
  public String getDefaultValue() {
    return defaultValue;
  }

  public String getDescription() {
    return description;
  }

  /**
   * Returns the canonical form of {@code value}, in which it is stored.
   *
   * @throws IllegalArgumentException if {@code value} is invalid for this setting
   */
  public String normalizeValue(String value) {
    if (!choices.isEmpty()) {
      return normalizeChoice(value);
    }
    try {
      if (this == ZONE) {
        ZoneId zone = ZoneId.of(value.strip());
        return zone.normalized().getId().equals("Z") ? "UTC" : zone.getId();
      }
      int number = Integer.parseInt(value.strip());
      if (number >= min && number <= max) {
        return Integer.toString(number);
      }
    } catch (DateTimeException | NumberFormatException unparseable) {
      // Falls through to the same error as an out-of-range number.
    }
    String expected =
        this == ZONE ? "a time zone such as Asia/Shanghai" : "a number from " + min + " to " + max;
    throw new IllegalArgumentException(
        "--" + this + " must be " + expected + ", not " + Refusal.quote(value));
  }

  /** Returns the name of the command-line flag without its leading dashes. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
