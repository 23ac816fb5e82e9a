package dev.fanfare.query;

import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Post;
import dev.fanfare.features.counters.CounterSchema;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.testkit.http.ApiResponse;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class FormatTest {
  private final QueryApiFixture fixture = new QueryApiFixture();

  @AfterEach
  void closeFixture() {
    fixture.close();
  }

  private void commitCounter(String name, long value) {

    fixture.put(CounterSchema.VALUES, SHARD, name, value);
    fixture.commit();
  }

  @Test
  void csvEscapesFormulasButNotNegativeNumbers() {
    for (String name : List.of(" =1", "+1", "-1", "=1+1", "@a", "a,\"b\"", "话题", "＝1")) {
      commitCounter(name, -5);
    }
    ApiResponse csv = fixture.client.get("/v1/counters", "Accept", "text/csv");
    assertThat(csv.headers().get("Content-Type")).isEqualTo("text/csv; charset=utf-8");
    assertThat(csv.body().split("\r\n"))
        .containsExactly(
            "\uFEFF\"counter\",\"value\"",
            "\"' =1\",\"-5\"",
            "\"'+1\",\"-5\"",
            "\"'-1\",\"-5\"",
            "\"'=1+1\",\"-5\"",
            "\"'@a\",\"-5\"",
            "\"a,\"\"b\"\"\",\"-5\"",
            "\"话题\",\"-5\"",
            "\"'＝1\",\"-5\"");
  }

  @Test
  void csvLinksToItsNextPage() {
    commitCounter("a", 1);
    commitCounter("b", 2);
    String link =
        fixture
            .client
            .get("/v1/counters?page=1&limit=1", "Accept", "text/csv")
            .headers()
            .get("Link");
    ApiResponse nextPage =
        fixture.client.get(link.substring(1, link.indexOf('>')), "Accept", "text/csv");
    assertThat(nextPage.body()).endsWith("\"value\"\r\n\"b\",\"2\"\r\n");
    assertThat(nextPage.headers()).doesNotContainKey("Link");
  }

  @Test
  void contentTypeFollowsAcceptQualityValues() {
    Map.of(
            "*/*",
            "application/json",
            "text/html,*/*;q=0.8",
            "application/json",
            "text/csv;q=0.5, application/json",
            "application/json",
            "text/csv;q=0, */*",
            "application/json",
            "application/json;q=0, */*",
            "text/csv; charset=utf-8",
            "text/csv, */*",
            "text/csv; charset=utf-8",
            "text/*",
            "text/csv; charset=utf-8",
            "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2",
            "application/json",
            "application/json;q=0.5, TEXT/CSV; charset=utf-8",
            "text/csv; charset=utf-8",
            "text/event-stream, application/*;q=0.1",
            "application/json")
        .forEach(
            (accept, expectedContentType) ->
                assertThat(
                        fixture
                            .client
                            .get("/v1/counters", "Accept", accept)
                            .headers()
                            .get("Content-Type"))
                    .as(accept)
                    .isEqualTo(expectedContentType));
  }

  @Test
  void etagChangesOnlyWithTheResponseBody() {
    commitCounter("a", 1);
    String etag = fixture.client.get("/v1/counters").headers().get("ETag");
    fixture.commit();
    ApiResponse notModified =
        fixture.client.get("/v1/counters", "If-None-Match", "\"0\", W/" + etag);
    assertThat(notModified.status()).isEqualTo(304);
    assertThat(notModified.body()).isEmpty();
    assertThat(
            fixture
                .client
                .get("/v1/counters", "If-None-Match", etag, "Accept", "text/csv")
                .status())
        .isEqualTo(200);
    commitCounter("a", 2);
    assertThat(fixture.client.get("/v1/counters", "If-None-Match", etag).status()).isEqualTo(200);
  }

  @Test
  void eventStreamSendsTheFirstPageOnEachChangeAndRecoversFromAnEmptyRedis() {
    fixture.putPost(new Post("ana", "p").withContent("two\n\nlines"), 1, 1);
    fixture.commit();
    try (Stream<String> stream =
        fixture.client.openStream("/v1/posts", "Accept", "text/event-stream").body()) {
      Iterator<String> lines = stream.filter(line -> line.length() > 1).iterator();
      assertThat(lines.next()).isEqualTo("data: " + fixture.client.get("/v1/posts").body());

      fixture.commit();
      fixture.putPost(new Post("ana", "q"), 2, 1);
      fixture.commit();
      String eventWithBothPosts = "data: " + fixture.client.get("/v1/posts").body();
      assertThat(lines.next()).isEqualTo(eventWithBothPosts);

      fixture.simulateKeyLoss(ShardKeys.getActiveGenerationKey(fixture.store.getNamespace()));
      assertThat(List.of(lines.next(), lines.next()))
          .containsExactly("event: unavailable", "data: {}");
      fixture.store.publishGeneration(1, fixture.getGeneration());
      assertThat(lines.next()).isEqualTo(eventWithBothPosts);
    }
    assertThat(fixture.client.get("/v1/posts?page=2", "Accept", "text/event-stream").status())
        .isEqualTo(400);
  }

  @Test
  void unsupportedAcceptIsRejectedWithTheSupportedTypes() {
    for (String accept :
        List.of("application/xml", "text/csv;q=0", "*/*;q=0", "text/event-stream", ";;,")) {
      ApiResponse response = fixture.client.get("/v1/counters", "Accept", accept);
      assertThat(response.status()).as(accept).isEqualTo(406);
      assertThat(response.body()).endsWith("application/json, text/csv");
    }
    for (String target : List.of("/v1/counters/a", "/v1/posts/p", "/v1/status")) {
      assertThat(fixture.client.get(target, "Accept", "text/csv").status())
          .as(target)
          .isEqualTo(406);
    }
  }
}
