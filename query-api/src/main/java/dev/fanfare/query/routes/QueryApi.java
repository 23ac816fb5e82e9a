package dev.fanfare.query.routes;

import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.query.http.ChunkedResponseWriter;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.status.StatusQuery;
import io.vertx.ext.web.Router;
import java.util.function.Supplier;

/** Registers every read route under {@code /v1}. A feature adds one line to {@link #mount}. */
public final class QueryApi {
  private final QueryExecutor queryExecutor;
  private final StatusQuery statusQuery;
  private final ChunkedResponseWriter responseWriter;

  public QueryApi(QueryExecutor queryExecutor, StatusQuery statusQuery, HeapBudget heapBudget) {
    this.queryExecutor = queryExecutor;
    this.statusQuery = statusQuery;
    responseWriter = new ChunkedResponseWriter(heapBudget.getResponseBytes());
  }

  /**
   * Adds the routes to {@code router}, each behind {@code guard}. The caller installs {@link
   * dev.fanfare.query.http.FailureHandlers} afterwards.
   */
  public void mount(Router router, Supplier<HttpRejectionCounts> rejectionCounts, ReadGuard guard) {
    QueryRouter routes = new QueryRouter(router, guard, queryExecutor, responseWriter);
    PostRoutes.register(routes);
    ReplyRoutes.register(routes);
    UserRoutes.register(routes);
    ActivityRoutes.register(routes);
    NotificationRoutes.register(routes);
    BoardRoutes.register(routes);
    CounterRoutes.register(routes);
    LeaderboardRoutes.register(routes);
    CartRoutes.register(routes);
    LotteryRoutes.register(routes);
    StatusRoutes.register(routes, statusQuery, rejectionCounts);
  }
}
