package dev.fanfare.testkit.model;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The expected notifications of users. */
final class ExpectedNotificationResponses {
  private static final int MAX_ITEM_COUNT = 1000;
  private static final int MAX_UNREAD_COUNT = 100;

  /** At an equal time, the higher rank comes first. */
  private static final Map<String, Integer> TIE_RANKS =
      Map.of("like", 3, "reply", 2, "repost", 2, "mention", 1, "follow", 0);

  private record ExpectedItem(
      String type, long time, @Nullable String post, List<String> users, long count) {}

  private final ReferenceModel model;
  private final PostViews posts;
  private final RelationModel followers;

  ExpectedNotificationResponses(ReferenceModel model, PostViews posts, RelationModel followers) {
    this.model = model;
    this.posts = posts;
    this.followers = followers;
  }

  ExpectedResponse listNotifications(String user) {
    long readTime = model.notificationReadTimes.getOrDefault(user, Long.MIN_VALUE);
    List<ExpectedItem> items =
        collectItems(user).stream()
            .sorted(
                Comparator.comparingLong(ExpectedItem::time)
                    .thenComparing(item -> Objects.requireNonNull(TIE_RANKS.get(item.type)))
                    .thenComparing(
                        item -> Objects.requireNonNullElse(item.post, item.users.get(0)),
                        Comparators.UTF8_ORDER)
                    .reversed())
            .limit(MAX_ITEM_COUNT)
            .toList();
    return ExpectedResponse.PagedList.of(
            RequestTarget.of("users", user, "notifications"), items, item -> toJson(item, readTime))
        .withExtraFields(
            Map.of(
                "unread",
                Math.min(
                    MAX_UNREAD_COUNT,
                    items.stream().filter(item -> item.time > readTime).count())));
  }

  private List<ExpectedItem> collectItems(String user) {
    List<ExpectedItem> items = new ArrayList<>();
    Map<String, String> typesByPost = new HashMap<>();
    posts.findByMention(user).forEach(entry -> typesByPost.put(entry.post().post(), "mention"));
    for (PostViews.ScoredPost own : posts.findByAuthor(user)) {
      String id = own.post().post();
      posts.findReplies(id).forEach(entry -> typesByPost.put(entry.post().post(), "reply"));
      posts.findReposts(id).forEach(entry -> typesByPost.put(entry.post().post(), "repost"));
      List<Map.Entry<String, Long>> likers = listActors(user, model.likes.getActiveTargets(id));
      if (!likers.isEmpty()) {
        items.add(
            new ExpectedItem(
                "like",
                likers.get(0).getValue(),
                id,
                likers.stream().limit(3).map(Map.Entry::getKey).toList(),
                own.likes()));
      }
    }
    typesByPost.forEach(
        (id, type) -> {
          PostViews.ScoredPost entry = posts.findById(id);
          if (entry != null
              && posts.isVisibleTo(user, entry)
              && !entry.post().user().equals(user)) {
            items.add(new ExpectedItem(type, entry.time(), id, List.of(entry.post().user()), 1));
          }
        });
    for (Map.Entry<String, Long> follower : listActors(user, followers.getActiveTargets(user))) {
      items.add(
          new ExpectedItem("follow", follower.getValue(), null, List.of(follower.getKey()), 1));
    }
    return items;
  }

  /** Lists the entries of {@code timesByActor} whose actions notify {@code user}, newest first. */
  private List<Map.Entry<String, Long>> listActors(String user, Map<String, Long> timesByActor) {
    return Comparators.sortByValueDescending(timesByActor).stream()
        .filter(
            actor ->
                !actor.getKey().equals(user) && model.visibility.isVisibleTo(user, actor.getKey()))
        .toList();
  }

  private static Object toJson(ExpectedItem item, long readTime) {
    Map<String, @Nullable Object> json = new HashMap<>();
    json.put("type", item.type);
    json.put("time", Instant.ofEpochMilli(item.time).toString());
    json.put("post", item.post);
    json.put("users", item.users);
    json.put("count", item.count);
    json.put("unread", item.time > readTime);
    return json;
  }
}
