package dev.fanfare.testkit.model;

import dev.fanfare.testkit.model.ExpectedResponse.NotFound;
import dev.fanfare.testkit.model.ExpectedResponse.PagedList;
import dev.fanfare.testkit.model.ExpectedResponse.SingleObject;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The expected responses under {@code /boards}. */
final class ExpectedBoardResponses {
  private record RankedTopic(@Nullable Integer rank, String topic, long count) {}

  private record TopicWithUsers(
      @Nullable Integer rank, String topic, long count, @Nullable Integer users) {}

  private record ExpectedHourPoint(String hour, @Nullable String topic, long count) {}

  private record ExpectedSeriesPoint(String date, @Nullable String topic, long count) {}

  private static final int[] ROLLUP_DAYS = {2, 3, 7, 30};
  private static final int[] ROLLUP_HOURS = {1, 2, 24, 48};
  private static final int AROUND_LIMIT = 4;

  /** An hour that is younger than this stays readable for the duration of a verification. */
  private static final Duration MAX_HOUR_AGE = Duration.ofHours(70);

  private static final NameSampler SERIES_TOPIC_SAMPLER = new NameSampler(3);

  private final BoardModel boards;
  private final String zone;
  private final Consumer<ExpectedResponse> sink;

  ExpectedBoardResponses(ReferenceModel model, PostViews posts, Consumer<ExpectedResponse> sink) {
    this.sink = sink;
    zone = model.settings.getZone().getId();
    boards = model.clicks.copy();
    for (PostViews.ScoredPost entry : posts.getAll()) {
      TextEntityModel.extractHashtags(entry.plainText())
          .forEach(tag -> boards.add("hashtags", tag, entry.time(), 1, null));
    }
  }

  void emitAll(NameSampler sampler) {
    sink.accept(
        PagedList.of(
            RequestTarget.of("boards"), List.copyOf(boards.getNames()), this::toDateRangeJson));
    // Each board is queried for the dates of all boards, to detect stale counts.
    Set<LocalDate> dates = new TreeSet<>();
    for (String board : boards.getNames()) {
      for (LocalDate date : boards.getDays(board).keySet()) {
        dates.addAll(List.of(date, date.plusDays(1)));
      }
    }
    for (String board : NameSampler.appendUnknown(boards.getNames())) {
      int rollupIndex = 0;
      for (LocalDate date : dates) {
        emitRanking(board, date, 1, new NameSampler(1));
        emitRanking(
            board, date, ROLLUP_DAYS[rollupIndex++ % ROLLUP_DAYS.length], new NameSampler(1));
      }
      if (boards.getNames().contains(board)) {
        LocalDate last = boards.getDays(board).lastKey();
        emitRanking(board, last, 30, sampler);
        emitSeries(board, last, 30);
        emitSeries(board, boards.getDays(board).firstKey().plusDays(1), 3);
        emitHours(board);
      }
    }
  }

  private Object toDateRangeJson(String board) {
    return Map.of(
        "board", board,
        "first", boards.getDays(board).firstKey().toString(),
        "last", boards.getDays(board).lastKey().toString());
  }

  private void emitRanking(String board, LocalDate date, int days, NameSampler topics) {
    Map<String, Long> counts = boards.sumDays(board, date, days);
    List<String> sampledTopics = topics.sample(counts.keySet(), board + date + days);
    emitRanking(
        segments -> buildRoute(date, days, segments),
        board,
        counts,
        days == 30 ? NameSampler.appendUnknown(sampledTopics) : sampledTopics,
        zone,
        topic -> boards.countUsers(board, List.of(topic), date, days));
    if (!counts.isEmpty() || days == 30) {
      sink.accept(
          new SingleObject(
              buildRoute(date, days, "boards", board, "summary"),
              Map.of(
                  "count",
                  sumCounts(counts),
                  "users",
                  boards.countUsers(board, counts.keySet(), date, days))));
    }
  }

  private void emitRanking(
      Function<String[], RequestTarget> routeBuilder,
      String board,
      Map<String, Long> counts,
      List<String> sampledTopics,
      String zoneId,
      Function<String, @Nullable Integer> userCounter) {
    List<RankedTopic> ranked = new ArrayList<>();
    Map<String, Integer> ranks = new HashMap<>();
    for (Map.Entry<String, Long> entry : Comparators.sortByValueDescending(counts)) {
      ranked.add(new RankedTopic(ranked.size() + 1, entry.getKey(), entry.getValue()));
      ranks.put(entry.getKey(), ranked.size());
    }
    RequestTarget route = routeBuilder.apply(new String[] {"boards", board});
    sink.accept(
        PagedList.of(route, ranked, item -> item)
            .withExtraFields(Map.of("zone", zoneId, "expired", List.of())));
    for (String topic : sampledTopics) {
      Integer rank = ranks.get(topic);
      sink.accept(
          new SingleObject(
              routeBuilder.apply(new String[] {"boards", board, "topics", topic}),
              new TopicWithUsers(
                  rank, topic, counts.getOrDefault(topic, 0L), userCounter.apply(topic))));
      RequestTarget around =
          route.withParameter("around", topic).withParameter("limit", AROUND_LIMIT);
      if (rank == null) {
        sink.accept(new NotFound(around));
      } else {
        int start =
            Math.max(0, Math.min(rank - 1 - (AROUND_LIMIT - 1) / 2, ranked.size() - AROUND_LIMIT));
        sink.accept(
            new SingleObject(
                around,
                Map.of(
                    "items",
                    ranked.subList(start, Math.min(ranked.size(), start + AROUND_LIMIT)))));
      }
    }
  }

  /**
   * Emits ranges that end with the latest hour of {@code board}, and checks that its first hour has
   * expired.
   */
  private void emitHours(String board) {
    Instant now = Instant.now();
    Instant first = boards.getHours(board).firstKey();
    if (first.isBefore(now.minus(Duration.ofHours(73)))) {
      sink.accept(
          new SingleObject(
              buildHourRoute(first, 1, "boards", board),
              Map.of("items", List.of(), "expired", List.of(first.toString()))));
    }
    Instant last = boards.getHours(board).lastKey();
    long maxHours = Duration.between(now.minus(MAX_HOUR_AGE), last).toHours();
    if (maxHours < 1) {
      return;
    }
    for (int rollupHours : ROLLUP_HOURS) {
      int hours = (int) Math.min(rollupHours, maxHours);
      Map<String, Long> counts = boards.sumHours(board, last, hours);
      emitRanking(
          segments -> buildHourRoute(last, hours, segments),
          board,
          counts,
          SERIES_TOPIC_SAMPLER.sample(counts.keySet(), board + hours),
          "UTC",
          topic -> null);
    }
    emitHourlySeries(board, last, (int) Math.min(48, maxHours));
  }

  private void emitHourlySeries(String board, Instant last, int hours) {
    String topic =
        SERIES_TOPIC_SAMPLER.sample(boards.sumHours(board, last, hours).keySet(), board).get(0);
    List<ExpectedHourPoint> totals = new ArrayList<>();
    List<ExpectedHourPoint> points = new ArrayList<>();
    for (int age = hours - 1; age >= 0; age--) {
      Instant hour = last.minus(Duration.ofHours(age));
      Map<String, Long> counts = boards.sumHours(board, hour, 1);
      totals.add(new ExpectedHourPoint(hour.toString(), null, sumCounts(counts)));
      points.add(new ExpectedHourPoint(hour.toString(), topic, counts.getOrDefault(topic, 0L)));
    }
    RequestTarget route = buildHourRoute(last, hours, "boards", board, "series");
    sink.accept(PagedList.of(route, totals, point -> point));
    sink.accept(PagedList.of(route.withParameter("topic", topic), points, point -> point));
  }

  private static long sumCounts(Map<String, Long> counts) {
    return counts.values().stream().reduce(0L, Long::sum);
  }

  private static RequestTarget buildHourRoute(Instant hour, int hours, String... segments) {
    return RequestTarget.of(segments).withParameter("hour", hour).withParameter("hours", hours);
  }

  private void emitSeries(String board, LocalDate last, int days) {
    List<String> topics =
        NameSampler.appendUnknown(
            SERIES_TOPIC_SAMPLER.sample(boards.sumDays(board, last, days).keySet(), board));
    List<ExpectedSeriesPoint> totals = new ArrayList<>();
    List<ExpectedSeriesPoint> points = new ArrayList<>();
    for (LocalDate date : last.minusDays(days - 1).datesUntil(last.plusDays(1)).toList()) {
      Map<String, Long> counts = boards.sumDays(board, date, 1);
      totals.add(new ExpectedSeriesPoint(date.toString(), null, sumCounts(counts)));
      for (String topic : topics) {
        points.add(new ExpectedSeriesPoint(date.toString(), topic, counts.getOrDefault(topic, 0L)));
      }
    }
    RequestTarget route = buildRoute(last, days, "boards", board, "series");
    sink.accept(PagedList.of(route, totals, point -> point));
    for (String topic : topics) {
      route = route.withParameter("topic", topic);
    }
    sink.accept(PagedList.of(route, points, point -> point));
  }

  private static RequestTarget buildRoute(LocalDate date, int days, String... segments) {
    return RequestTarget.of(segments)
        .withParameter("date", date)
        .withParameter("days", days == 1 ? null : days);
  }
}
