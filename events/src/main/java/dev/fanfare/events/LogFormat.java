package dev.fanfare.events;

import com.fasterxml.jackson.annotation.JsonValue;

/**
 * The format in which a record of the log is parsed. A record that was appended before {@code
 * fanfare upgrade} keeps its format, so that a rebuild gives it the meaning that it had. Each
 * {@link EventType} and {@link Field} declares the format that introduced it; code that accepts a
 * new form of an older field tests {@link #includes}.
 */
public enum LogFormat {
  /** Written by Fanfare 0.1. */
  V1,
  V2;

  public static final LogFormat CURRENT = V2;

  /** Returns true if this format has the types, fields and forms that {@code other} introduced. */
  public boolean includes(LogFormat other) {
    return ordinal() >= other.ordinal();
  }

  @JsonValue
  public int getVersion() {
    return ordinal() + 1;
  }
}
