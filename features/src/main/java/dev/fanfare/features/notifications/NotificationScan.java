package dev.fanfare.features.notifications;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.features.notifications.ScanEntry.PendingRead;
import dev.fanfare.features.notifications.ScanEntry.ResolvedItem;
import dev.fanfare.features.notifications.ScanEntry.TieRank;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ScoredMember;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Merges one user's notifications from the newest down, for a single query. It executes only the
 * reads whose position could precede the items that it needs, so its cost does not depend on the
 * number of older items.
 */
final class NotificationScan {
  /** The length of the list. It bounds the cost of a page, since each scan starts at the top. */
  private static final int MAX_ITEM_COUNT = 1000;

  private static final int MAX_UNREAD_COUNT = 100;
  private static final Comparator<ScanEntry> NEWEST_FIRST =
      Comparator.comparing(ScanEntry::position, ScoredMember.HIGHEST_FIRST);

  /** The first items of the list. */
  private final List<ResolvedItem> items = new ArrayList<>();

  /** The entries that follow {@link #items}, in order. */
  private final List<ScanEntry> queue = new ArrayList<>();

  private int executedReadCount;

  NotificationScan(List<ScanEntry> initialEntries) {
    enqueueEntries(initialEntries);
  }

  private void enqueueEntries(List<ScanEntry> entries) {
    queue.addAll(entries);
    queue.sort(NEWEST_FIRST);
    int resolvedCount = 0;
    while (resolvedCount < queue.size() && queue.get(resolvedCount) instanceof ResolvedItem item) {
      items.add(item);
      resolvedCount++;
    }
    queue.subList(0, resolvedCount).clear();
    // A concurrent like can make an item newer than the position of its read.
    items.sort(NEWEST_FIRST);
  }

  CompletableFuture<Page<Notification>> fetchPage(PageRequest pageRequest) {
    ScoredMember cursor = pageRequest.after();
    List<ResolvedItem> candidates =
        items.stream()
            .limit(MAX_ITEM_COUNT)
            .filter(
                item ->
                    cursor == null
                        || ScoredMember.HIGHEST_FIRST.compare(item.position(), cursor) > 0)
            .skip(pageRequest.skip())
            .toList();
    int limit = pageRequest.limit();
    if (candidates.size() > limit || queue.isEmpty() || items.size() >= MAX_ITEM_COUNT) {
      return completedFuture(
          new Page<>(
              candidates.stream().limit(limit).map(ResolvedItem::notification).toList(),
              candidates.size() > limit ? candidates.get(limit - 1).position() : null));
    }
    // Before the page's start, the distance to it is unknown, so the scan doubles its depth.
    int missingCount = limit + 1 - candidates.size() + (candidates.isEmpty() ? items.size() : 0);
    return executeReads(selectReads(queue.stream().limit(computeRoundSize(missingCount))))
        .thenCompose(done -> fetchPage(pageRequest));
  }

  /**
   * Counts the items after {@code readMillis}, up to {@link #MAX_UNREAD_COUNT}. The count does not
   * depend on their order, so it includes resolved items that are still in the queue.
   */
  CompletableFuture<Integer> countUnread(long readMillis) {
    Predicate<ScanEntry> isUnread = entry -> TieRank.toTimeMillis(entry.position()) > readMillis;
    int unreadCount =
        (int)
            Stream.concat(items.stream(), queue.stream())
                .filter(isUnread.and(ResolvedItem.class::isInstance))
                .count();
    List<PendingRead> reads = selectReads(queue.stream().filter(isUnread));
    if (unreadCount >= MAX_UNREAD_COUNT || reads.isEmpty()) {
      return completedFuture(Math.min(unreadCount, MAX_UNREAD_COUNT));
    }
    // One read of followers yields many items, whereas other items take a read each.
    List<PendingRead> followerReads =
        reads.stream().filter(read -> TieRank.FOLLOW.matches(read.position())).toList();
    return executeReads(
            followerReads.isEmpty()
                ? reads.subList(
                    0, Math.min(reads.size(), computeRoundSize(MAX_UNREAD_COUNT - unreadCount)))
                : followerReads)
        .thenCompose(done -> countUnread(readMillis));
  }

  /**
   * Returns the number of reads in the next round. It grows with {@link #executedReadCount}, so
   * that many consecutive hidden items take few round trips.
   */
  private int computeRoundSize(int missingCount) {
    return Math.min(MAX_ITEM_COUNT, Math.max(missingCount, executedReadCount / 4));
  }

  private static List<PendingRead> selectReads(Stream<ScanEntry> entries) {
    return entries.filter(PendingRead.class::isInstance).map(PendingRead.class::cast).toList();
  }

  private CompletableFuture<Void> executeReads(List<PendingRead> reads) {
    Set<ScanEntry> executed = Collections.newSetFromMap(new IdentityHashMap<>());
    executed.addAll(reads);
    queue.removeIf(executed::contains);
    executedReadCount += reads.size();
    return Futures.invokeAll(reads.size(), i -> reads.get(i).reader().get())
        .thenAccept(results -> enqueueEntries(results.stream().flatMap(List::stream).toList()));
  }
}
