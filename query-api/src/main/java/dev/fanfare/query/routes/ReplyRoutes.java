package dev.fanfare.query.routes;

import dev.fanfare.features.posts.ReplySortOrder;
import dev.fanfare.features.query.Query;
import dev.fanfare.features.replies.ReplyQuery;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.ResponseBody;
import java.util.List;

/** The route of a post's replies. */
final class ReplyRoutes {
  private static final String LIST_NAME = "thread";

  private ReplyRoutes() {}

  static void register(QueryRouter routes) {
    routes.addStreamableList("/posts/:post/replies", RouteAccess.PUBLIC, ReplyRoutes::listReplies);
  }

  private static Query<ResponseBody> listReplies(QueryRequest request) {
    String post = request.parameters().getPathName("post");
    ReplySortOrder sort = request.parameters().getEnum("sort", ReplySortOrder.BEST);
    int depth = request.parameters().getInt("depth", 1, 1, ReplyQuery.MAX_DEPTH);
    Pagination pagination = new Pagination(request.parameters(), LIST_NAME, sort, post);
    return PostRoutes.createPageQuery(
        request,
        pagination,
        depth > 1 ? List.of("children") : List.of(),
        (queries, pageRequest) ->
            queries
                .replies()
                .listReplies(
                    queries.posts(),
                    new ReplyQuery.ThreadRequest(post, sort, depth, pageRequest),
                    (parent, position) ->
                        Pagination.encodeCursor(position, LIST_NAME, sort, parent)));
  }
}
