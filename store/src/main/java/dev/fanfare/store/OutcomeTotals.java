package dev.fanfare.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fanfare.events.Code;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/**
 * Event counts by outcome. Each event is in exactly one count. The component names are stored as
 * JSON.
 *
 * @param waiting the events that are currently pending; each moves to another count when its post
 *     arrives
 * @param refused the rejected events, by error code
 * @param redriven the rejections that a redrive has removed from {@code refused}, by error code
 */
public record OutcomeTotals(
    long applied,
    long duplicates,
    long waiting,
    Map<Code, Long> refused,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Code, Long> redriven) {
  public static final OutcomeTotals NONE = new OutcomeTotals(0, 0, 0, Map.of());

  public OutcomeTotals {
    // The JSON omits an empty map.
    redriven = Objects.requireNonNullElse(redriven, Map.of());
  }

  public OutcomeTotals(long applied, long duplicates, long waiting, Map<Code, Long> refused) {
    this(applied, duplicates, waiting, refused, Map.of());
  }

  /**
   * Counts the rejections with {@code code}, redriven ones included, so the count never decreases.
   */
  public long countEverRejected(Code code) {
    return refused.getOrDefault(code, 0L) + redriven.getOrDefault(code, 0L);
  }

  public long countRejected() {
    return refused.values().stream().mapToLong(Long::longValue).sum();
  }

  public OutcomeTotals plus(OutcomeTotals other) {
    return new OutcomeTotals(
        applied + other.applied,
        duplicates + other.duplicates,
        waiting + other.waiting,
        addCounts(refused, other.refused),
        addCounts(redriven, other.redriven));
  }

  private static Map<Code, Long> addCounts(Map<Code, Long> first, Map<Code, Long> second) {
    Map<Code, Long> sums = new EnumMap<>(Code.class);
    sums.putAll(first);
    second.forEach((code, count) -> sums.merge(code, count, Long::sum));
    sums.values().removeIf(count -> count == 0);
    return sums;
  }
}
