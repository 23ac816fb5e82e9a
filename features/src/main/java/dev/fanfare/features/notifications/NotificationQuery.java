package dev.fanfare.features.notifications;

import dev.fanfare.features.notifications.Notification.NotificationType;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.features.visibility.VisibilityFilter;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ShardedHashReader;
import dev.fanfare.store.read.SortedSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Queries a user's notifications, newest first. */
public final class NotificationQuery {
  /**
   * A page of notifications.
   *
   * @param readMillis the user's read marker; a later item is unread
   * @param unreadCount the number of unread items in the whole list, at most 100
   */
  public record NotificationPage(Page<Notification> page, long readMillis, int unreadCount) {}

  private final GenerationReader reader;
  private final VisibilityFilter visibility;
  private final NotificationSources.SharedReaders readers;
  private final ShardedHashReader readTimes;

  public NotificationQuery(GenerationReader reader, HiddenUsers hiddenUsers) {
    this.reader = reader;
    visibility = new VisibilityFilter(reader, hiddenUsers);
    readers = NotificationSources.SharedReaders.of(reader);
    readTimes = new ShardedHashReader(reader, NotificationSchema.READ_TIMES);
  }

  public CompletableFuture<NotificationPage> listNotifications(
      String user, PageRequest pageRequest) {
    CompletableFuture<Long> readTime = fetchReadMillis(user);
    int itemCount =
        Math.min(SortedSource.MAX_CHUNK_SIZE, pageRequest.skip() + pageRequest.limit() + 1);
    return new NotificationSources(readers, user, visibility.withViewer(user))
        .fetchInitialEntries(reader.getShardCount(), itemCount)
        .thenApply(NotificationScan::new)
        .thenCompose(
            scan -> readTime.thenCompose(readMillis -> fetchPage(scan, pageRequest, readMillis)));
  }

  private CompletableFuture<Long> fetchReadMillis(String user) {
    return readTimes
        .fetchValues(List.of(user))
        .thenApply(
            stored ->
                stored.containsKey(user)
                    ? NotificationSchema.READ_TIMES.getCodec().decode(stored.get(user))
                    : Long.MIN_VALUE);
  }

  private CompletableFuture<NotificationPage> fetchPage(
      NotificationScan scan, PageRequest pageRequest, long readMillis) {
    return scan.fetchPage(pageRequest)
        .thenCompose(
            page ->
                attachLikeCounts(page)
                    .thenCombine(
                        scan.countUnread(readMillis),
                        (counted, unreadCount) ->
                            new NotificationPage(counted, readMillis, unreadCount)));
  }

  private CompletableFuture<Page<Notification>> attachLikeCounts(Page<Notification> page) {
    List<String> likedPosts =
        page.items().stream()
            .filter(item -> item.type() == NotificationType.LIKE)
            .map(item -> Objects.requireNonNull(item.post()))
            .toList();
    // The likers were read earlier, so after a concurrent unlike they may exceed the stored count.
    return readers
        .states()
        .fetchValues(likedPosts)
        .thenApply(
            stored ->
                page.map(
                    item ->
                        item.type() == NotificationType.LIKE
                            ? item.withCount(
                                Math.max(
                                    item.count(),
                                    PostSchema.decodeState(stored.get(item.post())).likes()))
                            : item));
  }
}
