package dev.fanfare.store;

/** The result of processing an event that was not rejected. The constant names are stored. */
public enum Outcome {
  APPLIED,
  /** The event was already applied. */
  DUPLICATE,
  /** The event is pending: it is buffered until its post arrives. */
  WAITING
}
