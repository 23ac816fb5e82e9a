package dev.fanfare.query.routes;

import dev.fanfare.features.query.Query;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.ResponseBody;
import java.util.List;

/** Routes for counters. */
final class CounterRoutes {
  private CounterRoutes() {}

  static void register(QueryRouter routes) {
    routes.addList("/counters", RouteAccess.PUBLIC, CounterRoutes::listCounters);
    routes.addLookup("/counters/:counter", RouteAccess.PUBLIC, CounterRoutes::getCounter);
  }

  private static Query<ResponseBody> listCounters(QueryRequest request) {
    Pagination pagination = new Pagination(request.parameters(), "counters");
    return queries ->
        queries
            .counters()
            .listCounters(pagination.getPageRequest())
            .thenApply(page -> pagination.renderPage(page, List.of("counter", "value")));
  }

  private static Query<ResponseBody> getCounter(QueryRequest request) {
    String name = request.parameters().getPathName("counter");
    return queries -> queries.counters().fetchCounter(name).thenApply(ResponseBody::ofJson);
  }
}
