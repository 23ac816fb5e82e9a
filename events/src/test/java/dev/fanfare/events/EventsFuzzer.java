package dev.fanfare.events;

import static java.time.ZoneOffset.UTC;

import java.util.Arrays;

/**
 * Fuzz target: any input is either rejected with a single-line message or round-trips as an event.
 */
public final class EventsFuzzer {
  private EventsFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Event event;
    try {
      event = EventJson.read(input).toEvent(UTC);
    } catch (Refusal refusal) {
      if (refusal.getMessage().chars().anyMatch(Character::isISOControl)) {
        throw new AssertionError("a control character in the message", refusal);
      }
      return;
    }
    byte[] serialized = EventJson.write(event);
    Event reparsed = EventJson.read(serialized).toEvent(UTC);
    // Numbers in data may be reparsed as a different Java type, so events are compared as strings.
    if (!reparsed.toString().equals(event.toString())
        || !Arrays.equals(EventJson.write(reparsed), serialized)) {
      throw new AssertionError(event + " reads back as " + reparsed);
    }
  }
}
