package dev.fanfare.integration;

import static dev.fanfare.testkit.http.ApiClient.toDoubleQuotes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Click;
import dev.fanfare.events.Count;
import dev.fanfare.events.Post;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.testkit.http.ApiClient;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tests gateway behavior that requires a running processor. */
class HttpWritesTest {
  private static Pipeline pipeline;
  private static ApiClient client;

  @BeforeAll
  static void start() {
    pipeline = Pipeline.start();
    client = pipeline.getClient();
  }

  @AfterAll
  static void stop() {
    pipeline.close();
  }

  @Test
  void waitReportsRuleAndValidationRejectionsAndAcceptsDuplicates() {
    String post = toDoubleQuotes("{'type':'post','post':'old','user':'ana','time':'2020-01-01'}");
    client.sendEvents(post);
    String conflictingPost = post.replace("ana", "bo");
    JsonNode receipt =
        client.sendEvents(
            conflictingPost,
            toDoubleQuotes("{'type':'vote'}"),
            toDoubleQuotes("{'type':'vote','post':'old','user':'bo','time':'2021-01-01'}"),
            post,
            toDoubleQuotes("{'type':'vote','post':'not yet','user':'bo'}"));
    assertThat(receipt.get("rejected"))
        .map(rejection -> rejection.get("index") + " " + rejection.get("code").asText())
        .containsExactly("0 post_exists", "1 missing_field", "2 voting_closed");
    assertThat(receipt.get("accepted").asInt()).isEqualTo(2);
    assertThat(receipt.get("posts")).hasToString(toDoubleQuotes("['old']"));
    assertThat(client.post("/v1/events?wait=true", conflictingPost).status()).isEqualTo(422);
    assertThat(client.get("/metrics").body())
        .contains("fanfare_refusals_total{code=\"post_exists\"} 2.0\n")
        .contains("fanfare_http_refusals_total{code=\"missing_field\"} 1.0\n")
        .contains("fanfare_lag_seconds{shard=\"0\"} ", "fanfare_commit_seconds_sum{shard=\"0\"} ");
  }

  @Test
  void concurrentClientsReadTheirOwnWrites() {
    IntStream.range(0, 32)
        .mapToObj(
            i ->
                CompletableFuture.runAsync(
                    () -> {
                      for (int round = 1; round <= 3; round++) {
                        client.sendEvents(List.of(new Count("own" + i, 1).event()));
                        assertThat(client.getJson("/v1/counters/own" + i).get("value").asInt())
                            .isEqualTo(round);
                      }
                    },
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Test
  void postIsReadableWithSpecialCharactersInId() {
    List<String> names = List.of(".", "..", "a/b", "a/likes", "%", "%2F", "a+b c", "{x}:y", "话题");
    client.sendEvents(names.stream().map(name -> new Post("ana", name).event()).toList());
    for (String name : names) {
      String encoded = HexFormat.of().withPrefix("%").formatHex(name.getBytes(UTF_8));
      assertThat(client.getJson("/v1/posts/" + encoded).get("id").asText()).isEqualTo(name);
    }
  }

  @Test
  void shortLinkRedirectsAndCountsClicks() {
    client.sendEvents(
        List.of(new Post("ana", "linked").withLink("https://bücher.example/话?q=%20").event()));
    String path = client.getJson("/v1/posts/linked").at("/links/0/short").asText();
    assertThat(client.get(path, "User-Agent", "Slackbot-LinkExpanding 1.0").status())
        .isEqualTo(302);
    assertThat(client.get(path, "Sec-Purpose", "prefetch").status()).isEqualTo(302);
    for (String method : List.of("HEAD", "GET", "GET")) {
      var response = client.send(method, path, null);
      assertThat(response.status()).isEqualTo(302);
      assertThat(response.headers().get("Location"))
          .isEqualTo("https://xn--bcher-kva.example/%E8%AF%9D?q=%20");
    }
    String clicks = "/v1/boards/links/topics/" + path.substring("/s/".length()) + "?days=2";
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> client.getJson(clicks).get("count").asInt() >= 2);
    client.sync();
    assertThat(client.getJson(clicks).get("count").asInt()).isEqualTo(2);
  }

  @Test
  void publicReadsOmitDataAndLinksBoard() {
    client.sendEvents(
        toDoubleQuotes("{'type':'post','post':'private','user':'ana','data':{'email':'hidden'}}"),
        ApiClient.toJsonLines(
            List.of(new Click("code", "links", 1).event(), new Click("seen").event())));
    var options = new GatewayOptions("127.0.0.1", 0, List.of("key"), List.of(), true, List.of());
    try (Gateway gateway =
        Gateway.start(options, pipeline.getRedis(), pipeline.getNamespace(), null)) {
      ApiClient anonymous = ApiClient.of(gateway.port());
      ApiClient authenticated = anonymous.withApiKey("key");
      // The authenticated client reads first, so that leaking its cached response would fail the
      // test.
      for (String target : List.of("/v1/posts/private", "/v1/posts?sort=new")) {
        assertThat(authenticated.getJson(target).toString()).contains("hidden");
        assertThat(anonymous.getJson(target).toString())
            .contains("private")
            .doesNotContain("hidden");
      }
      assertThat(authenticated.getJson("/v1/boards").toString()).contains("links");
      assertThat(anonymous.getJson("/v1/boards").toString())
          .contains("topics")
          .doesNotContain("links");
    }
  }

  @Test
  void poisonDataIsRejectedAndPostsStayReadable() {
    JsonNode receipt =
        client.sendEvents(
            toDoubleQuotes(
                "{'type':'post','user':'ana','post':'poison','data':{'n':1234e2147483647}}"),
            toDoubleQuotes("{'type':'post.delete','post':'poison'}"));
    assertThat(receipt.get("rejected"))
        .map(rejection -> rejection.get("index") + " " + rejection.get("code").asText())
        .containsExactly("0 malformed");
    assertThat(client.get("/v1/posts").status()).isEqualTo(200);
  }
}
