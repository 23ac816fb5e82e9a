package dev.fanfare.client.users;

import dev.fanfare.client.paging.ResultPage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page of notifications, with the number of {@code unread} ones, at most 100. */
public record NotificationViewPage(List<NotificationView> items, @Nullable String next, int unread)
    implements ResultPage<NotificationView> {}
