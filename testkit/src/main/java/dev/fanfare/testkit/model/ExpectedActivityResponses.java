package dev.fanfare.testkit.model;

import dev.fanfare.events.Vote;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The expected votes, likes and karma of users. */
final class ExpectedActivityResponses {
  private final ReferenceModel model;
  private final RelationModel likesByUser;
  private final Map<String, List<PostModel.Timestamped<Vote>>> votesByUser = new HashMap<>();
  private final Map<String, Long> karmaByUser = new HashMap<>();
  private final Set<String> hiddenPosts = new HashSet<>();

  ExpectedActivityResponses(ReferenceModel model, PostViews posts) {
    this.model = model;
    likesByUser = model.likes.invert();
    for (PostViews.ScoredPost entry : posts.getAll()) {
      String id = entry.post().post();
      karmaByUser.merge(entry.post().user(), entry.votes(), Long::sum);
      if (model.visibility.isHidden(entry.post().user())) {
        hiddenPosts.add(id);
      }
      model
          .posts
          .getLatestVotes(id)
          .forEach(
              (voter, vote) ->
                  votesByUser.computeIfAbsent(voter, unused -> new ArrayList<>()).add(vote));
    }
  }

  long getKarma(String user) {
    return karmaByUser.getOrDefault(user, 0L);
  }

  ExpectedResponse listVotes(String user) {
    return ExpectedResponse.PagedList.of(
        RequestTarget.of("users", user, "votes"),
        votesByUser.getOrDefault(user, List.of()).stream()
            .filter(vote -> vote.value().value() != 0 && !hiddenPosts.contains(vote.value().post()))
            .sorted(
                Comparators.descendingBy(PostModel.Timestamped::time, vote -> vote.value().post()))
            .toList(),
        vote ->
            Map.of(
                "post",
                vote.value().post(),
                "value",
                vote.value().value(),
                "time",
                Instant.ofEpochMilli(vote.time()).toString()));
  }

  ExpectedResponse listLikes(String user) {
    return ExpectedResponse.PagedList.of(
        RequestTarget.of("users", user, "likes"),
        Comparators.sortByValueDescending(likesByUser.getActiveTargets(user)).stream()
            .filter(
                like ->
                    !model.posts.isDeleted(like.getKey()) && !hiddenPosts.contains(like.getKey()))
            .toList(),
        like ->
            Map.of(
                "post", like.getKey(), "time", Instant.ofEpochMilli(like.getValue()).toString()));
  }
}
