package dev.fanfare.events;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * An {@link Action} with an optional id and event time.
 *
 * @param id the deduplication id; if null, every send is a distinct event
 * @param time the event time, truncated to milliseconds; if null, the log append time is used
 */
public record Event(Action action, @Nullable String id, @Nullable Instant time) {
  public Event {
    FieldValidator.validateOptionalName(Field.ID, id);
    if (time != null) {
      TimestampParser.checkRange(time);
      time = time.truncatedTo(ChronoUnit.MILLIS);
    }
  }

  public Event withId(String newId) {
    return new Event(action, newId, time);
  }

  public Event at(Instant newTime) {
    return new Event(action, id, newTime);
  }

  /**
   * Throws {@link Refusal} if the event time is more than {@link Limits#MAX_FUTURE_SKEW} after
   * {@code appendTimeMillis}, the log append time.
   */
  public void checkArrival(long appendTimeMillis) {
    if (time != null
        && time.toEpochMilli() - appendTimeMillis > Limits.MAX_FUTURE_SKEW.toMillis()) {
      throw new Refusal(
          Code.TIME_IN_FUTURE,
          "\"time\" is %s, more than 1 hour after the event was received at %s; check the sender's clock and time zone"
              .formatted(time, Instant.ofEpochMilli(appendTimeMillis)));
    }
  }
}
