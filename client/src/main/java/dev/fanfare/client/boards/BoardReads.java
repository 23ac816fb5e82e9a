package dev.fanfare.client.boards;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.fanfare.client.http.HttpTransport;
import dev.fanfare.client.http.Resource;
import dev.fanfare.client.paging.ItemPage;
import dev.fanfare.client.paging.Pager;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads boards. An unknown board is empty. */
public final class BoardReads {
  private final HttpTransport transport;

  public BoardReads(HttpTransport transport) {
    this.transport = transport;
  }

  /** Lists the boards by name. */
  public Pager<BoardInfo, ItemPage<BoardInfo>> listBoards() {
    return new Pager<>(
        transport, Resource.of("boards"), new TypeReference<ItemPage<BoardInfo>>() {});
  }

  /** Lists the topics of {@code board}, highest count first. */
  public Pager<TopicCount, PeriodPage<TopicCount>> listTopics(String board, BoardPeriod period) {
    return listTopicsAround(board, period, null);
  }

  /**
   * Lists topics from the page centered on {@code topic} downward, or from the top if it is null.
   * Fetching fails with {@code not_found} if its count is 0.
   */
  public Pager<TopicCount, PeriodPage<TopicCount>> listTopicsAround(
      String board, BoardPeriod period, @Nullable String topic) {
    return new Pager<>(
        transport,
        addPeriod(Resource.of("boards", board), period).withParameter("around", topic),
        new TypeReference<PeriodPage<TopicCount>>() {});
  }

  /** Returns the rank, count and distinct users of {@code topic}. */
  public TopicTotals getTopic(String board, BoardPeriod period, String topic) {
    return transport.getValue(
        addPeriod(Resource.of("boards", board, "topics", topic), period), TopicTotals.class);
  }

  /** Returns the total count and distinct users of {@code board}. */
  public BoardTotals getSummary(String board, BoardPeriod.DayPeriod period) {
    return transport.getValue(
        addPeriod(Resource.of("boards", board, "summary"), period), BoardTotals.class);
  }

  /**
   * Lists the count of each day or hour, oldest first, for up to 100 {@code topics} or, with none,
   * for the whole board.
   */
  public Pager<SeriesPoint, PeriodPage<SeriesPoint>> listSeries(
      String board, BoardPeriod period, String... topics) {
    Resource resource = addPeriod(Resource.of("boards", board, "series"), period);
    for (String topic : List.of(topics)) {
      resource = resource.withParameter("topic", topic);
    }
    return new Pager<>(transport, resource, new TypeReference<PeriodPage<SeriesPoint>>() {});
  }

  private static Resource addPeriod(Resource resource, BoardPeriod period) {
    if (period instanceof BoardPeriod.DayPeriod dayPeriod) {
      return resource
          .withParameter("days", dayPeriod.days())
          .withParameter("date", dayPeriod.lastDay());
    }
    var hourPeriod = (BoardPeriod.HourPeriod) period;
    return resource
        .withParameter("hours", hourPeriod.hours())
        .withParameter("hour", hourPeriod.lastHour());
  }
}
