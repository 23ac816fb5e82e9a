package dev.fanfare.testkit.model;

import dev.fanfare.testkit.model.ExpectedResponse.SingleObject;
import dev.fanfare.testkit.model.PostViews.ScoredPost;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The expected responses of {@code /posts/{post}/replies}. */
record ExpectedReplyResponses(PostViews posts, Consumer<ExpectedResponse> sink) {
  private static final List<String> SORTS = List.of("best", "top", "new", "old");
  private static final NameSampler VIEWER_SAMPLER = new NameSampler(1);

  /** With these values a response has at most 363 posts, so it is never truncated. */
  private static final int NESTED_LIMIT = 3;

  private static final int NESTED_DEPTH = 5;

  void emitAll(NameSampler sampler, Set<String> users) {
    for (String parent :
        NameSampler.appendUnknown(sampler.sample(posts.getParentIds(), "parents"))) {
      RequestTarget route = RequestTarget.of("posts", parent, "replies");
      for (String sort : SORTS) {
        sink.accept(
            posts.toPagedList(route.withParameter("sort", sort), sortReplies(parent, sort), null));
      }
      emitThread(parent, "best", null);
      for (String viewer : VIEWER_SAMPLER.sample(users, parent)) {
        sink.accept(posts.toPagedList(route, sortReplies(parent, "best"), viewer));
        emitThread(parent, SORTS.get(Math.floorMod(parent.hashCode(), SORTS.size())), viewer);
      }
    }
  }

  private void emitThread(String root, String sort, @Nullable String viewer) {
    sink.accept(
        new SingleObject(
            RequestTarget.of("posts", root, "replies")
                .withParameter("sort", sort)
                .withParameter("depth", NESTED_DEPTH)
                .withParameter("limit", NESTED_LIMIT)
                .withParameter("viewer", viewer),
            toListJson(root, root, sort, viewer, NESTED_DEPTH)));
  }

  private Object toListJson(
      String root, String parent, String sort, @Nullable String viewer, int depth) {
    List<ScoredPost> replies =
        sortReplies(parent, sort)
            .filter(reply -> posts.isVisibleTo(viewer, reply) && !reply.post().post().equals(root))
            .toList();
    List<Object> items = new ArrayList<>();
    for (ScoredPost reply : replies.subList(0, Math.min(NESTED_LIMIT, replies.size()))) {
      Map<String, @Nullable Object> item = posts.toPostJson(reply, viewer);
      item.put(
          "children",
          depth == 1 ? null : toListJson(root, reply.post().post(), sort, viewer, depth - 1));
      items.add(item);
    }
    Map<String, @Nullable Object> json = new HashMap<>(Map.of("items", items));
    if (replies.size() <= NESTED_LIMIT) {
      json.put("next", null);
    }
    return json;
  }

  private Stream<ScoredPost> sortReplies(String parent, String sort) {
    return posts.findReplies(parent).stream()
        .sorted(
            PostViews.descendingBy(
                reply ->
                    switch (sort) {
                      // The bits of non-negative doubles have the order of their values.
                      case "best" ->
                          Double.doubleToLongBits(computeWilsonLowerBound(reply.snapshot()));
                      case "top" -> reply.votes();
                      case "new" -> reply.time();
                      default -> -reply.time();
                    }));
  }

  private static double computeWilsonLowerBound(PostModel.PostSnapshot reply) {
    if (reply.countUpvotes() == 0) {
      return 0;
    }
    double z = 1.281551565545;
    double n = (double) reply.countUpvotes() + reply.countDownvotes();
    double p = reply.countUpvotes() / n;
    return (p + z * z / (2 * n) - z * Math.sqrt((p * (1 - p) + z * z / (4 * n)) / n))
        / (1 + z * z / n);
  }
}
