package dev.fanfare.query.routes;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.fanfare.features.lotteries.DrawQuery;
import dev.fanfare.features.query.Query;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.ResponseBody;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Routes for lotteries, their draws and their entrants. */
final class LotteryRoutes {
  private record DrawJson(
      String id, String seed, long entrants, @JsonProperty("winner_count") int winnerCount) {
    static DrawJson of(DrawQuery.IdentifiedDraw item) {
      return new DrawJson(
          item.id(), item.draw().seed(), item.draw().entrants(), item.draw().winnerCount());
    }
  }

  private LotteryRoutes() {}

  static void register(QueryRouter routes) {
    routes.addObject("/lotteries/:lottery", RouteAccess.PUBLIC, LotteryRoutes::getLottery);
    routes.addList("/lotteries/:lottery/draws", RouteAccess.PUBLIC, LotteryRoutes::listDraws);
    routes.addList(
        "/lotteries/:lottery/draws/:draw/winners", RouteAccess.PUBLIC, LotteryRoutes::listWinners);
    routes.addList(
        "/lotteries/:lottery/entrants", RouteAccess.PRIVATE, LotteryRoutes::listEntrants);
    routes.addLookup(
        "/lotteries/:lottery/entrants/:user", RouteAccess.PRIVATE, LotteryRoutes::getEntered);
  }

  private static Query<ResponseBody> getLottery(QueryRequest request) {
    String name = request.parameters().getPathName("lottery");
    return queries ->
        queries
            .lotteries()
            .findByName(name)
            .thenApply(found -> found.orElseThrow(() -> ProblemException.notFound("lottery", name)))
            .thenApplyAsync(ResponseBody::ofJson, queries.reader().getWorkers());
  }

  private static Query<ResponseBody> listDraws(QueryRequest request) {
    String name = request.parameters().getPathName("lottery");
    Pagination pagination = new Pagination(request.parameters(), "draws", name);
    return queries -> {
      DrawQuery draws = queries.lotteries().openDraws(name);
      var page = draws.listDraws(pagination.getPageRequest());
      var totals =
          draws
              .countDraws()
              .thenCombine(
                  queries.lotteries().countEntrants(name),
                  (drawCount, entrantCount) -> {
                    if (drawCount == 0 && entrantCount == 0) {
                      throw ProblemException.notFound("lottery", name);
                    }
                    return new TreeMap<>(Map.of("total", drawCount, "entrants", entrantCount));
                  });
      return page.thenCombine(
          totals,
          (items, extraFields) ->
              pagination.renderPage(
                  items.map(DrawJson::of),
                  List.of("id", "seed", "entrants", "winner_count"),
                  extraFields));
    };
  }

  private static Query<ResponseBody> listWinners(QueryRequest request) {
    String name = request.parameters().getPathName("lottery");
    String id = request.parameters().getPathName("draw");
    Pagination pagination = new Pagination(request.parameters(), "winners", name, id);
    return queries -> {
      DrawQuery draws = queries.lotteries().openDraws(name);
      return draws
          .findById(id)
          .thenApply(found -> found.orElseThrow(() -> ProblemException.notFound("draw", id)))
          .thenCompose(
              draw ->
                  draws
                      .listWinners(draw, pagination.getPageRequest())
                      .thenApply(
                          page ->
                              pagination.renderPage(
                                  page, List.of("rank", "user"), draw.winnerCount())));
    };
  }

  private static Query<ResponseBody> listEntrants(QueryRequest request) {
    String name = request.parameters().getPathName("lottery");
    Pagination pagination = new Pagination(request.parameters(), "entrants", name);
    return queries ->
        queries
            .lotteries()
            .listEntrants(name, pagination.getPageRequest())
            .thenApply(found -> found.orElseThrow(() -> ProblemException.notFound("lottery", name)))
            .thenApply(
                users ->
                    pagination.renderPage(
                        UserRoutes.toUserItems(users.page()), List.of("user"), users.total()));
  }

  private static Query<ResponseBody> getEntered(QueryRequest request) {
    String name = request.parameters().getPathName("lottery");
    String user = request.parameters().getPathName("user");
    return queries ->
        queries
            .lotteries()
            .hasEntered(name, user)
            .thenApply(found -> found.orElseThrow(() -> ProblemException.notFound("lottery", name)))
            .thenApply(entered -> ResponseBody.ofJson(Map.of("entered", entered)));
  }
}
