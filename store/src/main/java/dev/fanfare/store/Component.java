package dev.fanfare.store;

import java.util.Locale;

/** A part of the pipeline that the status can name as failing. */
public enum Component {
  KAFKA,
  REDIS,
  PROCESSOR;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
