package dev.fanfare.integration.rules;

import static dev.fanfare.integration.rules.ScenarioFixture.formatEach;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.testkit.http.ApiClient;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests replies, nested threads and reposts. */
class ReplyScenariosTest {
  @RegisterExtension static final ScenarioFixture fixture = new ScenarioFixture(Map.of());

  @Test
  void repliesAreCountedBeforeTheirParentArrivesAndOutliveIt() {
    fixture.sendAccepted(
        "{type:'post.delete', post:'early3'}"
            + formatReplies("early", "early1", "early2", "early3")
            + formatReplies("early1", "early11"));
    assertThat(listIds("posts/early/replies")).containsExactly("early2", "early1");
    fixture.sendAccepted("{type:'post', user:'asker', post:'early'}");
    assertThat(fixture.selectFields("posts/early", "replies reposts reply_to repost_of"))
        .isEqualTo("2 0 null null");
    assertThat(fixture.selectFields("posts/early1", "replies reply_to")).isEqualTo("1 early");
    fixture.sendAccepted("{type:'post.delete', post:'early1'}");
    assertThat(fixture.selectFields("posts/early", "replies")).isEqualTo("1");
    assertThat(describeThread("posts/early/replies?depth=3")).isEqualTo("[early2[]]");
    assertThat(listIds("posts/early1/replies")).containsExactly("early11");
  }

  @Test
  void replyIsListedOnlyUnderItsParentInMentionsAndInItsAuthorsReplies() {
    fixture.sendAccepted(
        "{type:'follow', user:'reader', target:'replier'}"
            + "{type:'post', user:'replier', post:'listed', reply_to:'x', group:'g', content:'@reader'}");
    for (String route :
        List.of("posts/x/replies", "users/reader/mentions", "users/replier/replies")) {
      assertThat(listIds(route)).as(route).containsExactly("listed");
    }
    for (String route :
        List.of(
            "posts?group=g",
            "users/reader/timeline",
            "users/replier/timeline",
            "users/replier/posts")) {
      assertThat(listIds(route)).as(route).isEmpty();
    }
    assertThat(fixture.selectFields("users/replier", "posts karma")).isEqualTo("0 1");
  }

  @Test
  void bestOrderIsTheWilsonLowerBoundAndFollowsVotes() {
    // The lower bounds are 0.378, 0.859, 0.580, 0 and 0.
    fixture.sendAccepted(
        formatEach(
            "{type:'post', user:'u', reply_to:'sorted', %s}",
            "post:'one', time:1",
            "post:'ten', up:10, time:2",
            "post:'split', up:600, down:400, time:3",
            "post:'none', up:0, time:4",
            "post:'worst', down:7, time:5"));
    assertThat(listIds("posts/sorted/replies"))
        .containsExactly("ten", "split", "one", "worst", "none");
    assertThat(listIds("posts/sorted/replies?sort=top"))
        .containsExactly("split", "ten", "one", "none", "worst");
    assertThat(listIds("posts/sorted/replies?sort=new"))
        .containsExactly("worst", "none", "split", "ten", "one");
    assertThat(listIds("posts/sorted/replies?sort=old"))
        .containsExactly("one", "ten", "split", "none", "worst");
    fixture.sendAccepted(formatEach("{type:'vote', user:'%s', post:'one', time:9}", "a", "b"));
    assertThat(listIds("posts/sorted/replies?limit=3")).containsExactly("ten", "one", "split");
  }

  @Test
  void cycleEndsAtTheRequestedPost() {
    fixture.sendAccepted(
        formatReplies("c1", "c2") + formatReplies("c2", "c3") + formatReplies("c3", "c1"));
    assertThat(describeThread("posts/c1/replies?depth=10")).isEqualTo("[c2[c3[]]]");
    assertThat(describeThread("posts/c1/replies?depth=2")).isEqualTo("[c2[c3]]");
  }

  @Test
  void nestedListsStayFullAndTheirCursorsContinueUnderTheirParent() {
    fixture.sendAccepted(
        formatReplies("full", "f")
            + formatReplies("f", "f1", "f2", "f3")
            + formatEach(
                "{type:'post', user:'troll', post:'spam%s', reply_to:'f'}",
                IntStream.range(0, 50).boxed().toArray())
            + "{type:'mute', user:'calm', target:'troll'} {type:'like', user:'calm', post:'f2'}");
    String route = "posts/full/replies?depth=2&limit=2&viewer=calm";
    assertThat(describeThread(route)).isEqualTo("[f[f3, f2]+]");
    assertThat(fixture.selectFields(route, "items/0/replies items/0/children/items/1/viewer/liked"))
        .isEqualTo("53 true");
    String cursor = fixture.selectFields(route, "items/0/children/next");
    assertThat(listIds("posts/f/replies?viewer=calm&cursor=" + cursor)).containsExactly("f1");
    assertThat(fixture.fetchStatusCode("posts/full/replies?cursor=" + cursor)).isEqualTo(400);
  }

  @Test
  void responseIsFilledBreadthFirstUpToAThousandPosts() {
    StringBuilder events = new StringBuilder(formatReplies("w139-139", "deep"));
    for (int parent = 100; parent < 140; parent++) {
      String id = "w" + parent;
      events
          .append(formatReplies("wide", id))
          .append(
              formatReplies(
                  id, IntStream.range(105, 140).mapToObj(child -> id + "-" + child).toArray()));
    }
    fixture.sendAccepted(events.toString());
    JsonNode page = fixture.fetchJson("posts/wide/replies?depth=3&limit=40");
    assertThat(page.findValues("id")).hasSize(1000);
    // 40 parents, 27 lists of 35, and 15 of the next.
    assertThat(page.at("/items/26/children/items")).hasSize(35);
    assertThat(page.at("/items/26/children/next").isNull()).isTrue();
    assertThat(listIds("posts/w112/replies?cursor=" + page.at("/items/27/children/next").asText()))
        .hasSize(20)
        .startsWith("w112-124");
    assertThat(page.at("/items/28/children/items")).isEmpty();
    assertThat(listIds("posts/w111/replies?cursor=" + page.at("/items/28/children/next").asText()))
        .startsWith("w111-139");
    assertThat(describeList(page.at("/items/0/children/items/0/children"))).isEqualTo("[]+");
  }

  @Test
  void repostEmbedsTheCurrentOriginalOneLevelDeep() {
    fixture.sendAccepted(
        "{type:'follow', user:'fan', target:'sharer'} {type:'post', user:'sharer', post:'share', repost_of:'source', group:'shares'} {type:'post', user:'other', post:'reshare', repost_of:'share'}");
    assertThat(fixture.selectFields("posts/share", "repost_of reposts original"))
        .isEqualTo("source 1 null");
    fixture.sendAccepted("{type:'post', user:'writer', post:'source', title:'old'}");
    assertThat(fixture.selectItemFields("users/fan/timeline", "id original/title original/reposts"))
        .containsExactly("share old 1");
    assertThat(listIds("posts?group=shares")).isEmpty();
    assertThat(fixture.fetchJson("posts/reshare").get("original").has("original")).isFalse();
    assertThat(fixture.fetchJson("posts/source").has("original")).isFalse();
    fixture.sendAccepted(
        "{type:'post.edit', post:'source', title:'new'} {type:'vote', user:'fan', post:'source'}");
    assertThat(
            fixture.selectItemFields(
                "users/sharer/posts?viewer=fan",
                "viewer/vote original/title original/votes original/viewer/vote"))
        .containsExactly("0 new 2 1");
    fixture.sendAccepted(
        "{type:'post.delete', post:'source'} {type:'post.delete', post:'reshare'}");
    assertThat(fixture.selectItemFields("users/fan/timeline", "id reposts original"))
        .containsExactly("share 0 null");
  }

  @Test
  void muteAndBlockHideRepostsButBanHidesOnlyTheOriginal() {
    fixture.sendAccepted(
        "{type:'post', user:'loud', post:'noise'} {type:'post', user:'echo', post:'echoed', repost_of:'noise'}"
            + formatEach("{type:'follow', user:'%s', target:'echo'}", "muter", "blocked", "neutral")
            + "{type:'mute', user:'muter', target:'loud'} {type:'block', user:'loud', target:'blocked'}");
    for (String user : List.of("muter", "blocked")) {
      assertThat(listIds("users/" + user + "/timeline")).isEmpty();
      assertThat(listIds("users/echo/posts?viewer=" + user)).isEmpty();
    }
    assertThat(fixture.selectFields("posts/echoed?viewer=muter", "original/id")).isEqualTo("noise");
    assertThat(fixture.selectFields("posts/echoed?viewer=blocked", "original")).isEqualTo("null");
    fixture.sendAccepted("{type:'user.ban', user:'loud'}");
    assertThat(fixture.selectItemFields("users/neutral/timeline", "id original"))
        .containsExactly("echoed null");
  }

  @Test
  void publicReadsWithholdDataInNestedPosts() {
    fixture.sendAccepted(
        formatEach(
            "{type:'post', user:'u', data:{key:'secret'}, %s}",
            "post:'pub1', reply_to:'pub'",
            "post:'pub2', reply_to:'pub1'",
            "post:'pub3', repost_of:'pub2'"));
    var options =
        new GatewayOptions("127.0.0.1", 0, List.of("write"), List.of("read"), true, List.of());
    try (Gateway gateway =
        Gateway.start(
            options,
            fixture.getPipeline().getRedis(),
            fixture.getPipeline().getNamespace(),
            null)) {
      ApiClient anonymous = ApiClient.of(gateway.port());
      for (String route : List.of("/v1/posts/pub/replies?depth=2", "/v1/posts/pub3")) {
        assertThat(anonymous.withApiKey("read").getJson(route).findValues("data")).hasSize(2);
        assertThat(anonymous.getJson(route).toString()).contains("pub2").doesNotContain("data");
      }
      assertThat(anonymous.get("/v1/posts/pub/replies?depth=2", "Accept", "text/csv").body())
          .contains("children", "pub2")
          .doesNotContain("secret");
      assertThat(anonymous.get("/v1/posts/pub/replies?viewer=u").status()).isEqualTo(401);
    }
  }

  private static String formatReplies(String parent, Object... ids) {
    return formatEach("{type:'post', user:'u', post:'%s', reply_to:'" + parent + "'}", ids);
  }

  private static List<String> listIds(String route) {
    return fixture.selectItemFields(route, "id");
  }

  private static String describeThread(String route) {
    return describeList(fixture.fetchJson(route));
  }

  /**
   * Returns the ids of {@code list}, each followed by its children. A plus sign marks a list that
   * has a next page.
   */
  private static String describeList(JsonNode list) {
    return list.get("items")
            .valueStream()
            .map(
                item ->
                    item.get("id").asText()
                        + (item.has("children") ? describeList(item.get("children")) : ""))
            .toList()
        + (list.get("next").isNull() ? "" : "+");
  }
}
