package dev.fanfare.testkit.model;

import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import java.math.BigInteger;
import java.util.Map;
import java.util.TreeMap;

/** Exact 64-bit counters. */
final class CounterModel {
  private final Map<String, Long> values = new TreeMap<>(Comparators.UTF8_ORDER);

  void add(String counter, long by) {
    BigInteger sum = BigInteger.valueOf(getValue(counter)).add(BigInteger.valueOf(by));
    if (sum.bitLength() > 63) {
      throw new Refusal(Code.OUT_OF_RANGE, counter);
    }
    values.put(counter, sum.longValue());
  }

  long getValue(String counter) {
    return values.getOrDefault(counter, 0L);
  }

  /** Returns every counter that was ever updated, including those whose value is 0. */
  Map<String, Long> getAll() {
    return values;
  }
}
