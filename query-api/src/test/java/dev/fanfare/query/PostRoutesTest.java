package dev.fanfare.query;

import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static dev.fanfare.testkit.http.ApiClient.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.events.Post;
import dev.fanfare.features.likes.LikeSchema;
import dev.fanfare.features.links.LinkSchema;
import dev.fanfare.features.posts.PostBody;
import dev.fanfare.features.posts.PostFields;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.features.text.TextEntities;
import dev.fanfare.features.voting.VoteSchema;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PostRoutesTest {
  private final QueryApiFixture fixture = new QueryApiFixture();

  @AfterEach
  void closeFixture() {
    fixture.close();
  }

  @Test
  void postHasEveryField() {
    ObjectNode data = (ObjectNode) parseJson("{\"price\":1.10,\"none\":null}");
    Post post = new Post("ana", "a/b").withTitle("\"hi\"\n").withGroup("g").withData(data);
    fixture.putPost(post, 1_714_555_800_250L, 2);
    String url = "https://example.com/";
    fixture.put(
        PostSchema.BODIES,
        SHARD,
        "a/b",
        new PostBody(
            PostFields.of(post),
            new TextEntities(List.of("bo"), List.of("tag"), List.of(url)),
            TextEntities.NONE));
    fixture.commit();
    JsonNode expected =
        parseJson(
            """
            {"id":"a/b","user":"ana","time":"2024-05-01T09:30:00.250Z","title":"\\"hi\\"\\n",
             "content":null,"format":null,"link":null,"group":"g","groups":["g"],"data":{"price":1.10,"none":null},
             "votes":2,"up":2,"down":0,"score":1714556600,"likes":0,"mentions":["bo"],
             "reply_to":null,"repost_of":null,"replies":0,"reposts":0,
             "hashtags":["tag"],"links":[{"url":"https://example.com/","short":"/s/CODE"}]}
            """
                .replace("CODE", LinkSchema.computeCode(url)));
    assertThat(fixture.client.getJson("/v1/posts/a%2Fb")).isEqualTo(expected);
    assertThat(fixture.client.getJson("/v1/posts").get("items")).containsExactly(expected);
  }

  @Test
  void publicReadOmitsDataEvenAfterAnAuthenticatedRead() {
    fixture.putPost(
        new Post("ana", "p").withData((ObjectNode) parseJson("{\"a\":\"secret\"}")), 1, 1);
    fixture.commit();
    for (String target : List.of("/v1/posts", "/v1/posts/p")) {
      for (String mediaType : List.of("application/json", "text/csv, */*;q=0.1")) {
        assertThat(fixture.client.get(target, "Accept", mediaType).body()).contains("secret");
        assertThat(fixture.client.get(target, "Accept", mediaType, "Public", "1").body())
            .contains("ana")
            .doesNotContain("secret", "data");
      }
    }
  }

  @Test
  void viewerVoteIsZeroWithoutAVoteAndNullAfterVotersExpire() {
    PostState postState = fixture.putPost(new Post("ana", "p"), 1, 1).withLikeChange(1, 0);
    fixture.put(PostSchema.STATES, SHARD, "p", postState);
    fixture.put(LikeSchema.LIKERS, "p", "bo", 5L);
    fixture
        .getShardState("p")
        .putEntry(VoteSchema.BALLOTS, "bo", "p", new VoteSchema.Ballot(-1, 5));
    fixture.commit();
    assertThat(fetchViewerJson("bo")).isEqualTo("{\"vote\":-1,\"liked\":true}");
    assertThat(fetchViewerJson("cy")).isEqualTo("{\"vote\":0,\"liked\":false}");

    fixture.put(PostSchema.STATES, SHARD, "p", postState.withVotersPurged());
    fixture.commit();
    assertThat(fetchViewerJson("bo")).isEqualTo("{\"vote\":null,\"liked\":true}");
    assertThat(fixture.client.getJson("/v1/posts").at("/items/0").has("viewer")).isFalse();
  }

  private String fetchViewerJson(String user) {
    return fixture.client.getJson("/v1/posts?viewer=" + user).at("/items/0/viewer").toString();
  }

  @Test
  void onlyUnknownPostsLinksAndLotteriesReturn404() {
    fixture.put(PostSchema.STATES, SHARD, "x", PostState.UNSEEN.withLikeChange(1, 0));
    fixture.commit();
    for (String path : List.of("posts/x", "links/x", "lotteries/x", "lotteries/x/entrants")) {
      assertThat(fixture.client.get("/v1/" + path).status()).as(path).isEqualTo(404);
    }
    for (String path : List.of("posts/y/likes", "users/x/timeline", "users/x/cart", "boards/x")) {
      assertThat(fixture.client.getJson("/v1/" + path).get("items")).as(path).isEmpty();
    }
  }
}
