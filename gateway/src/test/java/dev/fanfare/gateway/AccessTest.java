package dev.fanfare.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.events.Unusable;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import dev.fanfare.testkit.http.RawHttpConnection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AccessTest {
  private static final String WRITE_KEY_HEADER = "Authorization: Bearer w-secret";
  private static final String READ_KEY_HEADER = "Authorization: bearer r-secret";
  private static final String ALLOWED_ORIGIN_HEADER = "Origin: https://app.example";
  private static final List<String> WRITE_REQUESTS =
      List.of(
          "POST /v1/events",
          "POST /v1/sync?timeout=0",
          "GET /v1/cache/a",
          "GET /v1/cache?key=a",
          "GET /v1/sessions/a",
          "POST /v1/locks/a",
          "GET /v1/lists/a",
          "POST /v1/serials/a");

  private final Gateway privateGateway =
      GatewayFixture.startGateway(createOptions("127.0.0.1", "w-secret", "r-secret", false));
  private final Gateway publicReadsGateway =
      GatewayFixture.startGateway(createOptions("127.0.0.1", "w-secret", null, true));

  private static GatewayOptions createOptions(
      String host, String writeKey, String readKey, boolean publicReads) {
    return new GatewayOptions(
        host,
        0,
        Stream.ofNullable(writeKey).toList(),
        Stream.ofNullable(readKey).toList(),
        publicReads,
        List.of("https://App.example:443/"));
  }

  @AfterAll
  void closeGateways() {
    privateGateway.close();
    publicReadsGateway.close();
  }

  private static ApiResponse sendRequest(Gateway gateway, String request, String... headers) {
    try (RawHttpConnection client = ApiClient.of(gateway.port()).openRawConnection()) {
      return client.send(request, headers);
    }
  }

  @Test
  void unsafeOptionsAreRejectedBeforeThePortIsBound() {
    assertThatThrownBy(() -> createOptions("0.0.0.0", null, null, false))
        .hasMessageContaining("--write-key");
    assertThatThrownBy(() -> createOptions("::", "w", null, false))
        .hasMessageContaining("--read-key");
    assertThatThrownBy(() -> createOptions("", null, null, false)).hasMessageContaining("--host");
    assertThatThrownBy(() -> createOptions("localhost", null, "r", false))
        .hasMessageContaining("--write-key");
    assertThatThrownBy(() -> createOptions("localhost", "k", "k", false))
        .hasMessageContaining("differ");
    assertThatThrownBy(() -> createOptions("localhost", "", null, false))
        .hasMessageContaining("empty");
    assertThat(createOptions("0.0.0.0", "w-secret", "r-secret", false).toString())
        .doesNotContain("secret");
  }

  @Test
  void portInUseErrorNamesThePortAndTheFlag() {
    assertThatThrownBy(
            () -> GatewayFixture.startGateway(GatewayOptions.loopback(privateGateway.port())))
        .isInstanceOf(Unusable.class)
        .hasMessageContainingAll(":" + privateGateway.port(), "--port");
  }

  @Test
  void eventsSyncAndAllToolkitRoutesRequireTheWriteKey() {
    for (String request : WRITE_REQUESTS) {
      assertThat(sendRequest(publicReadsGateway, request).getStatusAndCode())
          .as(request)
          .isEqualTo("401 unauthorized");
      assertThat(sendRequest(privateGateway, request, WRITE_KEY_HEADER + "x").getStatusAndCode())
          .isEqualTo("401 unauthorized");
      assertThat(sendRequest(privateGateway, request, READ_KEY_HEADER).getStatusAndCode())
          .isEqualTo("403 forbidden");
      assertThat(sendRequest(privateGateway, request, WRITE_KEY_HEADER).status()).isNotIn(401, 403);
    }
  }

  @Test
  void readsAcceptEitherKeyAndStatusReportsOnlyReadinessWithoutAKey() {
    for (String request : List.of("GET /v1/posts", "GET /v1/users/ana", "GET /metrics")) {
      assertThat(sendRequest(privateGateway, request).headers())
          .containsEntry("WWW-Authenticate", "Bearer");
      assertThat(sendRequest(privateGateway, request, READ_KEY_HEADER).status()).isEqualTo(200);
      assertThat(sendRequest(privateGateway, request, WRITE_KEY_HEADER).body())
          .doesNotContain("secret", "unauthorized");
    }
    assertThat(sendRequest(privateGateway, "GET /v1/status").body()).isEqualTo("{\"ready\":false}");
    assertThat(
            sendRequest(privateGateway, "GET /v1/status", READ_KEY_HEADER)
                .parseJson()
                .has("shards"))
        .isTrue();
    assertThat(sendRequest(privateGateway, "GET /s/unknown").getStatusAndCode())
        .isEqualTo("404 not_found");
  }

  @Test
  void publicReadsAllowOnlyPublicRoutesForAnyPathEncoding() {
    for (String path :
        List.of(
            "posts",
            "boards",
            "boards/topics",
            "boards/b/series",
            "boards/b/topics/links",
            "counters",
            "counters/..")) {
      assertThat(sendRequest(publicReadsGateway, "GET /v1/" + path).status())
          .as(path)
          .isEqualTo(200);
    }
    for (String path :
        List.of(
            "posts?viewer=a",
            "posts/p?%76iewer=a",
            "posts/p/likes",
            "posts/p/likes/ana",
            "boards/links",
            "boards/%6Cinks",
            "boards/links/",
            "boards/links/series",
            "boards/links/topics/t",
            "boards//links",
            "boards/x/../links",
            "posts/../users/ana",
            "posts/%2e%2e/users/ana",
            "lotteries/l/entrants",
            "users/ana",
            "users/ana/cart",
            "links/c",
            "../metrics",
            "status/../users/ana")) {
      assertThat(sendRequest(publicReadsGateway, "GET /v1/" + path).status())
          .as(path)
          .isEqualTo(401);
    }
    assertThat(sendRequest(publicReadsGateway, "GET /metrics").status()).isEqualTo(401);
    assertThat(sendRequest(publicReadsGateway, "GET /v1/posts/..%2Fusers%2Fana").getStatusAndCode())
        .isEqualTo("404 not_found");
    assertThat(sendRequest(publicReadsGateway, "GET /v1/posts", READ_KEY_HEADER).status())
        .isEqualTo(401);
  }

  @Test
  void foreignHostOrOriginIsRejected() {
    for (String host :
        List.of("other.example", "localhost.other.example", "127.0.0.1.other.example:80")) {
      assertThat(
              sendRequest(GatewayFixture.UNAUTHENTICATED_GATEWAY, "GET /metrics", "Host: " + host)
                  .getStatusAndCode())
          .isEqualTo("403 foreign_host");
    }
    for (String host : List.of("LOCALHOST", "127.0.0.1:9", "[::1]:8080")) {
      assertThat(
              sendRequest(GatewayFixture.UNAUTHENTICATED_GATEWAY, "GET /metrics", "Host: " + host)
                  .status())
          .isEqualTo(200);
    }
    for (String origin : List.of("https://app.example", "null", "http://localhost:1")) {
      assertThat(
              sendRequest(
                      GatewayFixture.UNAUTHENTICATED_GATEWAY,
                      "POST /v1/serials/csrf",
                      "Origin: " + origin)
                  .getStatusAndCode())
          .isEqualTo("403 foreign_origin");
    }
    ApiResponse sameOrigin =
        sendRequest(
            GatewayFixture.UNAUTHENTICATED_GATEWAY,
            "POST /v1/serials/csrf",
            "Origin: http://localhost:" + GatewayFixture.UNAUTHENTICATED_GATEWAY.port());
    assertThat(sameOrigin.parseJson().get("first").asInt()).isEqualTo(1);
  }

  @Test
  void allowedOriginGetsCorsHeadersOnPreflightsAndErrors() {
    ApiResponse preflight =
        sendRequest(
            privateGateway,
            "OPTIONS /v1/events",
            ALLOWED_ORIGIN_HEADER,
            "Access-Control-Request-Method: POST",
            "Access-Control-Request-Headers: authorization");
    assertThat(preflight.status()).isEqualTo(204);
    assertThat(preflight.headers()).containsEntry("Access-Control-Allow-Headers", "authorization");
    ApiResponse unauthorized = sendRequest(privateGateway, "GET /v1/posts", ALLOWED_ORIGIN_HEADER);
    assertThat(unauthorized.status()).isEqualTo(401);
    assertThat(unauthorized.headers())
        .containsEntry("Access-Control-Allow-Origin", "https://app.example");
    assertThat(
            sendRequest(
                    privateGateway, "OPTIONS /v1/events", ALLOWED_ORIGIN_HEADER + ".other.example")
                .status())
        .isEqualTo(403);
  }

  @Test
  void corsSupportsAppSchemesAndTheWildcard() {
    for (List<String> allowed :
        List.of(List.of("capacitor://app", "https://app.example"), List.of("*"))) {
      try (Gateway gateway =
          GatewayFixture.startGateway(
              new GatewayOptions("127.0.0.1", 0, List.of("w"), List.of(), false, allowed))) {
        for (String origin :
            List.of("capacitor://app", allowed.contains("*") ? "null" : "https://app.example")) {
          ApiResponse response = sendRequest(gateway, "GET /v1/posts", "Origin: " + origin);
          assertThat(response.status()).as(origin).isEqualTo(200);
          assertThat(response.headers()).containsEntry("Access-Control-Allow-Origin", origin);
          assertThat(response.headers().get("Access-Control-Expose-Headers").split(","))
              .containsExactlyInAnyOrder("ETag", "Retry-After", "Location");
        }
      }
    }
  }

  @Test
  void readOnlyGatewayServesReadsWithoutKafkaAndRejectsWrites() {
    try (Gateway readOnly =
        Gateway.start(
            GatewayOptions.loopback(0),
            GatewayFixture.REDIS,
            GatewayFixture.EVENT_LOG.getNamespace(),
            null)) {
      assertThat(sendRequest(readOnly, "GET /v1/posts").status()).isEqualTo(200);
      WRITE_REQUESTS.forEach(
          request ->
              assertThat(sendRequest(readOnly, request).getStatusAndCode())
                  .isEqualTo("403 read_only"));
    }
  }

  @Test
  void proxiedRequestIsRejectedUnlessTheServerHasKeys() {
    for (String header :
        List.of(
            "Forwarded: for=192.0.2.1", "x-forwarded-for: 192.0.2.1", "X-Forwarded-Proto: https")) {
      for (String request : List.of("POST /v1/serials/proxied", "GET /v1/users/ana")) {
        ApiResponse response = sendRequest(GatewayFixture.UNAUTHENTICATED_GATEWAY, request, header);
        assertThat(response.getStatusAndCode()).as(header).isEqualTo("403 forbidden");
        assertThat(response.getProblemDetail()).contains("--write-key");
        assertThat(sendRequest(privateGateway, request, header, WRITE_KEY_HEADER).status())
            .isEqualTo(200);
      }
    }
  }

  @Test
  void nonLoopbackOriginRequiresWriteKey() {
    for (String origin : List.of("*", "https://app.example", "http://localhost.example:3000")) {
      assertThatThrownBy(
              () ->
                  new GatewayOptions("127.0.0.1", 0, List.of(), List.of(), false, List.of(origin)))
          .hasMessageContainingAll(origin, "--write-key");
    }
    List<String> loopbackOrigins = List.of("http://localhost:3000", "http://[::1]:3000");
    assertThat(
            new GatewayOptions("127.0.0.1", 0, List.of(), List.of(), false, loopbackOrigins)
                .allowOrigins())
        .isEqualTo(loopbackOrigins);
  }

  @Test
  void everyConfiguredKeyIsAccepted() {
    try (Gateway gateway =
        GatewayFixture.startGateway(
            new GatewayOptions(
                "127.0.0.1", 0, List.of("w1", "w2"), List.of("r1", "r2"), false, List.of()))) {
      ApiClient client = ApiClient.of(gateway.port());
      List<String> keys = List.of("w1", "w2", "r1", "r2", "w3");
      assertThat(keys)
          .map(key -> client.withApiKey(key).post("/v1/serials/rotation", null).status())
          .containsExactly(200, 200, 403, 403, 401);
      assertThat(keys)
          .map(key -> client.withApiKey(key).get("/v1/posts").status())
          .containsExactly(200, 200, 200, 200, 401);
    }
    assertThatThrownBy(
            () ->
                new GatewayOptions(
                    "127.0.0.1", 0, List.of("a", "b"), List.of("b", "c"), false, List.of()))
        .hasMessageContaining("differ");
  }
}
