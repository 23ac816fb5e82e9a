package dev.fanfare.query;

import static dev.fanfare.query.QueryApiFixture.extractField;
import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Post;
import dev.fanfare.features.counters.CounterSchema;
import dev.fanfare.features.timelines.TimelineSchema;
import dev.fanfare.query.http.PageCursor;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.testkit.http.ApiResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PagingTest {
  /** UTF-16 order, UTF-8 byte order and locale collation each sort these characters differently. */
  private static final String[] CHARACTERS = {
    "a", "B", "_", "é", "\uFF5E", "\uD83D\uDE00", "{", ":"
  };

  private final QueryApiFixture fixture = new QueryApiFixture();

  @AfterEach
  void closeFixture() {
    fixture.close();
  }

  /** Commits posts with mostly tied vote counts, and returns their ids in sort=top order. */
  private List<String> commitTiedPosts() {
    List<ScoredMember> posts = new ArrayList<>();
    for (String first : CHARACTERS) {
      posts.add(new ScoredMember(1, first));
      for (String second : CHARACTERS) {
        for (String third : CHARACTERS) {
          posts.add(new ScoredMember(third.equals("a") ? 2 : 1, first + second + third));
        }
      }
    }
    posts.forEach(post -> fixture.putPost(new Post("ana", post.member()), 1000, post.score()));
    fixture.commit();
    return ScoredMember.toMembers(posts.stream().sorted(QueryApiFixture.RANKING_ORDER).toList());
  }

  @Test
  void tiesAreInDescendingByteOrderWithCursorsAndPageNumbers() {
    List<String> expectedIds = commitTiedPosts();
    assertThat(extractField(fixture.fetchAllItems("/v1/posts?sort=top&limit=7"), "id"))
        .isEqualTo(expectedIds);
    assertThat(extractField(fixture.fetchAllItems("/v1/posts?sort=top&limit=1000"), "id"))
        .isEqualTo(expectedIds);
    assertThat(
            extractField(fixture.client.getJson("/v1/posts?sort=top&page=20").get("items"), "id"))
        .isEqualTo(expectedIds.subList(475, 500));
    assertThat(fixture.client.getJson("/v1/posts?sort=top&page=400").toString())
        .isEqualTo("{\"items\":[],\"next\":null}");
  }

  @Test
  void cursorKeepsItsPositionWhenItsItemIsDeletedAndOthersAreInserted() {
    List<String> expectedIds = commitTiedPosts();
    List<String> actualIds = new ArrayList<>();
    String cursor = "";
    while (cursor != null) {
      JsonNode page = fixture.client.getJson("/v1/posts?sort=top&limit=9&cursor=" + cursor);
      actualIds.addAll(extractField(page.get("items"), "id"));
      cursor = page.get("next").textValue();
      fixture.deletePost("ana", actualIds.get(actualIds.size() - 1));
      fixture.putPost(new Post("ana", "above" + actualIds.size()), 1000, 3);
      fixture.commit();
    }
    assertThat(actualIds).isEqualTo(expectedIds);
  }

  @Test
  void pageIsFullWhenItsIndexStillContainsDeletedPosts() {
    for (long i = 0; i < 60; i++) {
      fixture.putPost(new Post("ana", "p" + i), i, 1);
      fixture.put(TimelineSchema.MENTIONS, "bo", "p" + i, i);
      if (i >= 3) {
        fixture.deletePost("ana", "p" + i);
      }
    }
    fixture.commit();
    assertThat(
            extractField(
                fixture.client.getJson("/v1/users/bo/mentions?limit=2").get("items"), "id"))
        .containsExactly("p2", "p1");
  }

  @Test
  void countersAreInAscendingByteOrderAndKeepAll64Bits() {
    for (String name : CHARACTERS) {

      fixture.put(CounterSchema.VALUES, SHARD, name, Long.MIN_VALUE + 1);
    }
    fixture.commit();
    List<JsonNode> counters = fixture.fetchAllItems("/v1/counters?limit=3");
    assertThat(extractField(counters, "counter"))
        .containsExactly(":", "B", "_", "a", "{", "é", "\uFF5E", "\uD83D\uDE00");
    assertThat(extractField(counters, "value")).containsOnly("-9223372036854775807");
    assertThat(fixture.client.get("/v1/counters/none").body())
        .isEqualTo("{\"counter\":\"none\",\"value\":0}");
  }

  @Test
  void invalidParameterErrorNamesTheParameter() {
    commitTiedPosts();
    String cursor = fixture.client.getJson("/v1/posts?sort=top").get("next").asText();
    Map.of(
            "/v1/posts?limit=1001",
            "limit",
            "/v1/posts?page=0",
            "page",
            "/v1/posts?page=401",
            "page",
            "/v1/posts?limit=1000&page=2147483647",
            "page",
            "/v1/posts?sort=top&page=2&cursor=" + cursor,
            "page",
            "/v1/posts?sort=new&cursor=" + cursor,
            "cursor",
            "/v1/posts?sort=top&cursor=" + cursor.substring(0, cursor.length() - 1),
            "cursor",
            "/v1/posts?cursor=%E4%B8%AD",
            "cursor",
            "/v1/boards/b?days=31",
            "days",
            "/v1/boards/b?date=2019-02-30",
            "date")
        .forEach(
            (target, parameter) -> {
              ApiResponse response = fixture.client.get(target);
              assertThat(response.status()).as(target).isEqualTo(400);
              assertThat(response.body()).as(target).contains(": \"" + parameter + "\"");
            });
  }

  @Test
  void cursorWithAnExtremePositionReturnsAPage() {
    commitTiedPosts();
    fixture.putFollow("bo", "ana", 1);
    fixture.put(TimelineSchema.PULLED, "bo", "ana", 0L);
    fixture.commit();
    Map<String, String> listIdsByPath =
        Map.of(
            "/v1/posts", "[ranked, score, null]",
            "/v1/users/bo/timeline", "[timeline, bo]",
            "/v1/boards/b", "[board, b, 1]",
            "/v1/boards/b/series", "[series, b, 1, []]");
    for (long score : new long[] {Long.MIN_VALUE, -1, Long.MAX_VALUE}) {
      int bucketIndex = score < 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE;
      PageCursor cursor = new PageCursor(new ScoredMember(score, "\0\r\n"), bucketIndex);
      listIdsByPath.forEach(
          (path, listId) ->
              assertThat(
                      fixture
                          .client
                          .getJson(path + "?cursor=" + cursor.encode(listId))
                          .has("items"))
                  .isTrue());
    }
  }
}
