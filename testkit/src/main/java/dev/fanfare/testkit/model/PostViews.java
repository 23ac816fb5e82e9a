package dev.fanfare.testkit.model;

import dev.fanfare.events.Post;
import dev.fanfare.events.ScoreFormula;
import dev.fanfare.testkit.model.ExpectedResponse.PagedList;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The live posts, computed once and indexed, and their JSON representation. */
final class PostViews {
  record ScoredPost(
      PostModel.PostSnapshot snapshot, Post plainText, long votes, long score, long likes) {
    Post post() {
      return snapshot.post();
    }

    long time() {
      return snapshot.time();
    }

    List<String> groups() {
      return Stream.concat(
              Stream.ofNullable(post().group()),
              Stream.ofNullable(post().groups()).flatMap(List::stream))
          .distinct()
          .toList();
    }

    List<String> urls() {
      return TextEntityModel.extractUrls(plainText.title(), plainText.content(), plainText.link());
    }
  }

  private final ReferenceModel model;
  private final Map<String, ScoredPost> byId = new HashMap<>();
  private final Map<String, List<ScoredPost>> byAuthor = new HashMap<>();
  private final Map<String, List<ScoredPost>> byMention = new HashMap<>();
  private final Map<String, List<ScoredPost>> byParent = new HashMap<>();
  private final Map<String, List<ScoredPost>> byOriginal = new HashMap<>();

  PostViews(ReferenceModel model) {
    this.model = model;
    for (String id : model.posts.getAllIds()) {
      model.posts.findLivePost(id).ifPresent(this::add);
    }
  }

  private void add(PostModel.PostSnapshot snapshot) {
    Post post = snapshot.post();
    long votes = snapshot.countUpvotes() - snapshot.countDownvotes();
    long score = Math.floorDiv(snapshot.time(), 1000) + computePoints(votes);
    ScoredPost entry =
        new ScoredPost(
            snapshot,
            TextEntityModel.toPlainText(post, model.settings),
            votes,
            score,
            model.likes.getActiveTargets(post.post()).size());
    byId.put(post.post(), entry);
    if (post.replyTo() != null) {
      byParent.computeIfAbsent(post.replyTo(), id -> new ArrayList<>()).add(entry);
    }
    if (post.repostOf() != null) {
      byOriginal.computeIfAbsent(post.repostOf(), id -> new ArrayList<>()).add(entry);
    }
    byAuthor.computeIfAbsent(post.user(), user -> new ArrayList<>()).add(entry);
    for (String mentioned : TextEntityModel.extractMentions(entry.plainText())) {
      byMention.computeIfAbsent(mentioned, user -> new ArrayList<>()).add(entry);
    }
  }

  private long computePoints(long votes) {
    if (model.settings.getScoreFormula() == ScoreFormula.LINEAR) {
      return model.settings.getVotePoints() * votes;
    }
    return votes == 0
        ? 0
        : Long.signum(votes) * Math.round(45_000 * Math.log10((double) Math.abs(votes)));
  }

  Collection<ScoredPost> getAll() {
    return byId.values();
  }

  /** Returns the post, or null if it is not live or its author is banned or erased. */
  @Nullable ScoredPost findById(String id) {
    ScoredPost entry = byId.get(id);
    return entry != null && isVisibleTo(null, entry) ? entry : null;
  }

  boolean isVisibleTo(@Nullable String viewer, ScoredPost entry) {
    ScoredPost original = byId.get(entry.post().repostOf());
    return model.visibility.isVisibleTo(viewer, entry.post().user())
        && (original == null || !model.visibility.isExcluded(viewer, original.post().user()));
  }

  List<ScoredPost> findReplies(String id) {
    return byParent.getOrDefault(id, List.of());
  }

  List<ScoredPost> findReposts(String id) {
    return byOriginal.getOrDefault(id, List.of());
  }

  /** Returns the ids that have live replies, whether or not they are posts. */
  Set<String> getParentIds() {
    return byParent.keySet();
  }

  /**
   * Returns the replies of {@code author} if {@code replies} is true, and their other posts
   * otherwise.
   */
  List<ScoredPost> findByAuthor(String author, boolean replies) {
    return findByAuthor(author).stream()
        .filter(entry -> (entry.post().replyTo() != null) == replies)
        .toList();
  }

  List<ScoredPost> findByAuthor(String author) {
    return byAuthor.getOrDefault(author, List.of());
  }

  List<ScoredPost> findByMention(String user) {
    return byMention.getOrDefault(user, List.of());
  }

  Stream<String> streamReferencedUsers() {
    return Stream.concat(byAuthor.keySet().stream(), byMention.keySet().stream());
  }

  static Comparator<ScoredPost> descendingBy(ToLongFunction<ScoredPost> sortKey) {
    return Comparators.descendingBy(sortKey, entry -> entry.post().post());
  }

  PagedList toPagedList(RequestTarget route, Stream<ScoredPost> sorted, @Nullable String viewer) {
    return toPagedList(route, sorted, viewer, null);
  }

  /**
   * Returns a list of the feed of {@code owner}, whose blocks and mutes also apply to originals.
   */
  PagedList toPagedList(
      RequestTarget route,
      Stream<ScoredPost> sorted,
      @Nullable String viewer,
      @Nullable String owner) {
    return PagedList.of(
        route.withParameter("viewer", viewer),
        sorted.filter(entry -> isVisibleTo(viewer, entry)).toList(),
        entry ->
            toPostJson(
                entry,
                viewer,
                original -> isVisibleTo(viewer, original) && isVisibleTo(owner, original)));
  }

  /** Returns the JSON of {@code entry} in a list. */
  Map<String, @Nullable Object> toPostJson(ScoredPost entry, @Nullable String viewer) {
    return toPostJson(entry, viewer, original -> isVisibleTo(viewer, original));
  }

  Map<String, @Nullable Object> toPostJson(
      ScoredPost entry, @Nullable String viewer, Predicate<ScoredPost> isOriginalVisible) {
    ScoredPost original = byId.get(entry.post().repostOf());
    Map<String, @Nullable Object> json = toFlatPostJson(entry, viewer);
    if (original != null && isOriginalVisible.test(original)) {
      json.put("original", toFlatPostJson(original, viewer));
    }
    return json;
  }

  private Map<String, @Nullable Object> toFlatPostJson(ScoredPost entry, @Nullable String viewer) {
    Post post = entry.post();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("id", post.post());
    json.put("user", post.user());
    json.put("time", Instant.ofEpochMilli(entry.time()).toString());
    json.put("title", post.title());
    json.put("content", post.content());
    json.put("format", Objects.toString(post.format(), null));
    json.put("link", post.link());
    json.put("group", entry.groups().stream().findFirst().orElse(null));
    json.put("groups", entry.groups());
    json.put("data", post.data());
    json.put("votes", entry.votes);
    json.put("up", entry.snapshot.countUpvotes());
    json.put("down", entry.snapshot.countDownvotes());
    json.put("score", entry.score);
    json.put("likes", entry.likes);
    json.put("reply_to", post.replyTo());
    json.put("repost_of", post.repostOf());
    json.put("replies", findReplies(post.post()).size());
    json.put("reposts", findReposts(post.post()).size());
    json.put("original", null);
    json.put("mentions", TextEntityModel.extractMentions(entry.plainText()));
    json.put("hashtags", TextEntityModel.extractHashtags(entry.plainText()));
    json.put("links", entry.urls().stream().map(PostViews::toLinkJson).toList());
    json.put("viewer", viewer == null ? null : toViewerJson(viewer, entry));
    return json;
  }

  private Object toViewerJson(String viewer, ScoredPost entry) {
    if (model.visibility.isErased(viewer)) {
      return Map.of("vote", 0L, "liked", false);
    }
    return Map.of(
        "vote", entry.snapshot.currentVotes().getOrDefault(viewer, 0L),
        "liked", model.likes.isActive(entry.post().post(), viewer));
  }

  static Object toLinkJson(String url) {
    return Map.of("url", url, "short", "/s/" + TextEntityModel.computeShortCode(url));
  }
}
