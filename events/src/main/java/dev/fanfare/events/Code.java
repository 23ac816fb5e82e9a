package dev.fanfare.events;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The error code of a rejected event. */
public enum Code {
  MALFORMED,
  UNKNOWN_TYPE,
  MISSING_FIELD,
  INVALID_FIELD,
  TOO_LARGE,
  TIME_IN_FUTURE,
  POST_EXISTS,
  VOTING_CLOSED,
  OUT_OF_RANGE,
  TOO_LATE,
  /** A rule or an effect threw an exception, and its record was skipped. */
  INTERNAL_ERROR;

  /**
   * Returns true if the unchanged event may be accepted later. Other codes require a corrected
   * event or a rebuild.
   */
  public boolean isRetriable() {
    return this == TIME_IN_FUTURE || this == OUT_OF_RANGE;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
