package dev.fanfare.testkit.model;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Topic counts by board, day and hour, and the users who clicked. */
final class BoardModel {
  private record TopicDay(String board, LocalDate date, String topic) {}

  private final ZoneId zone;
  private final Map<String, NavigableMap<LocalDate, Map<String, Long>>> counts =
      new TreeMap<>(Comparators.UTF8_ORDER);

  /** The model has no arrival times, so only hours that are still recent are valid. */
  private final Map<String, NavigableMap<Instant, Map<String, Long>>> hourlyCounts =
      new HashMap<>();

  private final Map<TopicDay, Set<String>> users = new HashMap<>();

  BoardModel(ZoneId zone) {
    this.zone = zone;
  }

  void add(String board, String topic, long time, long count, @Nullable String user) {
    Instant instant = Instant.ofEpochMilli(time);
    LocalDate date = LocalDate.ofInstant(instant, zone);
    getOrCreateBucket(counts, board, date).merge(topic, count, Long::sum);
    getOrCreateBucket(hourlyCounts, board, instant.truncatedTo(ChronoUnit.HOURS))
        .merge(topic, count, Long::sum);
    if (user != null) {
      users.computeIfAbsent(new TopicDay(board, date, topic), key -> new HashSet<>()).add(user);
    }
  }

  BoardModel copy() {
    BoardModel copy = new BoardModel(zone);
    copyCounts(counts, copy.counts);
    copyCounts(hourlyCounts, copy.hourlyCounts);
    users.forEach((key, names) -> copy.users.put(key, new HashSet<>(names)));
    return copy;
  }

  private static <B> void copyCounts(
      Map<String, NavigableMap<B, Map<String, Long>>> source,
      Map<String, NavigableMap<B, Map<String, Long>>> target) {
    source.forEach(
        (board, buckets) ->
            buckets.forEach(
                (bucket, topics) -> getOrCreateBucket(target, board, bucket).putAll(topics)));
  }

  Set<String> getNames() {
    return counts.keySet();
  }

  NavigableMap<LocalDate, Map<String, Long>> getDays(String board) {
    return counts.getOrDefault(board, new TreeMap<>());
  }

  NavigableMap<Instant, Map<String, Long>> getHours(String board) {
    return hourlyCounts.getOrDefault(board, new TreeMap<>());
  }

  /** Returns each topic's total over the {@code days} days that end on {@code date}. */
  Map<String, Long> sumDays(String board, LocalDate date, int days) {
    return sumBuckets(getDays(board).subMap(date.minusDays(days), false, date, true));
  }

  /**
   * Returns each topic's total over the {@code hours} hours, the last of which starts at {@code
   * hour}.
   */
  Map<String, Long> sumHours(String board, Instant hour, int hours) {
    return sumBuckets(
        getHours(board).subMap(hour.minus(Duration.ofHours(hours)), false, hour, true));
  }

  private static Map<String, Long> sumBuckets(Map<?, Map<String, Long>> buckets) {
    Map<String, Long> sums = new HashMap<>();
    buckets
        .values()
        .forEach(topics -> topics.forEach((topic, count) -> sums.merge(topic, count, Long::sum)));
    return sums;
  }

  /**
   * Counts the distinct users of {@code topics} over the {@code days} days that end on {@code
   * date}.
   */
  int countUsers(String board, Collection<String> topics, LocalDate date, int days) {
    Set<String> union = new HashSet<>();
    for (LocalDate day : getDays(board).subMap(date.minusDays(days), false, date, true).keySet()) {
      topics.forEach(
          topic -> union.addAll(users.getOrDefault(new TopicDay(board, day, topic), Set.of())));
    }
    return union.size();
  }

  private static <B> Map<String, Long> getOrCreateBucket(
      Map<String, NavigableMap<B, Map<String, Long>>> countsByBoard, String board, B bucket) {
    return countsByBoard
        .computeIfAbsent(board, name -> new TreeMap<>())
        .computeIfAbsent(bucket, key -> new HashMap<>());
  }
}
