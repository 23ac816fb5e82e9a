package dev.fanfare.query.routes;

import dev.fanfare.features.links.LinkQuery;
import dev.fanfare.features.links.ShortLinkJson;
import dev.fanfare.features.posts.PostSortOrder;
import dev.fanfare.features.posts.RankingFilter;
import dev.fanfare.features.posts.RenderedPost;
import dev.fanfare.features.query.FeatureQueries;
import dev.fanfare.features.query.Query;
import dev.fanfare.features.text.HashtagExtractor;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.RequestParameters;
import dev.fanfare.query.http.ResponseBody;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Routes for posts, their likes and their short links. */
final class PostRoutes {
  private static final int MAX_IDS = 100;

  private static final List<String> COLUMNS =
      List.of(
          "id,user,time,title,content,link,group,data,votes,up,down,score,likes,mentions,hashtags,links,viewer,format,groups,reply_to,repost_of,replies,reposts,original"
              .split(","));

  /** Reads a page of one of the lists of posts. */
  interface PostPageReader {
    CompletableFuture<Page<RenderedPost>> read(FeatureQueries queries, PageRequest pageRequest);
  }

  private PostRoutes() {}

  static void register(QueryRouter routes) {
    routes.addStreamableList("/posts", RouteAccess.PUBLIC, PostRoutes::listPosts);
    routes.addLookup("/posts/:post", RouteAccess.PUBLIC, PostRoutes::getPost);
    routes.addList("/posts/:post/likes", RouteAccess.PRIVATE, PostRoutes::listLikers);
    routes.addLookup("/posts/:post/likes/:user", RouteAccess.PRIVATE, PostRoutes::getLiked);
    routes.addLookup("/links/:code", RouteAccess.PRIVATE, PostRoutes::getLink);
  }

  private static Query<ResponseBody> listPosts(QueryRequest request) {
    List<String> ids = request.parameters().getNames("id", MAX_IDS);
    if (ids.isEmpty()) {
      return listRankedPosts(request);
    }
    // Without a limit, all requested posts are on one page.
    Pagination pagination = new Pagination(MAX_IDS, request.parameters(), "ids", ids);
    return createPageQuery(
        request, pagination, (queries, pageRequest) -> queries.posts().listByIds(ids, pageRequest));
  }

  private static Query<ResponseBody> listRankedPosts(QueryRequest request) {
    RequestParameters parameters = request.parameters();
    PostSortOrder sort = parameters.getEnum("sort", PostSortOrder.SCORE);
    String group = parameters.getName("group");
    String tag = parameters.getName("tag");
    Function<ZoneId, Instant> since = parameters.getTime("since");
    Function<ZoneId, Instant> until = parameters.getTime("until");
    // A cursor is a position in the ranking, so it stays valid for a time range that moves with the
    // clock.
    Pagination pagination =
        tag == null
            ? new Pagination(parameters, "ranked", sort, group)
            : new Pagination(
                parameters, "tagged", sort, group, HashtagExtractor.normalizeHashtag(tag));
    return createPageQuery(
        request,
        pagination,
        (queries, pageRequest) -> {
          ZoneId zone = queries.reader().getSettings().getZone();
          RankingFilter filter =
              new RankingFilter(
                  group,
                  tag,
                  since == null ? null : since.apply(zone),
                  until == null ? null : until.apply(zone));
          return queries.posts().listRanked(sort, filter, pageRequest);
        });
  }

  /**
   * Returns the query for a page of any list of posts. It applies {@code viewer} if requested, and
   * omits {@code data} for an anonymous request.
   */
  static Query<ResponseBody> createPageQuery(
      QueryRequest request, Pagination pagination, PostPageReader pageReader) {
    return createPageQuery(request, pagination, List.of(), pageReader);
  }

  /** Returns the query for a page of posts whose CSV form ends with {@code extraColumns}. */
  static Query<ResponseBody> createPageQuery(
      QueryRequest request,
      Pagination pagination,
      List<String> extraColumns,
      PostPageReader pageReader) {
    String viewer = request.parameters().getName("viewer");
    boolean withData = !request.isAnonymous();
    List<String> columns = new ArrayList<>(COLUMNS);
    columns.addAll(extraColumns);
    columns.removeIf(
        column ->
            (column.equals("data") && !withData) || (column.equals("viewer") && viewer == null));
    return queries ->
        pageReader
            .read(queries.withViewer(viewer), pagination.getPageRequest())
            .thenCompose(
                page ->
                    queries
                        .posts()
                        .attachViewerState(viewer, page.items())
                        .thenApply(page::withItems))
            .thenCompose(
                page -> {
                  long bytes =
                      page.items().stream().mapToLong(post -> post.getJsonSize(withData)).sum();
                  return CompletableFuture.supplyAsync(
                      () -> pagination.renderPostPage(page, columns, withData),
                      queries.reader().selectExecutor(bytes));
                });
  }

  private static Query<ResponseBody> getPost(QueryRequest request) {
    String id = request.parameters().getPathName("post");
    String viewer = request.parameters().getName("viewer");
    return queries ->
        queries
            .posts()
            .findById(id, viewer)
            .thenApply(post -> post.orElseThrow(() -> ProblemException.notFound("post", id)))
            .thenCompose(post -> queries.posts().attachViewerState(viewer, List.of(post)))
            .thenApply(
                viewedPosts -> ResponseBody.of(viewedPosts.get(0).toJson(!request.isAnonymous())));
  }

  private static Query<ResponseBody> listLikers(QueryRequest request) {
    String post = request.parameters().getPathName("post");
    Pagination pagination = new Pagination(request.parameters(), "likes", post);
    return queries ->
        queries
            .hiddenUsers()
            .fetchUserPage(queries.likes().openLikers(post), pagination.getPageRequest())
            .thenApply(page -> UserRoutes.renderUsersWithTime(pagination, page));
  }

  private static Query<ResponseBody> getLiked(QueryRequest request) {
    String post = request.parameters().getPathName("post");
    String user = request.parameters().getPathName("user");
    return queries ->
        queries
            .likes()
            .isLikedBy(post, user)
            .thenApply(
                liked ->
                    ResponseBody.ofJson(
                        Map.of("liked", liked && !queries.hiddenUsers().isErased(user))));
  }

  private static Query<ResponseBody> getLink(QueryRequest request) {
    String code = request.parameters().getPathName("code");
    return queries ->
        queries
            .links()
            .findUrl(code)
            .thenApply(url -> url.orElseThrow(() -> ProblemException.notFound("link", code)))
            .thenApply(
                url -> ResponseBody.ofJson(new ShortLinkJson(url, LinkQuery.buildShortPath(code))));
  }
}
