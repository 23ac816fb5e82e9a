package dev.fanfare.query.routes;

import dev.fanfare.events.Refusal;
import dev.fanfare.events.Score;
import dev.fanfare.features.leaderboards.LeaderboardId;
import dev.fanfare.features.query.Query;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.ResponseBody;
import java.util.List;

/** Routes for leaderboards, and for a user's rank. */
final class LeaderboardRoutes {
  /** {@code followed_by} is private, because it reveals whom a user follows. */
  private static final RouteAccess PUBLIC_EXCEPT_FOLLOWED_BY =
      RouteAccess.PUBLIC.except(parameters -> parameters.has("followed_by"));

  private LeaderboardRoutes() {}

  static void register(QueryRouter routes) {
    routes.addList("/leaderboards", RouteAccess.PUBLIC, LeaderboardRoutes::listLeaderboards);
    routes.addStreamableList(
        "/leaderboards/:leaderboard", PUBLIC_EXCEPT_FOLLOWED_BY, LeaderboardRoutes::listEntries);
    routes.addObject(
        "/leaderboards/:leaderboard/users/:user", RouteAccess.PUBLIC, LeaderboardRoutes::getEntry);
  }

  private static Query<ResponseBody> listLeaderboards(QueryRequest request) {
    Pagination pagination = new Pagination(request.parameters(), "leaderboards");
    return queries ->
        queries
            .leaderboards()
            .listLeaderboards(pagination.getPageRequest())
            .thenApply(
                page -> pagination.renderPage(page, List.of("leaderboard", "keep", "users")));
  }

  private static Query<ResponseBody> listEntries(QueryRequest request) {
    LeaderboardId id = parseId(request);
    String followedBy = request.parameters().getName("followed_by");
    String around = Pagination.parseAround(request.parameters());
    Pagination pagination =
        new Pagination(
            request.parameters(), "leaderboard", id.toMember(), followedBy == null, followedBy);
    return queries ->
        queries
            .leaderboards()
            .listEntries(id, around, followedBy, pagination.getPageRequest())
            .thenApply(
                found ->
                    found.orElseThrow(
                        () -> createNotRankedProblem("around", String.valueOf(around), id)))
            .thenApply(page -> pagination.renderPage(page, List.of("rank", "user", "value")));
  }

  private static Query<ResponseBody> getEntry(QueryRequest request) {
    LeaderboardId id = parseId(request);
    String user = request.parameters().getPathName("user");
    return queries ->
        queries
            .leaderboards()
            .findEntry(id, user)
            .thenApply(found -> found.orElseThrow(() -> createNotRankedProblem("user", user, id)))
            .thenApply(ResponseBody::ofJson);
  }

  private static LeaderboardId parseId(QueryRequest request) {
    return new LeaderboardId(
        request.parameters().getPathName("leaderboard"),
        request.parameters().getEnum("keep", Score.Keep.MAX));
  }

  private static ProblemException createNotRankedProblem(
      String parameter, String user, LeaderboardId id) {
    return ProblemException.notFound(
        "\"%s\" is %s, who is not ranked on leaderboard %s with keep=%s"
            .formatted(parameter, Refusal.quote(user), Refusal.quote(id.name()), id.keep()));
  }
}
