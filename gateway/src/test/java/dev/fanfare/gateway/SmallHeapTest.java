package dev.fanfare.gateway;

import static dev.fanfare.testkit.http.ApiClient.toDoubleQuotes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.events.Limits;
import dev.fanfare.gateway.http.ConcurrencyLimiter;
import dev.fanfare.log.EventLog;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import dev.fanfare.testkit.http.RawHttpConnection;
import dev.fanfare.testkit.servers.KafkaCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Tests that a gateway with a 256 MB heap rejects requests over its limits and continues to serve
 * other clients.
 */
class SmallHeapTest {
  private static final String POST_EVENTS = "POST /v1/events";
  private static final String CLICK = "{'type':'click','topic':'t'}";
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private static KafkaCluster kafka;
  private static EventLog log;
  private static GatewayFixture.SmallHeapProcess gateway;

  private final List<RawHttpConnection> clients = new ArrayList<>();

  @BeforeAll
  static void startServers() {
    kafka = KafkaCluster.start(1);
    log = GatewayFixture.createNamespace(kafka.getBootstrapServers());
    gateway = GatewayFixture.SmallHeapProcess.start(log);
  }

  @AfterAll
  static void stopServers() {
    gateway.close();
    log.close();
    kafka.close();
  }

  @AfterEach
  void assertAllResourcesReleased() {
    clients.forEach(RawHttpConnection::close);
    awaitGauges("body_bytes 0", "waiting_requests 0", "streams 0");
    assertOtherClientsAreServed();
  }

  private synchronized RawHttpConnection openConnection() {
    RawHttpConnection client = ApiClient.of(gateway.port()).openRawConnection();
    clients.add(client);
    return client;
  }

  private static void awaitGauges(String... gauges) {
    await()
        .atMost(TIMEOUT)
        .pollDelay(Duration.ZERO)
        .failFast("the gateway process exited", () -> gateway.child().onExit().isDone())
        .ignoreException(UncheckedIOException.class)
        .untilAsserted(
            () -> {
              try (RawHttpConnection client = ApiClient.of(gateway.port()).openRawConnection()) {
                assertThat(
                        client
                            .send("GET /metrics")
                            .body()
                            .replace("fanfare_http_", "")
                            .replace(".0\n", "\n")
                            .lines())
                    .contains(gauges);
              }
            });
  }

  private static void assertOtherClientsAreServed() {
    try (RawHttpConnection other = ApiClient.of(gateway.port()).openRawConnection()) {
      assertThat(other.sendJson(POST_EVENTS, CLICK).status()).isEqualTo(202);
      assertThat(other.send("GET /v1/posts").status()).isEqualTo(200);
      assertThat(other.send("POST /v1/serials/s").status()).isEqualTo(200);
    }
  }

  private List<CompletableFuture<ApiResponse>> sendConcurrently(int clientCount, byte[] body) {
    return IntStream.range(0, clientCount)
        .mapToObj(
            i ->
                CompletableFuture.supplyAsync(
                    () -> openConnection().sendBytes(POST_EVENTS, body),
                    task -> new Thread(task).start()))
        .toList();
  }

  private static byte[] createMaxSizeBody() {
    String post = "{'type':'post','user':'u','content':'" + "x".repeat(60_000) + "'}\n";
    return toDoubleQuotes(post).repeat(Limits.MAX_REQUEST_BYTES / post.length()).getBytes(UTF_8);
  }

  @Test
  void oversizedBodyIsRejectedByContentLengthOrWhileStreaming() {
    assertThat(
            openConnection()
                .send(POST_EVENTS, "Content-Length: 1000000000", "Expect: 100-continue")
                .getStatusAndCode())
        .isEqualTo("413 too_large");
    RawHttpConnection chunkedClient = openConnection();
    chunkedClient.writeHead(POST_EVENTS, "Transfer-Encoding: chunked");
    byte[] chunk = ("100000\r\n" + " ".repeat(1 << 20) + "\r\n").getBytes(UTF_8);
    IntStream.range(0, 300).forEach(i -> chunkedClient.write(chunk));
    assertThat(chunkedClient.readResponse().getStatusAndCode()).isEqualTo("413 too_large");
  }

  @Test
  void deepNestingIsRejected() {
    assertThat(openConnection().sendJson(POST_EVENTS, "[".repeat(10_000_000)).getStatusAndCode())
        .isEqualTo("400 malformed");
    ApiResponse deeplyNested =
        openConnection().sendJson(POST_EVENTS, "{'a':".repeat(10_000) + "1" + "}".repeat(10_000));
    assertThat(deeplyNested.parseJson().at("/rejected/0/code").asText()).isEqualTo("too_large");
    assertThat(
            openConnection().sendJson("PUT /v1/cache/k", "[".repeat(1_000_000)).getStatusAndCode())
        .isEqualTo("413 too_large");
  }

  @Test
  void bodiesThatDecompressToGigabytesAreRejected() throws IOException {
    byte[] gzipMember = EventsTest.compressWithGzip(new byte[8 << 20]);
    byte[] compressedBody = new byte[gzipMember.length * 256];
    for (int offset = 0; offset < compressedBody.length; offset += gzipMember.length) {
      System.arraycopy(gzipMember, 0, compressedBody, offset, gzipMember.length);
    }
    assertThat(openConnection().sendBytes(POST_EVENTS, compressedBody).getStatusAndCode())
        .isEqualTo("413 too_large");
    var responses = sendConcurrently(16, compressedBody);
    assertOtherClientsAreServed();
    assertThat(responses).map(response -> response.join().status()).isSubsetOf(413, 429);
  }

  @Test
  void maxSizeRequestsThatTogetherExceedTheHeapGet202Or429() {
    var responses = sendConcurrently(20, createMaxSizeBody());
    assertOtherClientsAreServed();
    assertThat(responses).map(response -> response.join().status()).containsOnly(202, 429);
  }

  @Test
  void maxSizeResponseListsEveryRejection() {
    String event = "{'type':'" + "x".repeat(150) + "'}\n";
    ApiResponse response =
        openConnection().sendJson(POST_EVENTS, event.repeat(Limits.MAX_EVENTS_PER_REQUEST));
    assertThat(response.parseJson().get("rejected").size())
        .isEqualTo(Limits.MAX_EVENTS_PER_REQUEST);
  }

  @Test
  void slowClientsAreDisconnected() throws IOException {
    RawHttpConnection slowHeaderClient = openConnection();
    slowHeaderClient.write("POST /v1/events HTTP/1.1\r\nHo".getBytes(UTF_8));
    List<RawHttpConnection> slowBodyClients =
        IntStream.range(0, 200).mapToObj(i -> openConnection()).toList();
    slowBodyClients.forEach(
        client -> client.writeHead(POST_EVENTS, "Content-Length: " + Limits.MAX_REQUEST_BYTES));
    assertThat(openConnection().sendBytes(POST_EVENTS, createMaxSizeBody()).status())
        .isEqualTo(202);
    await()
        .atMost(TIMEOUT)
        .until(
            () -> {
              slowBodyClients.get(0).write(new byte[] {' '});
              return slowBodyClients.get(0).hasResponse();
            });
    assertThat(slowBodyClients)
        .map(client -> client.readResponse().getStatusAndCode())
        .containsOnly("408 too_slow");
    assertThat(slowBodyClients.get(0).isClosedByServer()).isTrue();
    assertThat(slowHeaderClient.isClosedByServer()).isTrue();
  }

  @Test
  void streamsAndBlockingRequestsOverTheLimitGet429() {
    // No processor applies this event, so every sync request blocks.
    openConnection().sendJson(POST_EVENTS, CLICK);
    String acceptEventStream = "Accept: text/event-stream";
    for (int i = 0; i < ConcurrencyLimiter.MAX_CONCURRENT_REQUESTS; i++) {
      openConnection().writeHead("GET /v1/posts", acceptEventStream);
      openConnection()
          .writeHead(
              i % 2 == 0 ? "POST /v1/sync?timeout=120" : "POST /v1/lists/" + i + "/pop?wait=120");
    }
    awaitGauges(
        "streams " + ConcurrencyLimiter.MAX_CONCURRENT_REQUESTS,
        "waiting_requests " + ConcurrencyLimiter.MAX_CONCURRENT_REQUESTS);
    ApiResponse rejected = openConnection().send("GET /v1/posts", acceptEventStream);
    assertThat(rejected.getStatusAndCode()).isEqualTo("429 overloaded");
    assertThat(rejected.headers()).containsKey("Retry-After");
    assertThat(openConnection().send("POST /v1/locks/l?wait=1").getStatusAndCode())
        .isEqualTo("429 overloaded");
    assertThat(openConnection().sendJson(POST_EVENTS + "?wait=true", CLICK).getStatusAndCode())
        .isEqualTo("429 overloaded");
    assertOtherClientsAreServed();
  }

  @Test
  void connectionsOverTheLimitGet429() {
    RawHttpConnection first = openConnection();
    first.writeHead("POST /v1/lists/crowd/pop?wait=120");
    ApiResponse last = openConnection().send("GET /v1/status");
    while (last.status() != 429 && clients.size() < 10_000) {
      last = openConnection().send("GET /v1/nothing");
    }
    assertThat(last.getProblemDetail()).contains("connections");
    clients.get(clients.size() - 2).sendJson("POST /v1/lists/crowd", "1");
    assertThat(first.readResponse().status()).isEqualTo(200);
  }

  @Test
  void unreadLargeResponsesDoNotExhaustTheHeap() {
    openConnection().sendJson("PUT /v1/cache/large", "'" + "x".repeat(1_000_000) + "'");
    List<RawHttpConnection> readers =
        IntStream.range(0, 300).mapToObj(i -> openConnection()).toList();
    readers.forEach(reader -> reader.writeHead("GET /v1/cache/large"));
    assertOtherClientsAreServed();
    assertThat(readers)
        .map(reader -> reader.readResponse().status())
        .isSubsetOf(200, 429)
        .contains(200);
  }

  @Test
  void writesGet503AndReadsSucceedWhileKafkaIsUnavailable() {
    kafka.getBrokers().get(0).suspend();
    try {
      var responses = sendConcurrently(8, createMaxSizeBody());
      assertThat(openConnection().sendJson(POST_EVENTS, CLICK).getStatusAndCode())
          .isEqualTo("503 unavailable");
      assertThat(responses).map(response -> response.join().status()).isSubsetOf(429, 503);
      ApiResponse fastFailure = openConnection().sendJson(POST_EVENTS, CLICK);
      assertThat(fastFailure.getProblemDetail()).contains("no event of this request was accepted");
      assertThat(fastFailure.headers()).containsKey("Retry-After");
      assertThat(openConnection().send("GET /v1/posts").status()).isEqualTo(200);
    } finally {
      kafka.getBrokers().get(0).resume();
    }
    await()
        .atMost(TIMEOUT)
        .until(() -> openConnection().sendJson(POST_EVENTS, CLICK).status() == 202);
  }
}
