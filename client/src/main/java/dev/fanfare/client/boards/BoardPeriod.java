package dev.fanfare.client.boards;

import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** The days or the hours over which a board is summed. */
public sealed interface BoardPeriod {
  DayPeriod TODAY = ofDays(1);

  /** Returns the last {@code days} days, from 1 to 30, including today in the server's zone. */
  static DayPeriod ofDays(int days) {
    return new DayPeriod(days, null);
  }

  /** Returns the last {@code hours} UTC hours, from 1 to 48, including the current one. */
  static HourPeriod ofHours(int hours) {
    return new HourPeriod(hours, null);
  }

  /** The {@code days} that end on {@code lastDay}, or today if that is null. */
  record DayPeriod(int days, @Nullable LocalDate lastDay) implements BoardPeriod {
    public DayPeriod withLastDay(LocalDate date) {
      return new DayPeriod(days, date);
    }
  }

  /**
   * The {@code hours} that end with the one that contains {@code lastHour}, or now if that is null.
   */
  record HourPeriod(int hours, @Nullable Instant lastHour) implements BoardPeriod {
    public HourPeriod withLastHour(Instant time) {
      return new HourPeriod(hours, time);
    }
  }
}
