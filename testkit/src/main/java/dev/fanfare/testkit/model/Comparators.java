package dev.fanfare.testkit.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The sort orders of lists. */
final class Comparators {
  /** Ascending by UTF-8 bytes, which differs from {@link String#compareTo}. */
  static final Comparator<String> UTF8_ORDER =
      (a, b) -> Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8));

  private Comparators() {}

  /**
   * Returns a comparator that orders by {@code sortKey} and then by {@code name}, both descending.
   */
  static <T> Comparator<T> descendingBy(ToLongFunction<T> sortKey, Function<T, String> name) {
    return Comparator.comparingLong(sortKey).thenComparing(name, UTF8_ORDER).reversed();
  }

  static List<Map.Entry<String, Long>> sortByValueDescending(Map<String, Long> values) {
    return values.entrySet().stream()
        .sorted(descendingBy(Map.Entry::getValue, Map.Entry::getKey))
        .toList();
  }
}
