package dev.fanfare.query;

import static dev.fanfare.query.QueryApiFixture.extractField;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Post;
import dev.fanfare.events.Setting;
import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.timelines.InboxCodec;
import dev.fanfare.features.timelines.TimelineSchema;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.testkit.servers.SharedServers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class UserRoutesTest {
  private static final int TIMELINE_SIZE = 20;

  private final QueryApiFixture fixture =
      new QueryApiFixture(
          SharedServers.getRedisUri(), Map.of(Setting.TIMELINE_SIZE, "" + TIMELINE_SIZE));

  @AfterEach
  void closeFixture() {
    fixture.close();
  }

  private void appendToInbox(String user, byte[] entry) {
    fixture.getShardState(user).append(TimelineSchema.INBOXES, user, entry);
  }

  @Test
  void timelineEqualsTheReferenceMergeForPushedPulledAndTrimmedPosts() {
    for (int seed = 0; seed < 25; seed++) {
      Random random = new Random(seed);
      String user = "u" + seed;
      long trimWatermark = seed % 3 == 0 ? InboxCodec.NO_WATERMARK : random.nextInt(45);
      List<ScoredMember> inboxPosts = new ArrayList<>();
      List<ScoredMember> timelinePosts = new ArrayList<>();
      for (int authorIndex = 0; authorIndex <= 1 + seed; authorIndex++) {
        String author = authorIndex == 0 ? user : user + "-" + authorIndex;
        boolean followed = authorIndex > 0 && random.nextInt(4) > 0;
        boolean pulled = followed && (seed > 22 || random.nextInt(3) == 0);
        if (followed) {
          fixture.putFollow(user, author, 1);
          fixture.put(TimelineSchema.PULLED, user, author, pulled ? 0L : null);
        } else if (authorIndex > 0) {
          fixture.put(FollowSchema.UNFOLLOWED, user, author, 1L);
        }
        for (int postIndex = random.nextInt(12); postIndex > 0; postIndex--) {
          ScoredMember post = new ScoredMember(random.nextInt(40), author + "-p" + postIndex);
          fixture.putPost(new Post(author, post.member()), post.score(), 1);
          boolean mustBeInInbox = followed && !pulled && post.score() > trimWatermark;
          for (int copyCount = (mustBeInInbox ? 1 : 0) + random.nextInt(2);
              authorIndex > 0 && copyCount > 0;
              copyCount--) {
            appendToInbox(user, InboxCodec.encodeEntry(post.score(), post.member()));
          }
          if (random.nextInt(4) == 0) {
            fixture.deletePost(author, post.member());
          } else if (authorIndex == 0 || followed) {
            (authorIndex == 0 ? timelinePosts : inboxPosts).add(post);
          }
        }
      }
      if (trimWatermark != InboxCodec.NO_WATERMARK) {
        appendToInbox(user, InboxCodec.encodeWatermark(trimWatermark));
      }
      fixture.commit();
      assertFeedEquals("/v1/users/" + user + "/inbox", inboxPosts);
      timelinePosts.addAll(inboxPosts);
      assertFeedEquals("/v1/users/" + user + "/timeline", timelinePosts);
    }
  }

  @Test
  void inboxIsCompleteWhenPulledAuthorsExceedOneRedisPage() {
    List<ScoredMember> posts = new ArrayList<>();
    for (int authorIndex = 0; authorIndex < 1010; authorIndex++) {
      String author = "a%04d".formatted(authorIndex);
      fixture.putFollow("ana", author, 1);
      fixture.put(TimelineSchema.PULLED, "ana", author, 0L);
      if (authorIndex % 50 == 0 || authorIndex > 1000) {
        fixture.putPost(new Post(author, "p" + authorIndex), authorIndex, 1);
        posts.add(new ScoredMember(authorIndex, "p" + authorIndex));
      }
    }
    fixture.commit();

    assertFeedEquals("/v1/users/ana/inbox", posts);
  }

  private void assertFeedEquals(String path, List<ScoredMember> posts) {
    List<String> expectedIds =
        ScoredMember.toMembers(
            posts.stream().sorted(QueryApiFixture.RANKING_ORDER).limit(TIMELINE_SIZE).toList());
    assertThat(extractField(fixture.fetchAllItems(path + "?limit=25"), "id"))
        .as(path)
        .isEqualTo(expectedIds);
    assertThat(extractField(fixture.fetchAllItems(path + "?limit=4"), "id"))
        .as(path)
        .isEqualTo(expectedIds);
    assertThat(extractField(fixture.client.getJson(path + "?limit=7&page=3").get("items"), "id"))
        .as(path)
        .isEqualTo(expectedIds.stream().skip(14).toList());
  }

  @Test
  void timelineSizeLimitAccountsForPostsAddedOrDeletedBeforeTheCursor() {
    for (int i = 100; i < 140; i++) {
      fixture.putPost(new Post("ana", "p" + i), i, 1);
    }
    fixture.commit();
    String target = "/v1/users/ana/timeline?limit=10";
    String cursor = fixture.client.getJson(target).get("next").asText();
    assertThat(extractField(fixture.fetchAllItems(target, cursor), "id"))
        .startsWith("p129")
        .endsWith("p120");

    IntStream.range(130, 135).forEach(i -> fixture.deletePost("ana", "p" + i));
    fixture.commit();
    assertThat(extractField(fixture.fetchAllItems(target, cursor), "id"))
        .startsWith("p129")
        .endsWith("p115");

    IntStream.range(140, 160).forEach(i -> fixture.putPost(new Post("ana", "p" + i), i, 1));
    fixture.commit();
    assertThat(fixture.fetchAllItems(target, cursor)).isEmpty();
  }

  @Test
  void relationQueriesMatchASmallFollowGraph() {
    Map.of("james", "lison peter king av", "lison", "james av cjk king", "av", "deer cjk king")
        .forEach(
            (user, targets) ->
                Stream.of(targets.split(" "))
                    .forEach(target -> fixture.putFollow(user, target, 1)));
    fixture.commit();
    assertThat(fetchUserNames("james/common/lison?limit=1")).containsExactly("av", "king");
    assertThat(fetchUserNames("james/via/king?limit=1")).containsExactly("av", "lison");
    assertThat(fetchUserNames("james/suggestions?via=lison")).containsExactly("cjk");
    assertThat(fixture.fetchAllItems("/v1/users/james/suggestions?limit=1").toString())
        .isEqualTo("[{\"user\":\"cjk\",\"mutual\":2}, {\"user\":\"deer\",\"mutual\":1}]");
    assertThat(fixture.client.get("/v1/users/james/following/av").body())
        .isEqualTo("{\"following\":true,\"followed_by\":false}");
  }

  @Test
  void onlySuggestionsAreLimitedToTheNewestThousandFollows() {
    List<String> commonTargets = new ArrayList<>();
    for (int i = 0; i < 2500; i++) {
      fixture.putFollow("ana", "f" + i, i);
      fixture.putFollow("f" + i, i < 1500 ? "too-old" : "f0", 1);
      if (i % 2 == 0) {
        fixture.putFollow("bo", "f" + i, 1);
        fixture.putFollow("f" + i, "new", 1);
        commonTargets.add("f" + i);
      }
    }
    fixture.commit();
    Collections.sort(commonTargets);
    assertThat(fetchUserNames("ana/common/bo?limit=500")).isEqualTo(commonTargets);
    assertThat(fetchUserNames("ana/via/new?limit=500")).isEqualTo(commonTargets);
    assertThat(fixture.fetchAllItems("/v1/users/ana/suggestions?limit=5").toString())
        .isEqualTo("[{\"user\":\"new\",\"mutual\":500}]");
  }

  private List<String> fetchUserNames(String target) {
    return extractField(fixture.fetchAllItems("/v1/users/" + target), "user");
  }
}
