package dev.fanfare.processor.formatone;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.fanfare.events.Click;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Json;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.log.ConvertedEvent;
import dev.fanfare.processor.Removal;
import dev.fanfare.processor.formatone.FormatOneView.ViewKey;
import dev.fanfare.store.schema.Codec;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Converts each topic's count in a board day to a click at the start of that day, and each expired
 * day to a placeholder. The share of the hashtags board that posts contribute is omitted, because
 * the converted posts add it again.
 */
final class BoardConverter {
  private static final String HASHTAGS = "hashtags";
  private static final Instant MIN_TIME = Instant.parse("0001-01-01T00:00:00Z");

  /**
   * An element of a {@code board-days} hash. {@code lastClickMillis} is 0 if only posts counted.
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record FormatOneDayState(long total, long version, long lastClickMillis, boolean expired) {}

  private record ClickedDay(int shard, String board, long epochDay, FormatOneDayState state) {}

  private final FormatOneView view;
  private final ConvertedLogWriter writer;
  private final ZoneId zone;
  private final List<ClickedDay> days = new ArrayList<>();

  /**
   * For each day on which the hashtags board has clicks, the number of live posts with each tag.
   */
  private final Map<Long, Map<String, Long>> postCounts = new HashMap<>();

  BoardConverter(FormatOneView view, ConvertedLogWriter writer) {
    this.view = view;
    this.writer = writer;
    zone = view.generation().settings().getZone();
  }

  /** Reads the states of the days. Call it before {@link #addPostHashtags}. */
  void loadDays() {
    for (int shard = 0; shard < view.getShardCount(); shard++) {
      view.scanSortedSets(
          List.of(new ViewKey(shard, "boards", FormatOneView.SHARD)),
          (key, board, score) ->
              view.fetchHash(new ViewKey(key.shard(), "board-days", board))
                  .forEach(
                      (epochDay, json) ->
                          addDay(
                              new ClickedDay(
                                  key.shard(),
                                  board,
                                  Long.parseLong(epochDay),
                                  Json.read(json, FormatOneDayState.class)))));
    }
    if (!postCounts.isEmpty()) {
      checkHashtagsAreCounted();
    }
  }

  private void addDay(ClickedDay day) {
    if (day.state().lastClickMillis() > 0) {
      days.add(day);
      if (day.board().equals(HASHTAGS)) {
        postCounts.putIfAbsent(day.epochDay(), new HashMap<>());
      }
    }
  }

  /**
   * Throws {@link Unusable} unless each shard has applied exactly the effects of the stored posts.
   */
  private void checkHashtagsAreCounted() {
    List<Map<String, byte[]>> sentCounts =
        IntStream.range(0, view.getShardCount())
            .mapToObj(shard -> view.fetchHash(new ViewKey(shard, "sent", Topic.POSTS.toString())))
            .toList();
    for (int target = 0; target < sentCounts.size(); target++) {
      Map<String, byte[]> lastReceived =
          view.fetchHash(new ViewKey(target, "received", Topic.RELAY.toString()));
      for (int source = 0; source < sentCounts.size(); source++) {
        byte[] sent = sentCounts.get(source).get(Integer.toString(target));
        byte[] received = lastReceived.get(Topic.POSTS + "-" + source);
        if ((sent == null ? 0 : Codec.LONG.decode(sent))
            != (received == null ? 0 : Codec.LONG.decode(received) + 1)) {
          throw new Unusable(
              "nothing was changed: 0.1's processors stopped before they counted the hashtags of every post;"
                  + " pause the writers of posts, run 0.1's processors until they have no lag, stop them, and upgrade");
        }
      }
    }
  }

  /** Records the {@code hashtags} that 0.1 extracted from a live post. */
  void addPostHashtags(long postTimeMillis, List<String> hashtags) {
    Map<String, Long> counts = postCounts.get(TimestampedEvent.toEpochDay(postTimeMillis, zone));
    if (counts != null) {
      hashtags.forEach(tag -> counts.merge(tag, 1L, Long::sum));
    }
  }

  /**
   * Each day's clicks get the timestamp of its last click, so that it expires when it would have.
   */
  void convertDays() {
    days.sort(Comparator.comparingLong(day -> day.state().lastClickMillis()));
    days.stream().filter(day -> !day.state().expired()).forEach(this::convertCounts);
    days.stream()
        .filter(day -> day.state().expired())
        .forEach(
            day -> writer.appendPlaceholder(day.shard(), Removal.EXPIRY, createClick(day, "-", 1)));
  }

  private void convertCounts(ClickedDay day) {
    Map<String, Long> excludedCounts =
        day.board().equals(HASHTAGS)
            ? Objects.requireNonNull(postCounts.get(day.epochDay()))
            : Map.of();
    view.scanSortedSets(
        List.of(new ViewKey(day.shard(), "board", day.epochDay() + ":" + day.board())),
        (key, topic, count) -> {
          for (long remaining = count - excludedCounts.getOrDefault(topic, 0L);
              remaining > 0;
              remaining -= Limits.MAX_AMOUNT) {
            writer.appendRecord(
                Topic.CLICKS,
                day.shard(),
                day.state().lastClickMillis(),
                ConvertedEvent.PLAIN.toHeader(),
                EventJson.write(createClick(day, topic, Math.min(remaining, Limits.MAX_AMOUNT))));
          }
        });
  }

  private Event createClick(ClickedDay day, String topic, long count) {
    Instant start = LocalDate.ofEpochDay(day.epochDay()).atStartOfDay(zone).toInstant();
    return new Event(
        new Click(topic, day.board(), count), null, start.isBefore(MIN_TIME) ? MIN_TIME : start);
  }
}
