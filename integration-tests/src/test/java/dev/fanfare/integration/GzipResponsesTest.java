package dev.fanfare.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GzipResponsesTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static Pipeline pipeline;
  private static ApiClient client;

  @BeforeAll
  static void startPipeline() {
    pipeline = Pipeline.start(new Settings(Map.of(Setting.SHARDS, "1")));
    client = pipeline.getClient();
    // Random digits, so that the whole list exceeds one write chunk after compression.
    Random random = new Random(1);
    client.sendEvents(
        IntStream.range(0, 20)
            .mapToObj(
                i ->
                    ApiClient.toDoubleQuotes(
                        "{'type':'post','user':'ana','post':'p%d','content':'%s'}"
                            .formatted(
                                i,
                                random
                                    .longs(500)
                                    .mapToObj(Long::toString)
                                    .collect(Collectors.joining(" ")))))
            .toArray(String[]::new));
    client.send(
        "PUT", "/v1/cache/large", ApiClient.toDoubleQuotes("{'text':'" + "a".repeat(5000) + "'}"));
  }

  @AfterAll
  static void stopPipeline() {
    pipeline.close();
  }

  @ParameterizedTest
  @CsvSource({
    "/v1/posts?limit=20, application/json, true",
    "/v1/posts?limit=2, text/csv, true",
    "/v1/posts/p1, application/json, true",
    "/openapi.json, application/json, true",
    "/v1/cache/large, application/json, false"
  })
  void largeResponseIsCompressedAndHasWeakEtag(String target, String mediaType, boolean hasEtag)
      throws Exception {
    ApiResponse identity = client.get(target, "Accept", mediaType);
    HttpResponse<byte[]> gzipped =
        HTTP.send(
            HttpRequest.newBuilder(URI.create(client.url() + target))
                .headers("Accept", mediaType, "Accept-Encoding", "gzip")
                .build(),
            HttpResponse.BodyHandlers.ofByteArray());

    assertThat(identity.headers()).doesNotContainKey("Content-Encoding");
    assertThat(identity.headers().get("Vary")).containsIgnoringCase("Accept-Encoding");
    assertThat(gzipped.headers().firstValue("Content-Encoding")).hasValue("gzip");
    assertThat(String.join(", ", gzipped.headers().allValues("Vary")))
        .isEqualTo(identity.headers().get("Vary"));
    assertThat(gzipped.body().length).isLessThan(identity.body().length());
    assertThat(new GZIPInputStream(new ByteArrayInputStream(gzipped.body())))
        .asString(UTF_8)
        .isEqualTo(identity.body());
    if (hasEtag) {
      String etag = identity.headers().get("ETag");
      assertThat(gzipped.headers().firstValue("ETag")).hasValue("W/" + etag);
      for (String validator : new String[] {etag, "W/" + etag}) {
        ApiResponse revalidated =
            client.get(
                target, "Accept", mediaType, "Accept-Encoding", "gzip", "If-None-Match", validator);
        assertThat(revalidated.status()).isEqualTo(304);
        assertThat(revalidated.headers()).containsEntry("ETag", "W/" + etag).containsKey("Vary");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "br, GZIP|true",
        "*|true",
        "gzip;q=0.1|true",
        "gzip;q=0, *|false",
        "identity|false",
        "br|false"
      })
  void encodingFollowsAcceptEncoding(String acceptEncoding, boolean expectsGzip) {
    assertThat(
            client
                .get("/v1/posts/p1", "Accept-Encoding", acceptEncoding)
                .headers()
                .containsKey("Content-Encoding"))
        .isEqualTo(expectsGzip);
  }

  @Test
  void smallBodiesAndEventStreamsAreNotCompressed() {
    ApiResponse small = client.get("/v1/counters", "Accept-Encoding", "gzip");
    assertThat(small.headers()).doesNotContainKey("Content-Encoding");
    assertThat(small.headers().get("ETag")).doesNotStartWith("W/");

    var stream =
        client.openStream("/v1/posts", "Accept", "text/event-stream", "Accept-Encoding", "gzip");
    try (var lines = stream.body()) {
      assertThat(stream.headers().firstValue("Content-Encoding")).isEmpty();
      assertThat(lines.findFirst().orElseThrow()).startsWith("data: {");
    }
  }
}
