package dev.fanfare.query.routes;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.fanfare.features.graph.FollowQuery;
import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.posts.RenderedPost;
import dev.fanfare.features.query.Query;
import dev.fanfare.features.timelines.TimelineQuery;
import dev.fanfare.features.visibility.VisibilitySchema;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.ResponseBody;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.schema.Table;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Routes for a user's follows, relations and post lists. */
final class UserRoutes {
  private record UserCountsJson(
      String user, long followers, long following, long posts, long karma) {}

  private record FollowStatusJson(
      boolean following, @JsonProperty("followed_by") boolean followedBy) {}

  private record UserWithTimeJson(String user, String time) {}

  private record SuggestedUserJson(String user, long mutual) {}

  private interface UserFeedReader {
    CompletableFuture<Page<RenderedPost>> read(
        TimelineQuery timelines, String user, PageRequest pageRequest);
  }

  private interface UserRelationReader {
    CompletableFuture<Page<ScoredMember>> read(
        FollowQuery graph, String user, String other, PageRequest pageRequest);
  }

  private UserRoutes() {}

  static void register(QueryRouter routes) {
    addFeedRoute(routes, "timeline", TimelineQuery::listTimeline);
    addFeedRoute(routes, "inbox", TimelineQuery::listInbox);
    addFeedRoute(routes, "posts", TimelineQuery::listAuthored);
    addFeedRoute(routes, "replies", TimelineQuery::listAuthoredReplies);
    addFeedRoute(routes, "mentions", TimelineQuery::listMentions);
    routes.addLookup("/users/:user", RouteAccess.PRIVATE, UserRoutes::getCounts);
    addUserListRoute(routes, "followers", FollowSchema.FOLLOWERS);
    addUserListRoute(routes, "following", FollowSchema.FOLLOWING);
    addUserListRoute(routes, "blocks", VisibilitySchema.BLOCKS);
    addUserListRoute(routes, "mutes", VisibilitySchema.MUTES);
    routes.addLookup(
        "/users/:user/following/:other", RouteAccess.PRIVATE, UserRoutes::getFollowStatus);
    addRelationRoute(routes, "common", FollowQuery::listCommonFollowees);
    addRelationRoute(routes, "via", FollowQuery::listFolloweesFollowing);
    routes.addList("/users/:user/suggestions", RouteAccess.PRIVATE, UserRoutes::listSuggestions);
  }

  private static void addFeedRoute(QueryRouter routes, String name, UserFeedReader feed) {
    routes.addStreamableList(
        "/users/:user/" + name,
        RouteAccess.PRIVATE,
        request -> {
          String user = request.parameters().getPathName("user");
          Pagination pagination = new Pagination(request.parameters(), name, user);
          return PostRoutes.createPageQuery(
              request,
              pagination,
              (queries, pageRequest) -> feed.read(queries.timelines(), user, pageRequest));
        });
  }

  private static Query<ResponseBody> getCounts(QueryRequest request) {
    String user = request.parameters().getPathName("user");
    return queries -> {
      List<CompletableFuture<Long>> counts =
          List.of(
              queries.graph().openFollowers(user).countMembers(),
              queries.graph().openFollowing(user).countMembers(),
              queries.timelines().countAuthored(user),
              queries.activity().fetchKarma(user));
      return Futures.invokeAll(counts.size(), counts::get)
          .thenApply(
              values ->
                  ResponseBody.ofJson(
                      new UserCountsJson(
                          user, values.get(0), values.get(1), values.get(2), values.get(3))));
    };
  }

  private static void addUserListRoute(QueryRouter routes, String name, Table<Long> users) {
    routes.addList(
        "/users/:user/" + name,
        RouteAccess.PRIVATE,
        request -> {
          String user = request.parameters().getPathName("user");
          Pagination pagination = new Pagination(request.parameters(), name, user);
          return queries ->
              queries
                  .hiddenUsers()
                  .fetchUserPage(
                      queries.reader().openSortedSet(users, user), pagination.getPageRequest())
                  .thenApply(page -> renderUsersWithTime(pagination, page));
        });
  }

  /** Renders a page of users whose scores are times in epoch milliseconds. */
  static ResponseBody renderUsersWithTime(Pagination pagination, Page.WithTotal users) {
    Page<UserWithTimeJson> page =
        users
            .page()
            .map(
                user ->
                    new UserWithTimeJson(
                        user.member(), Instant.ofEpochMilli(user.score()).toString()));
    return pagination.renderPage(page, List.of("user", "time"), users.total());
  }

  private static Query<ResponseBody> getFollowStatus(QueryRequest request) {
    String user = request.parameters().getPathName("user");
    String other = request.parameters().getPathName("other");
    return queries ->
        queries
            .graph()
            .openFollowing(user)
            .contains(other)
            .thenCombine(queries.graph().openFollowing(other).contains(user), FollowStatusJson::new)
            .thenApply(ResponseBody::ofJson);
  }

  private static void addRelationRoute(
      QueryRouter routes, String name, UserRelationReader relation) {
    routes.addList(
        "/users/:user/" + name + "/:other",
        RouteAccess.PRIVATE,
        request -> {
          String user = request.parameters().getPathName("user");
          String other = request.parameters().getPathName("other");
          Pagination pagination = new Pagination(request.parameters(), name, user, other);
          return queries ->
              relation
                  .read(queries.graph(), user, other, pagination.getPageRequest())
                  .thenApply(page -> pagination.renderPage(toUserItems(page), List.of("user")));
        });
  }

  static Page<?> toUserItems(Page<ScoredMember> users) {
    return users.map(user -> Map.of("user", user.member()));
  }

  private static Query<ResponseBody> listSuggestions(QueryRequest request) {
    String user = request.parameters().getPathName("user");
    String via = request.parameters().getName("via");
    Pagination pagination = new Pagination(request.parameters(), "suggestions", user, via);
    return queries ->
        queries
            .graph()
            .listSuggestions(user, via, pagination.getPageRequest())
            .thenApply(
                page -> page.map(entry -> new SuggestedUserJson(entry.member(), entry.score())))
            .thenApply(page -> pagination.renderPage(page, List.of("user", "mutual")));
  }
}
