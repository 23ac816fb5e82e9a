package dev.fanfare.query.routes;

import dev.fanfare.features.query.Query;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.ResponseBody;
import java.time.Instant;
import java.util.List;

/** Routes for a user's votes and likes. */
final class ActivityRoutes {
  private record PostVoteJson(String post, long value, String time) {}

  private record PostLikeJson(String post, String time) {}

  private ActivityRoutes() {}

  static void register(QueryRouter routes) {
    routes.addList("/users/:user/votes", RouteAccess.PRIVATE, ActivityRoutes::listVotes);
    routes.addList("/users/:user/likes", RouteAccess.PRIVATE, ActivityRoutes::listLikes);
  }

  private static Query<ResponseBody> listVotes(QueryRequest request) {
    String user = request.parameters().getPathName("user");
    Pagination pagination = new Pagination(request.parameters(), "user-votes", user);
    return queries ->
        queries
            .activity()
            .listVotes(user, pagination.getPageRequest())
            .thenApply(
                page ->
                    page.map(
                        vote ->
                            new PostVoteJson(
                                vote.post(),
                                vote.value(),
                                Instant.ofEpochMilli(vote.timeMillis()).toString())))
            .thenApply(page -> pagination.renderPage(page, List.of("post", "value", "time")));
  }

  private static Query<ResponseBody> listLikes(QueryRequest request) {
    String user = request.parameters().getPathName("user");
    Pagination pagination = new Pagination(request.parameters(), "user-likes", user);
    return queries ->
        queries
            .activity()
            .listLikes(user, pagination.getPageRequest())
            .thenApply(
                page ->
                    page.map(
                        like ->
                            new PostLikeJson(
                                like.member(), Instant.ofEpochMilli(like.score()).toString())))
            .thenApply(page -> pagination.renderPage(page, List.of("post", "time")));
  }
}
