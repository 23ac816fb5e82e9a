package dev.fanfare.testkit.model;

import dev.fanfare.events.Code;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostEdit;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Vote;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stores every post, edit, delete and vote, and computes a post's state from them on read. */
final class PostModel {
  record Timestamped<T>(T value, long time) {}

  /** A post with all edits applied, and each user's current vote. */
  record PostSnapshot(Post post, long time, Map<String, Long> currentVotes) {
    long countUpvotes() {
      return countVotes(post.up(), 1);
    }

    long countDownvotes() {
      return countVotes(post.down(), -1);
    }

    private long countVotes(@Nullable Long start, long value) {
      return Objects.requireNonNullElse(start, 0L)
          + currentVotes.values().stream().filter(vote -> vote == value).count();
    }
  }

  private final Settings settings;
  private final Map<String, Timestamped<Post>> published = new HashMap<>();
  private final Map<String, List<Timestamped<PostEdit>>> edits = new HashMap<>();
  private final Map<String, List<Timestamped<Vote>>> votes = new HashMap<>();
  private final Set<String> deleted = new HashSet<>();
  private final Set<String> allUrls = new HashSet<>();

  PostModel(Settings settings) {
    this.settings = settings;
  }

  void publish(Post post, long time) {
    allUrls.addAll(TextEntityModel.extractUrls(post.title(), post.content(), post.link()));
    Timestamped<Post> incoming = new Timestamped<>(post, time);
    Timestamped<Post> first = published.putIfAbsent(post.post(), incoming);
    if (first != null && !isDuplicate(incoming, first) && !isDeleted(post.post())) {
      throw new Refusal(Code.POST_EXISTS, post.post());
    }
  }

  /**
   * Returns true if the time and every field present in {@code second} equal those of {@code
   * first}.
   */
  private static boolean isDuplicate(Timestamped<Post> second, Timestamped<Post> first) {
    return second.time == first.time
        && listPresentFields(first.value).containsAll(listPresentFields(second.value));
  }

  private static List<Object> listPresentFields(Post post) {
    List<Object> fields = new ArrayList<>();
    post.fields(
        (field, value) -> {
          if (value != null) {
            fields.add(Map.entry(field, value));
          }
        });
    return fields;
  }

  void edit(PostEdit edit, long time) {
    allUrls.addAll(TextEntityModel.extractUrls(edit.title(), edit.content(), edit.link()));
    edits.computeIfAbsent(edit.post(), id -> new ArrayList<>()).add(new Timestamped<>(edit, time));
  }

  void delete(String id) {
    deleted.add(id);
  }

  void vote(Vote vote, long time) {
    Timestamped<Post> post = published.get(vote.post());
    if (post != null && !isDeleted(vote.post()) && !isVotingOpen(post, time)) {
      throw new Refusal(Code.VOTING_CLOSED, vote.post());
    }
    votes.computeIfAbsent(vote.post(), id -> new ArrayList<>()).add(new Timestamped<>(vote, time));
  }

  /**
   * Returns true if the post was both published and deleted. While a delete is pending, the id can
   * still be liked.
   */
  boolean isDeleted(String id) {
    return deleted.contains(id) && published.containsKey(id);
  }

  /** Returns every post id that an event referenced, whether or not the post is live. */
  Set<String> getAllIds() {
    Set<String> ids = new HashSet<>(deleted);
    ids.addAll(published.keySet());
    ids.addAll(edits.keySet());
    ids.addAll(votes.keySet());
    return ids;
  }

  /** Returns every URL that an event contained, whether or not a live post still contains it. */
  Set<String> getAllUrls() {
    return allUrls;
  }

  Optional<PostSnapshot> findLivePost(String id) {
    Timestamped<Post> first = published.get(id);
    return first == null || isDeleted(id)
        ? Optional.empty()
        : Optional.of(
            new PostSnapshot(applyEdits(first.value), first.time, computeCurrentVotes(first)));
  }

  private Post applyEdits(Post post) {
    List<Timestamped<PostEdit>> history = sortByTime(edits.get(post.post()));
    return new Post(
        post.user(),
        post.post(),
        getLatestValue(post.title(), history, PostEdit::title),
        getLatestValue(post.content(), history, PostEdit::content),
        getLatestValue(post.link(), history, PostEdit::link),
        getLatestValue(post.mentions(), history, PostEdit::mentions),
        getLatestValue(post.data(), history, PostEdit::data),
        history.stream().anyMatch(edit -> edit.value.groups() != null) ? null : post.group(),
        post.up(),
        post.down(),
        getLatestValue(post.format(), history, PostEdit::format),
        getLatestValue(post.groups(), history, PostEdit::groups),
        post.replyTo(),
        post.repostOf());
  }

  private static <T> @Nullable T getLatestValue(
      @Nullable T original,
      List<Timestamped<PostEdit>> history,
      Function<PostEdit, @Nullable T> field) {
    T value = original;
    for (Timestamped<PostEdit> edit : history) {
      T editedValue = field.apply(edit.value);
      value = editedValue == null ? value : editedValue;
    }
    return value;
  }

  private Map<String, Long> computeCurrentVotes(Timestamped<Post> post) {
    Map<String, Long> currentVotes = new HashMap<>();
    if (post.value.up() == null && post.value.down() == null) {
      currentVotes.put(post.value.user(), 1L);
    }
    getLatestVotes(post.value.post())
        .forEach((voter, vote) -> currentVotes.put(voter, vote.value.value()));
    return currentVotes;
  }

  /** Returns the latest accepted vote event of each voter of the live post {@code id}. */
  Map<String, Timestamped<Vote>> getLatestVotes(String id) {
    Map<String, Timestamped<Vote>> latestVotes = new HashMap<>();
    for (Timestamped<Vote> vote : sortByTime(votes.get(id))) {
      if (isVotingOpen(Objects.requireNonNull(published.get(id)), vote.time)) {
        latestVotes.put(vote.value.user(), vote);
      }
    }
    return latestVotes;
  }

  private boolean isVotingOpen(Timestamped<Post> post, long time) {
    return settings.getVotingPeriodMillis() == 0
        || time - post.time <= settings.getVotingPeriodMillis();
  }

  /** Sorts by event time. The sort is stable, so ties remain in log order. */
  private static <T> List<Timestamped<T>> sortByTime(@Nullable List<Timestamped<T>> inLogOrder) {
    return inLogOrder == null
        ? List.of()
        : inLogOrder.stream().sorted(Comparator.comparingLong(Timestamped::time)).toList();
  }
}
