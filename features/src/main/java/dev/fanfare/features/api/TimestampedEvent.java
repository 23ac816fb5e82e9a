package dev.fanfare.features.api;

import dev.fanfare.events.Action;
import dev.fanfare.events.Limits;
import java.time.Instant;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An event with its event time and stream time resolved.
 *
 * @param timeMillis the event's {@code time} or, if it has none, its log append time
 * @param hasExplicitTime true if the sender provided {@code time}
 * @param streamTimeMillis the clock of its partition that drives expiry; it trails {@code
 *     arrivalMillis} for a day after a forward jump
 * @param arrivalMillis the log append time in its partition, without small backward steps
 */
public record TimestampedEvent<A extends Action>(
    A action,
    @Nullable String id,
    long timeMillis,
    boolean hasExplicitTime,
    long streamTimeMillis,
    long arrivalMillis) {
  /** Creates an event whose arrival time equals its stream time. */
  public TimestampedEvent(
      A action,
      @Nullable String id,
      long timeMillis,
      boolean hasExplicitTime,
      long streamTimeMillis) {
    this(action, id, timeMillis, hasExplicitTime, streamTimeMillis, streamTimeMillis);
  }

  /** Returns the time from which the state that this event writes is retained. */
  public long getRetentionStartMillis() {
    return Math.max(arrivalMillis, streamTimeMillis);
  }

  /**
   * Returns true if this event replaces a last-write-wins value with the event time {@code
   * storedMillis}. Besides an older value, it replaces one that was written before the broker's
   * clock was set back.
   */
  public boolean supersedes(long storedMillis) {
    long nowMillis = getRetentionStartMillis();
    boolean timedOnArrival = !hasExplicitTime && timeMillis == arrivalMillis;
    return storedMillis <= (timedOnArrival ? nowMillis : timeMillis)
        || storedMillis > nowMillis + Limits.MAX_FUTURE_SKEW.toMillis();
  }

  /** Returns the epoch day of {@code timeMillis} in {@code zone}. */
  public static long toEpochDay(long timeMillis, ZoneId zone) {
    long offsetMillis =
        zone.getRules().getOffset(Instant.ofEpochMilli(timeMillis)).getTotalSeconds() * 1000L;
    return Math.floorDiv(timeMillis + offsetMillis, TimeUnit.DAYS.toMillis(1));
  }
}
