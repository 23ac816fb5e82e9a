package dev.fanfare.testkit.model;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Directed edges for likes or follows. For each pair the latest event time wins, then log order.
 */
final class RelationModel {
  private record EdgeState(boolean active, long time) {}

  private final Map<String, Map<String, EdgeState>> pairs = new HashMap<>();

  void set(String from, String to, boolean active, long time) {
    pairs
        .computeIfAbsent(from, name -> new HashMap<>())
        .merge(to, new EdgeState(active, time), (old, next) -> next.time >= old.time ? next : old);
  }

  boolean isActive(String from, String to) {
    EdgeState state = pairs.getOrDefault(from, Map.of()).get(to);
    return state != null && state.active;
  }

  /** Returns the active targets of {@code from}, each with the time of the winning event. */
  Map<String, Long> getActiveTargets(String from) {
    Map<String, Long> times = new HashMap<>();
    pairs
        .getOrDefault(from, Map.of())
        .forEach(
            (to, state) -> {
              if (state.active) {
                times.put(to, state.time);
              }
            });
    return times;
  }

  Set<String> getSources() {
    return pairs.keySet();
  }

  /** Returns the active and inactive targets of {@code from}. */
  Set<String> getAllTargets(String from) {
    return pairs.getOrDefault(from, Map.of()).keySet();
  }

  RelationModel invert() {
    RelationModel inverse = new RelationModel();
    pairs.forEach(
        (from, states) ->
            states.forEach((to, state) -> inverse.set(to, from, state.active, state.time)));
    return inverse;
  }
}
