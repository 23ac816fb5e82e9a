package dev.fanfare.bench.rig;

/**
 * Checks of a contender's results. A failed check fails its scenario, which then has no figures.
 */
public final class BenchmarkAssertions {
  private BenchmarkAssertions() {}

  public static void checkEqual(String description, long expected, long actual) {
    checkBetween(description, expected, expected, actual);
  }

  /** Checks that {@code actual} is from {@code min} to {@code max}, inclusive. */
  public static void checkBetween(String description, long min, long max, long actual) {
    if (actual < min || actual > max) {
      throw new IllegalStateException(
          "%s is %d, expected %s"
              .formatted(
                  description, actual, min == max ? Long.toString(min) : min + " to " + max));
    }
  }

  public static void checkWithin(String description, long expected, long tolerance, long actual) {
    checkBetween(description, expected - tolerance, expected + tolerance, actual);
  }
}
