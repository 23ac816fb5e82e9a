package dev.fanfare.query.routes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.events.Refusal;
import dev.fanfare.features.boards.BoardQuery;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.features.boards.BucketRange;
import dev.fanfare.features.boards.BucketUnit;
import dev.fanfare.features.query.Query;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.ResponseBody;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Routes for boards: rankings, series and summaries, by day and by hour. */
final class BoardRoutes {
  private static final int MAX_SERIES_TOPICS = 100;

  /** The links board is private, because its topics are the codes of short links. */
  private static final RouteAccess PUBLIC_EXCEPT_LINKS =
      RouteAccess.PUBLIC.except(
          parameters -> parameters.getPathName("board").equals(BoardSchema.LINKS));

  private record BoardDateRangeJson(String board, String first, String last) {}

  private BoardRoutes() {}

  static void register(QueryRouter routes) {
    routes.addStreamableList("/boards", RouteAccess.PUBLIC, BoardRoutes::listBoards);
    routes.addStreamableList("/boards/:board", PUBLIC_EXCEPT_LINKS, BoardRoutes::listTopTopics);
    routes.addStreamableList("/boards/:board/series", PUBLIC_EXCEPT_LINKS, BoardRoutes::listSeries);
    routes.addObject("/boards/:board/summary", PUBLIC_EXCEPT_LINKS, BoardRoutes::getSummary);
    routes.addObject("/boards/:board/topics/:topic", PUBLIC_EXCEPT_LINKS, BoardRoutes::getTopic);
  }

  private static Query<ResponseBody> listBoards(QueryRequest request) {
    Pagination pagination = new Pagination(request.parameters(), "boards");
    return queries ->
        queries
            .boards()
            .listBoards(pagination.getPageRequest(), !request.isAnonymous())
            .thenApply(
                page ->
                    page.map(
                        range ->
                            new BoardDateRangeJson(
                                range.board(), range.first().toString(), range.last().toString())))
            .thenApply(page -> pagination.renderPage(page, List.of("board", "first", "last")));
  }

  private static Query<ResponseBody> listTopTopics(QueryRequest request) {
    String board = request.parameters().getPathName("board");
    RangeParameters requested = RangeParameters.from(request.parameters());
    Pagination pagination =
        new Pagination(request.parameters(), "board", board, requested.getListIdentity());
    RangeParameters range = requested.withCursor(pagination);
    PageRequest pageRequest = pagination.getPageRequest();
    String around = Pagination.parseAround(request.parameters());
    return queries -> {
      BucketRange buckets = range.resolveRange(queries);
      CompletableFuture<BoardQuery.BoardPage> page =
          around == null
              ? queries.boards().fetchTopPage(board, buckets, pageRequest)
              : queries
                  .boards()
                  .fetchPageAround(
                      board, buckets, BoardQuery.normalizeTopic(board, around), pageRequest.limit())
                  .thenApply(
                      found ->
                          found.orElseThrow(
                              () ->
                                  ProblemException.notFound(
                                      "\"around\" is "
                                          + Refusal.quote(around)
                                          + ", which has no count in these "
                                          + buckets.unit().getCountLabel())));
      return page.thenApply(top -> renderPage(pagination, top.page(), "rank", top.covered()));
    };
  }

  private static Query<ResponseBody> listSeries(QueryRequest request) {
    String board = request.parameters().getPathName("board");
    RangeParameters requested = RangeParameters.from(request.parameters());
    List<String> topics =
        request.parameters().getNames("topic", MAX_SERIES_TOPICS).stream()
            .map(topic -> BoardQuery.normalizeTopic(board, topic))
            .distinct()
            .toList();
    Pagination pagination =
        new Pagination(request.parameters(), "series", board, requested.getListIdentity(), topics);
    RangeParameters range = requested.withCursor(pagination);
    return queries ->
        queries
            .boards()
            .fetchSeries(board, topics, range.resolveRange(queries))
            .thenApply(
                series ->
                    renderPage(
                        pagination,
                        pagination
                            .getPageRequest()
                            .sliceList(series.points())
                            .map(point -> toPointJson(range.unit(), point)),
                        range.unit().getBucketLabel(),
                        series.covered()));
  }

  private static JsonNode toPointJson(BucketUnit unit, BoardQuery.BucketCount point) {
    return JsonNodeFactory.instance
        .objectNode()
        .put(unit.getBucketLabel(), unit.formatIndex(point.index()))
        .put("topic", point.topic())
        .put("count", point.count());
  }

  private static ResponseBody renderPage(
      Pagination pagination, Page<?> page, String firstColumn, BoardQuery.CoveredRange covered) {
    return pagination.renderPage(
        page,
        List.of(firstColumn, "topic", "count"),
        BoardJson.describeRange(covered),
        covered.range().lastIndex());
  }

  private static Query<ResponseBody> getTopic(QueryRequest request) {
    String board = request.parameters().getPathName("board");
    String topic = BoardQuery.normalizeTopic(board, request.parameters().getPathName("topic"));
    RangeParameters range = RangeParameters.from(request.parameters());
    return queries ->
        queries
            .boards()
            .fetchTopicSummary(board, topic, range.resolveRange(queries))
            .thenApply(
                summary ->
                    renderObject(
                        JsonNodeFactory.instance
                            .objectNode()
                            .put("rank", summary.rank().rank())
                            .put("topic", topic)
                            .put("count", summary.rank().count())
                            .put("users", summary.userCount()),
                        summary.covered()));
  }

  private static Query<ResponseBody> getSummary(QueryRequest request) {
    String board = request.parameters().getPathName("board");
    RangeParameters range = RangeParameters.fromDays(request.parameters());
    return queries ->
        queries
            .boards()
            .fetchBoardSummary(board, range.resolveRange(queries))
            .thenApply(
                summary ->
                    renderObject(
                        JsonNodeFactory.instance
                            .objectNode()
                            .put("count", summary.count())
                            .put("users", summary.userCount()),
                        summary.covered()));
  }

  private static ResponseBody renderObject(ObjectNode json, BoardQuery.CoveredRange covered) {
    BoardJson.describeRange(covered).forEach(json::putPOJO);
    return ResponseBody.ofJson(json);
  }
}
