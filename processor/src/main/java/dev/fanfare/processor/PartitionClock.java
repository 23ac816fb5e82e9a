package dev.fanfare.processor;

import dev.fanfare.store.Checkpoint;
import java.time.Duration;

/**
 * Derives a partition's arrival time and stream time from its log append times, which follow every
 * step of a broker's clock. Both depend only on the log, so a rebuild computes the same values.
 *
 * <p>The arrival time is the log append time without small backward steps. The stream time drives
 * expiry, which is irreversible, so it follows a large forward jump only after the log has
 * continued from there for a day.
 */
final class PartitionClock {
  /** A larger backward step is the correction of a wrong clock, and the arrival time follows it. */
  private static final long MAX_IGNORED_STEP_MILLIS = Duration.ofHours(1).toMillis();

  /** The largest jump that needs no confirmation, and the duration that confirms a larger one. */
  private static final long CONFIRMATION_MILLIS = Duration.ofDays(1).toMillis();

  private static final long NO_JUMP = 0;

  private long streamTimeMillis;
  private long arrivalMillis;
  private long jumpStartMillis;

  void restoreState(Checkpoint.Position position) {
    streamTimeMillis = position.clockMillis();
    arrivalMillis = position.arrivalMillis();
    jumpStartMillis = position.jumpStartMillis();
  }

  /** Advances the clock by the next record's log append time. */
  void observeTimestamp(long timestampMillis) {
    long previousMillis = arrivalMillis;
    if (timestampMillis > arrivalMillis
        || timestampMillis < arrivalMillis - MAX_IGNORED_STEP_MILLIS) {
      arrivalMillis = timestampMillis;
    }
    if (jumpStartMillis != NO_JUMP && arrivalMillis - jumpStartMillis >= CONFIRMATION_MILLIS) {
      // This record may be a jump itself, so it confirms only the time before it.
      streamTimeMillis = Math.max(jumpStartMillis, Math.min(previousMillis, arrivalMillis));
      jumpStartMillis = NO_JUMP;
    }
    if (arrivalMillis - streamTimeMillis <= CONFIRMATION_MILLIS) {
      streamTimeMillis = Math.max(streamTimeMillis, arrivalMillis);
      jumpStartMillis = NO_JUMP;
    } else if (jumpStartMillis == NO_JUMP || arrivalMillis < jumpStartMillis) {
      jumpStartMillis = arrivalMillis;
    }
  }

  long getStreamTimeMillis() {
    return streamTimeMillis;
  }

  long getArrivalMillis() {
    return arrivalMillis;
  }

  long getJumpStartMillis() {
    return jumpStartMillis;
  }

  Checkpoint.Position toPosition(long offset, int leaderEpoch) {
    return new Checkpoint.Position(
        offset, leaderEpoch, streamTimeMillis, arrivalMillis, jumpStartMillis);
  }
}
