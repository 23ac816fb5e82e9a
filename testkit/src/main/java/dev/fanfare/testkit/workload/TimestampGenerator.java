package dev.fanfare.testkit.workload;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.random.RandomGenerator;

/** Generates event times with many ties, day boundaries and daylight saving time transitions. */
final class TimestampGenerator {
  private static final List<LocalDate> DST_TRANSITIONS =
      List.of(LocalDate.of(2024, 3, 31), LocalDate.of(2024, 10, 27));

  /**
   * A negative timestamp with a fractional second, where floor division differs from truncation.
   */
  private static final Instant BEFORE_EPOCH = Instant.parse("1969-07-20T20:17:40.500Z");

  /** The latest generated time. Only events near the wall clock are counted by hour. */
  @SuppressWarnings("TimeInStaticInitializer") // Equal seeds must generate equal events in one JVM.
  private static final Instant MAX_TIME = Instant.now().truncatedTo(ChronoUnit.HOURS);

  private TimestampGenerator() {}

  /**
   * Returns a time in the last 40 hours, often on an hour boundary, or else {@link #nextTimestamp}.
   */
  static Instant nextPossiblyRecentTimestamp(RandomGenerator random) {
    if (random.nextInt(3) > 0) {
      return nextTimestamp(random);
    }
    Instant hour = MAX_TIME.minus(Duration.ofHours(random.nextInt(random.nextBoolean() ? 3 : 40)));
    return hour.minusMillis(random.nextBoolean() ? random.nextInt(2) : random.nextInt(3_600_000));
  }

  static Instant nextTimestamp(RandomGenerator random) {
    LocalDate day = DST_TRANSITIONS.get(random.nextInt(2)).plusDays(random.nextInt(-2, 2));
    Instant midnight = day.atStartOfDay(Workload.ZONE).toInstant();
    return switch (random.nextInt(8)) {
      case 0 -> midnight;
      case 1 -> midnight.minusMillis(1);
      case 2 -> random.nextInt(20) == 0 ? BEFORE_EPOCH : midnight.plusSeconds(400);
      default -> midnight.plusMillis(random.nextLong(Duration.ofHours(25).toMillis()));
    };
  }

  /** Returns a time for an event on a post, on either side of the default voting deadline. */
  static Instant nextTimestampAfter(Instant posted, RandomGenerator random) {
    Instant votingDeadline = posted.plus(Duration.ofDays(7));
    Instant time =
        switch (random.nextInt(12)) {
          case 0 -> votingDeadline;
          case 1 -> votingDeadline.plusMillis(1);
          case 2 -> posted.minusSeconds(1);
          case 3, 4, 5 -> posted;
          default -> posted.plusMillis(random.nextLong(Duration.ofDays(8).toMillis()));
        };
    return time.isAfter(MAX_TIME) ? MAX_TIME : time;
  }
}
