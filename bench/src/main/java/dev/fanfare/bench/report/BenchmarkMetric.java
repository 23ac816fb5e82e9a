package dev.fanfare.bench.report;

import java.util.Locale;

/** What a figure measures. Higher is better only for {@link #RATE}. */
public enum BenchmarkMetric {
  RATE("per second", true),
  MILLIS("ms", true),
  P99_MILLIS("p99, ms", true),
  BYTES("bytes each", true),
  REDIS_COMMANDS("Redis commands", true),
  CORE_PERCENT("% of a core", true),
  STORE_MEGABYTES("store, MB", false),
  JVM_CPU_MICROS("JVM µs each", false),
  STORE_CPU_MICROS("store µs each", false),
  MAX_CALL_MILLIS("longest Redis call, ms", false);

  public final String heading;

  /** Whether values are logged as they are measured, and tables show their range. */
  public final boolean isPrimary;

  BenchmarkMetric(String heading, boolean isPrimary) {
    this.heading = heading;
    this.isPrimary = isPrimary;
  }

  /** Formats {@code value} with three digits, or with all those before the decimal point. */
  public static String formatValue(double value) {
    int decimalCount = value >= 100 ? 0 : value >= 10 ? 1 : 2;
    return String.format(Locale.ROOT, "%,." + decimalCount + "f", value);
  }
}
