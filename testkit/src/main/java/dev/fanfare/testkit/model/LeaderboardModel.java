package dev.fanfare.testkit.model;

import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Score;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Each user's value, by leaderboard name and keep. */
final class LeaderboardModel {
  private record TimedValue(long value, long time) {}

  private final Map<String, Map<String, Map<String, TimedValue>>> valuesByName =
      new TreeMap<>(Comparators.UTF8_ORDER);

  void submit(Score score, long time) {
    Map<String, TimedValue> values =
        valuesByName
            .computeIfAbsent(score.leaderboard(), name -> new TreeMap<>())
            .computeIfAbsent(score.keep().toString(), keep -> new HashMap<>());
    values.merge(
        score.user(),
        new TimedValue(score.value(), time),
        (stored, submitted) ->
            switch (score.keep()) {
              case MAX -> submitted.value() > stored.value() ? submitted : stored;
              case MIN -> submitted.value() < stored.value() ? submitted : stored;
              case LATEST -> submitted.time() >= stored.time() ? submitted : stored;
              case SUM -> {
                long sum = stored.value() + submitted.value();
                if (Math.abs(sum) >= 1L << 53) {
                  throw new Refusal(Code.OUT_OF_RANGE, score.user());
                }
                yield new TimedValue(sum, time);
              }
            });
  }

  Set<String> getNames() {
    return valuesByName.keySet();
  }

  /** Returns the keeps of {@code name} that have a value, in alphabetical order. */
  Set<String> getKeeps(String name) {
    return valuesByName.getOrDefault(name, Map.of()).keySet();
  }

  Map<String, Long> getValues(String name, String keep) {
    Map<String, Long> values = new HashMap<>();
    valuesByName
        .getOrDefault(name, Map.of())
        .getOrDefault(keep, Map.of())
        .forEach((user, timed) -> values.put(user, timed.value()));
    return values;
  }
}
