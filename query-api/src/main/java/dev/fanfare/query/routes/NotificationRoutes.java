package dev.fanfare.query.routes;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fanfare.features.notifications.Notification;
import dev.fanfare.features.query.Query;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.ResponseBody;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The route of a user's notifications. */
final class NotificationRoutes {
  private static final List<String> COLUMNS =
      List.of("type", "time", "post", "users", "count", "unread");

  @JsonInclude(JsonInclude.Include.ALWAYS)
  private record NotificationJson(
      String type,
      String time,
      @Nullable String post,
      List<String> users,
      long count,
      boolean unread) {}

  private NotificationRoutes() {}

  static void register(QueryRouter routes) {
    routes.addStreamableList(
        "/users/:user/notifications", RouteAccess.PRIVATE, NotificationRoutes::listNotifications);
  }

  private static Query<ResponseBody> listNotifications(QueryRequest request) {
    String user = request.parameters().getPathName("user");
    Pagination pagination = new Pagination(request.parameters(), "notifications", user);
    return queries ->
        queries
            .notifications()
            .listNotifications(user, pagination.getPageRequest())
            .thenApply(
                result ->
                    pagination.renderPage(
                        result.page().map(item -> toJson(item, result.readMillis())),
                        COLUMNS,
                        Map.of("unread", result.unreadCount())));
  }

  private static NotificationJson toJson(Notification item, long readMillis) {
    return new NotificationJson(
        item.type().toString(),
        Instant.ofEpochMilli(item.timeMillis()).toString(),
        item.post(),
        item.users(),
        item.count(),
        item.timeMillis() > readMillis);
  }
}
