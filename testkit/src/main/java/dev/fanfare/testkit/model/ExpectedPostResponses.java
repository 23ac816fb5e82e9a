package dev.fanfare.testkit.model;

import static java.util.stream.Collectors.toSet;

import dev.fanfare.testkit.model.ExpectedResponse.NotFound;
import dev.fanfare.testkit.model.ExpectedResponse.SingleObject;
import dev.fanfare.testkit.model.PostViews.ScoredPost;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The expected responses under {@code /posts} and {@code /links}. */
record ExpectedPostResponses(
    ReferenceModel model, PostViews posts, Consumer<ExpectedResponse> sink) {

  /** Samples users per post, since all pairs would be too many even for a small test. */
  private static final NameSampler USER_SAMPLER = new NameSampler(2);

  void emitAll(NameSampler sampler, Set<String> users) {
    new ExpectedRankingResponses(model, posts, sink).emitAll(users);

    Set<String> ids = new HashSet<>(model.posts.getAllIds());
    ids.addAll(model.likes.getSources());
    for (String id : NameSampler.appendUnknown(sampler.sample(ids, "posts"))) {
      emitPost(id);
      emitLikes(id);
    }
    emitLinks(sampler);
  }

  private void emitPost(String id) {
    RequestTarget route = RequestTarget.of("posts", id);
    ScoredPost entry = posts.findById(id);
    if (entry == null) {
      sink.accept(new NotFound(route));
      return;
    }
    sink.accept(new SingleObject(route, posts.toPostJson(entry, null)));
    for (String voter : USER_SAMPLER.sample(entry.snapshot().currentVotes().keySet(), id)) {
      sink.accept(
          model.visibility.isBlocked(voter, entry.post().user())
              ? new NotFound(route.withParameter("viewer", voter))
              : new SingleObject(
                  route.withParameter("viewer", voter),
                  posts.toPostJson(
                      entry,
                      voter,
                      original ->
                          posts.isVisibleTo(null, original)
                              && !model.visibility.isBlocked(voter, original.post().user()))));
    }
  }

  private void emitLikes(String id) {
    Map<String, Long> likers =
        model.posts.isDeleted(id) ? Map.of() : model.likes.getActiveTargets(id);
    sink.accept(
        ExpectedUserResponses.toTimestampedUserList(
            RequestTarget.of("posts", id, "likes"), likers, model.visibility));
    List<String> sampledUsers = USER_SAMPLER.sample(model.likes.getAllTargets(id), id);
    for (String user : sampledUsers.isEmpty() ? List.of(NameSampler.UNKNOWN_NAME) : sampledUsers) {
      sink.accept(
          new SingleObject(
              RequestTarget.of("posts", id, "likes", user),
              Map.of("liked", likers.containsKey(user) && !model.visibility.isErased(user))));
    }
  }

  private void emitLinks(NameSampler sampler) {
    Set<String> liveUrls =
        posts.getAll().stream()
            .filter(entry -> posts.isVisibleTo(null, entry))
            .flatMap(entry -> entry.urls().stream())
            .collect(toSet());
    for (String url :
        NameSampler.appendUnknown(sampler.sample(model.posts.getAllUrls(), "links"))) {
      RequestTarget route = RequestTarget.of("links", TextEntityModel.computeShortCode(url));
      sink.accept(
          liveUrls.contains(url)
              ? new SingleObject(route, PostViews.toLinkJson(url))
              : new NotFound(route));
    }
  }
}
