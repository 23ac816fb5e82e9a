package dev.fanfare.events;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.core.io.SerializedString;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The union of the fields of all event types, with the log formats that introduced them. */
public enum Field {
  TYPE(LogFormat.V1),
  ID(LogFormat.V1),
  TIME(LogFormat.V1),
  USER(LogFormat.V1),
  POST(LogFormat.V1),
  TITLE(LogFormat.V1),
  CONTENT(LogFormat.V1),
  LINK(LogFormat.V1),
  GROUP(LogFormat.V1),
  GROUPS(LogFormat.V2),
  REPLY_TO(LogFormat.V2),
  REPOST_OF(LogFormat.V2),
  MENTIONS(LogFormat.V1),
  DATA(LogFormat.V1),
  FORMAT(LogFormat.V2),
  UP(LogFormat.V1),
  DOWN(LogFormat.V1),
  VALUE(LogFormat.V1),
  TARGET(LogFormat.V1),
  TOPIC(LogFormat.V1),
  BOARD(LogFormat.V1),
  COUNT(LogFormat.V1),
  COUNTER(LogFormat.V1),
  BY(LogFormat.V1),
  LEADERBOARD(LogFormat.V2),
  KEEP(LogFormat.V2),
  ITEM(LogFormat.V1),
  QUANTITY(LogFormat.V1),
  LOTTERY(LogFormat.V1),
  WINNERS(LogFormat.V1),
  SEED(LogFormat.V1),
  REPEAT(LogFormat.V1);

  private static final Map<String, Field> BY_LABEL =
      Arrays.stream(values()).collect(toMap(Field::toString, field -> field));

  private final String label = name().toLowerCase(Locale.ROOT);

  @SuppressWarnings("ImmutableEnumChecker") // It only caches encodings of the label.
  private final SerializedString jsonName = new SerializedString(label);

  private final LogFormat firstFormat;

  Field(LogFormat firstFormat) {
    this.firstFormat = firstFormat;
  }

  SerializedString getJsonName() {
    return jsonName;
  }

  public LogFormat getFirstFormat() {
    return firstFormat;
  }

  /** Returns the field with the JSON name {@code label}, or null if there is none. */
  public static @Nullable Field fromLabel(String label) {
    return BY_LABEL.get(label);
  }

  @Override
  public String toString() {
    return label;
  }
}
