package dev.fanfare.testkit.model;

import static java.util.stream.Collectors.toSet;

import dev.fanfare.testkit.model.PostViews.ScoredPost;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The expected responses of {@code /posts}: rankings, their filters, and lookups by id. */
record ExpectedRankingResponses(
    ReferenceModel model, PostViews posts, Consumer<ExpectedResponse> sink) {
  private static final Map<String, ToLongFunction<ScoredPost>> SORTS =
      Map.of(
          "score",
          ScoredPost::score,
          "new",
          ScoredPost::time,
          "top",
          ScoredPost::votes,
          "likes",
          ScoredPost::likes);

  private static final NameSampler FILTER_SAMPLER = new NameSampler(2);

  /** Fewer ids than the default limit of other lists, which the verifier assumes. */
  private static final NameSampler ID_SAMPLER = new NameSampler(20);

  /** The query parameters that select posts. Null is an absent parameter. */
  private record Selection(
      @Nullable String group,
      @Nullable String tag,
      @Nullable Instant since,
      @Nullable Instant until) {
    static final Selection ALL = new Selection(null, null, null, null);

    boolean includes(ScoredPost entry) {
      return entry.post().replyTo() == null
          && entry.post().repostOf() == null
          && (group == null || entry.groups().contains(group))
          && (tag == null || TextEntityModel.extractHashtags(entry.plainText()).contains(tag))
          && (since == null || entry.time() >= since.toEpochMilli())
          && (until == null || entry.time() < until.toEpochMilli());
    }
  }

  void emitAll(Set<String> users) {
    for (Selection selection : listSelections()) {
      SORTS.keySet().forEach(sort -> emitRanking(sort, selection, null));
    }
    emitLookup(null);
    for (String viewer : FILTER_SAMPLER.sample(users, "viewers")) {
      emitRanking(null, Selection.ALL, viewer);
      emitLookup(viewer);
    }
  }

  private List<Selection> listSelections() {
    Set<String> groups =
        posts.getAll().stream().flatMap(entry -> entry.groups().stream()).collect(toSet());
    Set<String> tags =
        posts.getAll().stream()
            .flatMap(entry -> TextEntityModel.extractHashtags(entry.plainText()).stream())
            .collect(toSet());
    List<Selection> selections = new ArrayList<>(List.of(Selection.ALL));
    NameSampler.appendUnknown(groups)
        .forEach(group -> selections.add(new Selection(group, null, null, null)));
    NameSampler.appendUnknown(FILTER_SAMPLER.sample(tags, "tags"))
        .forEach(tag -> selections.add(new Selection(null, tag, null, null)));

    // The bounds are times of posts, to test that one is inclusive and the other exclusive.
    List<Instant> times =
        posts.getAll().stream().map(entry -> Instant.ofEpochMilli(entry.time())).sorted().toList();
    if (!times.isEmpty()) {
      Instant since = times.get(times.size() / 4);
      Instant until = times.get(3 * times.size() / 4);
      String group = groups.stream().min(String::compareTo).orElse(null);
      selections.add(new Selection(null, null, since, until));
      selections.add(new Selection(group, null, since, null));
      selections.add(new Selection(group, "kafka", null, until));
    }
    return selections;
  }

  private void emitRanking(@Nullable String sort, Selection selection, @Nullable String viewer) {
    Stream<ScoredPost> ranked =
        posts.getAll().stream()
            .filter(selection::includes)
            .filter(entry -> !"likes".equals(sort) || entry.likes() > 0)
            .sorted(
                PostViews.descendingBy(
                    SORTS.getOrDefault(String.valueOf(sort), ScoredPost::score)));
    RequestTarget route =
        RequestTarget.of("posts")
            .withParameter("sort", sort)
            .withParameter("group", selection.group())
            .withParameter("tag", selection.tag())
            .withParameter("since", selection.since())
            .withParameter("until", selection.until());
    sink.accept(posts.toPagedList(route, ranked, viewer));
  }

  private void emitLookup(@Nullable String viewer) {
    RequestTarget route = RequestTarget.of("posts");
    List<ScoredPost> found = new ArrayList<>();
    for (String id : NameSampler.appendUnknown(ID_SAMPLER.sample(model.posts.getAllIds(), "ids"))) {
      route = route.withParameter("id", id);
      Optional.ofNullable(posts.findById(id)).ifPresent(found::add);
    }
    sink.accept(posts.toPagedList(route, found.stream(), viewer));
  }
}
