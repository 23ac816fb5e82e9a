package dev.fanfare.testkit.model;

import dev.fanfare.testkit.model.ExpectedResponse.PagedList;
import dev.fanfare.testkit.model.ExpectedResponse.SingleObject;
import dev.fanfare.testkit.model.PostViews.ScoredPost;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The expected responses under {@code /users}, except carts. */
final class ExpectedUserResponses {
  private static final int MAX_FOLLOWS_PER_HOP = 1_000;
  private static final NameSampler FOLLOWEE_SAMPLER = new NameSampler(3);

  private final ReferenceModel model;
  private final PostViews posts;
  private final Consumer<ExpectedResponse> sink;
  private final RelationModel following;
  private final RelationModel followers;
  private final ExpectedActivityResponses activity;

  ExpectedUserResponses(ReferenceModel model, PostViews posts, Consumer<ExpectedResponse> sink) {
    this.model = model;
    this.posts = posts;
    this.sink = sink;
    following = model.follows;
    followers = following.invert();
    activity = new ExpectedActivityResponses(model, posts);
  }

  void emitAll(NameSampler sampler, Set<String> users) {
    NameSampler.appendUnknown(users).forEach(user -> selectResponses(user).emitFollows(user));
    List<String> sampledUsers = NameSampler.appendUnknown(sampler.sample(users, "users"));
    for (int i = 0; i < sampledUsers.size(); i++) {
      String user = sampledUsers.get(i);
      String other = sampledUsers.get((i + 1) % sampledUsers.size());
      selectResponses(user).emitFeeds(user, i % 3 == 0 ? null : i % 3 == 1 ? user : other);
      selectResponses(user).emitActivity(user);
      selectResponses(user).emitSuggestions(user, null);
      selectResponses(user, other).emitRelations(user, other);
      for (String followee : FOLLOWEE_SAMPLER.sample(following.getAllTargets(user), user)) {
        selectResponses(user, followee).emitRelations(user, followee);
        if (following.isActive(user, followee)) {
          selectResponses(user, followee).emitSuggestions(user, followee);
        }
      }
    }
  }

  /** Returns the responses of an empty model if any of {@code users} is erased. */
  private ExpectedUserResponses selectResponses(String... users) {
    if (Stream.of(users).noneMatch(model.visibility::isErased)) {
      return this;
    }
    ReferenceModel emptyModel = new ReferenceModel(model.settings);
    return new ExpectedUserResponses(emptyModel, new PostViews(emptyModel), sink);
  }

  private void emitFollows(String user) {
    Map<String, Long> followed = following.getActiveTargets(user);
    Map<String, Long> followedBy = followers.getActiveTargets(user);
    sink.accept(
        new SingleObject(
            RequestTarget.of("users", user),
            Map.of(
                "user",
                user,
                "followers",
                followedBy.size(),
                "following",
                followed.size(),
                "karma",
                activity.getKarma(user),
                "posts",
                posts.findByAuthor(user, false).size())));
    Map.of(
            "following",
            followed,
            "followers",
            followedBy,
            "blocks",
            model.visibility.blocks.getActiveTargets(user),
            "mutes",
            model.visibility.mutes.getActiveTargets(user))
        .forEach(
            (list, times) ->
                sink.accept(
                    toTimestampedUserList(
                        RequestTarget.of("users", user, list), times, model.visibility)));
  }

  private void emitActivity(String user) {
    sink.accept(activity.listVotes(user));
    sink.accept(activity.listLikes(user));
    sink.accept(new ExpectedNotificationResponses(model, posts, followers).listNotifications(user));
  }

  private void emitFeeds(String user, @Nullable String viewer) {
    List<ScoredPost> received = new ArrayList<>();
    following
        .getActiveTargets(user)
        .keySet()
        .forEach(author -> received.addAll(posts.findByAuthor(author, false)));
    Stream<ScoredPost> withOwn =
        Stream.concat(received.stream(), posts.findByAuthor(user, false).stream());
    int size = model.settings.getTimelineSize();
    Predicate<ScoredPost> visible =
        entry -> posts.isVisibleTo(user, entry) && posts.isVisibleTo(viewer, entry);
    Map.of(
            "posts",
            sortNewestFirst(posts.findByAuthor(user, false).stream()),
            "replies",
            sortNewestFirst(posts.findByAuthor(user, true).stream()),
            "mentions",
            sortNewestFirst(posts.findByMention(user).stream()).filter(visible),
            "inbox",
            sortNewestFirst(received.stream()).filter(visible).limit(size),
            "timeline",
            sortNewestFirst(withOwn).filter(visible).limit(size))
        .forEach(
            (feed, entries) ->
                sink.accept(
                    posts.toPagedList(
                        RequestTarget.of("users", user, feed),
                        entries,
                        viewer,
                        feed.equals("posts") || feed.equals("replies") ? null : user)));
  }

  private static Stream<ScoredPost> sortNewestFirst(Stream<ScoredPost> entries) {
    return entries.sorted(PostViews.descendingBy(ScoredPost::time));
  }

  private void emitRelations(String u, String v) {
    sink.accept(
        new SingleObject(
            RequestTarget.of("users", u, "following", v),
            Map.of(
                "following", following.isActive(u, v), "followed_by", following.isActive(v, u))));
    sink.accept(
        toUserList(
            RequestTarget.of("users", u, "common", v),
            filterFollowees(u, w -> following.isActive(v, w))));
    sink.accept(
        toUserList(
            RequestTarget.of("users", u, "via", v),
            filterFollowees(u, w -> following.isActive(w, v))));
  }

  private List<String> filterFollowees(String user, Predicate<String> filter) {
    return following.getActiveTargets(user).keySet().stream()
        .filter(filter.and(followee -> !model.visibility.isHidden(followee)))
        .sorted(Comparators.UTF8_ORDER)
        .toList();
  }

  private void emitSuggestions(String user, @Nullable String via) {
    Map<String, Long> mutual = new HashMap<>();
    for (String intermediary : via == null ? getNewestFollowees(user) : List.of(via)) {
      for (String candidate : getNewestFollowees(intermediary)) {
        if (!candidate.equals(user)
            && !following.isActive(user, candidate)
            && model.visibility.isVisibleTo(user, candidate)) {
          mutual.merge(candidate, 1L, Long::sum);
        }
      }
    }
    sink.accept(
        PagedList.of(
            RequestTarget.of("users", user, "suggestions").withParameter("via", via),
            Comparators.sortByValueDescending(mutual),
            entry -> Map.of("user", entry.getKey(), "mutual", entry.getValue())));
  }

  private List<String> getNewestFollowees(String user) {
    return Comparators.sortByValueDescending(following.getActiveTargets(user)).stream()
        .limit(MAX_FOLLOWS_PER_HOP)
        .map(Map.Entry::getKey)
        .toList();
  }

  static PagedList toUserList(RequestTarget route, List<String> names) {
    return PagedList.of(route, names, name -> Map.of("user", name));
  }

  static PagedList toTimestampedUserList(
      RequestTarget route, Map<String, Long> times, VisibilityModel visibility) {
    return PagedList.of(
            route,
            Comparators.sortByValueDescending(times).stream()
                .filter(entry -> !visibility.isHidden(entry.getKey()))
                .toList(),
            entry ->
                Map.of(
                    "user", entry.getKey(),
                    "time", Instant.ofEpochMilli(entry.getValue()).toString()))
        .withExtraFields(Map.of("total", times.size()));
  }
}
