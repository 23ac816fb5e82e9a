package dev.fanfare.events;

import java.time.Duration;

/** The documented limits on input. */
public final class Limits {
  public static final int MAX_EVENT_BYTES = 64 * 1024;
  public static final int MAX_NESTING_DEPTH = 32;

  /** The maximum depth of the elements in Markdown or HTML content. */
  public static final int MAX_MARKUP_DEPTH = 100;

  public static final int MAX_NAME_BYTES = 512;

  /** The maximum length of a post's {@code groups}. Its {@code group} is not counted. */
  public static final int MAX_GROUPS = 16;

  public static final int MAX_REQUEST_BYTES = 16 * 1024 * 1024;
  public static final int MAX_EVENTS_PER_REQUEST = 100_000;

  /** The maximum click count, cart quantity or initial vote count. */
  public static final long MAX_AMOUNT = 1_000_000_000;

  /** The maximum by which an event time may exceed the log append time. */
  public static final Duration MAX_FUTURE_SKEW = Duration.ofHours(1);

  private Limits() {}
}
