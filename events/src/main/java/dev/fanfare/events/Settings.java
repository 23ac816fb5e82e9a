package dev.fanfare.events;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.ZoneId;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The immutable, validated value of each {@link Setting}. */
public final class Settings {
  public static final Settings DEFAULTS = new Settings(Map.of());

  private final Map<Setting, String> values = new EnumMap<>(Setting.class);
  private final int[] intValues = new int[Setting.values().length];
  private final ZoneId zone;
  private final ScoreFormula scoreFormula;
  private final @Nullable TextFormat textFormat;

  /**
   * Applies defaults for the settings absent from {@code provided}.
   *
   * @throws IllegalArgumentException if a provided value is invalid
   */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Settings(Map<Setting, String> provided) {
    for (Setting setting : Setting.values()) {
      String value =
          setting.normalizeValue(provided.getOrDefault(setting, setting.getDefaultValue()));
      values.put(setting, value);
      if (setting.isNumeric()) {
        intValues[setting.ordinal()] = Integer.parseInt(value);
      }
    }
    zone = ZoneId.of(Objects.requireNonNull(values.get(Setting.ZONE)));
    scoreFormula =
        ScoreFormula.valueOf(
            Objects.requireNonNull(values.get(Setting.SCORE_FORMULA)).toUpperCase(Locale.ROOT));
    String formatLabel = Objects.requireNonNull(values.get(Setting.TEXT_FORMAT));
    textFormat = formatLabel.equals("none") ? null : TextFormat.fromLabel(formatLabel);
  }

  public Settings withOverrides(Map<Setting, String> overrides) {
    Map<Setting, String> merged = new EnumMap<>(values);
    merged.putAll(overrides);
    return new Settings(merged);
  }

  @JsonValue
  public Map<Setting, String> getValues() {
    return Collections.unmodifiableMap(values);
  }

  public int getShardCount() {
    return intValues[Setting.SHARDS.ordinal()];
  }

  /** Returns the index of the shard that stores {@code key}. */
  public int computeShard(String key) {
    return ShardPartitioner.computeShard(key, getShardCount());
  }

  public ZoneId getZone() {
    return zone;
  }

  /** Returns how long after a post's time votes are accepted, or 0 if there is no limit. */
  public long getVotingPeriodMillis() {
    return getDaysAsMillis(Setting.VOTING_DAYS);
  }

  /** Returns the format of a post that declares none, or null if extraction is turned off. */
  public @Nullable TextFormat getTextFormat() {
    return textFormat;
  }

  public ScoreFormula getScoreFormula() {
    return scoreFormula;
  }

  public int getVotePoints() {
    return intValues[Setting.VOTE_POINTS.ordinal()];
  }

  public int getTimelineSize() {
    return intValues[Setting.TIMELINE_SIZE.ordinal()];
  }

  public int getMaxPushFollowers() {
    return intValues[Setting.PUSH_FOLLOWERS.ordinal()];
  }

  public long getDedupRetentionMillis() {
    return getDaysAsMillis(Setting.DEDUP_DAYS);
  }

  /** Returns how long the ids of events without a time are retained, or 0 if they never expire. */
  public long getUntimedIdRetentionMillis() {
    return getDaysAsMillis(Setting.UNTIMED_ID_DAYS);
  }

  public long getBoardRetentionMillis() {
    return getDaysAsMillis(Setting.BOARD_DAYS);
  }

  private long getDaysAsMillis(Setting days) {
    return TimeUnit.DAYS.toMillis(intValues[days.ordinal()]);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Settings that && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return values.toString();
  }
}
