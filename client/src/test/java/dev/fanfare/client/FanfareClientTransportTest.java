package dev.fanfare.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fanfare.client.counters.CounterView;
import dev.fanfare.client.errors.ErrorCode;
import dev.fanfare.client.errors.ErrorResponseException;
import dev.fanfare.client.errors.RequestTimeoutException;
import dev.fanfare.client.errors.TransportException;
import dev.fanfare.client.status.ServerStatus;
import dev.fanfare.events.Post;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests the client against a stub server, for the responses that a healthy Fanfare never sends. */
class FanfareClientTransportTest {
  private final List<HttpExchange> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private String baseUrl;
  private FanfareClient client;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
    baseUrl = "http://127.0.0.1:" + server.getAddress().getPort();
    client = FanfareClient.create(baseUrl);
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  @Test
  void streamFetchesPagesLazilyAndSkipsEmptyOnes() {
    stubResponses(
        200,
        "{'items':[{'counter':'a','value':1}],'next':'c1'}",
        "{'items':[],'next':'c2'}",
        "{'items':[{'counter':'b','value':9223372036854775807,'new_field':1}],'next':null}");
    Iterator<CounterView> counters =
        client.counters().listCounters().withPageSize(1).stream().iterator();
    assertThat(requests).isEmpty();
    assertThat(counters.next()).isEqualTo(new CounterView("a", 1));
    assertThat(requests).hasSize(1);
    assertThat(counters.next()).isEqualTo(new CounterView("b", Long.MAX_VALUE));
    assertThat(counters.hasNext()).isFalse();
    assertThat(requests)
        .map(request -> request.getRequestURI().getQuery())
        .containsExactly("limit=1", "limit=1&cursor=c1", "limit=1&cursor=c2");
  }

  @Test
  void sendsApiKeyUnderBasePathAndDecompressesResponse() {
    stubResponses(200, "{'counter':'a','value':3}");
    assertThat(
            FanfareClient.create(baseUrl + "/fanfare/")
                .withApiKey("secret")
                .counters()
                .getCounter("a")
                .value())
        .isEqualTo(3);
    assertThat(requests.get(0).getRequestURI()).hasPath("/fanfare/v1/counters/a");
    assertThat(requests.get(0).getRequestHeaders().getFirst("Authorization"))
        .isEqualTo("Bearer secret");
    assertThat(requests.get(0).getRequestHeaders().getFirst("Accept-Encoding")).isEqualTo("gzip");
  }

  @Test
  void failedWaitExposesReceipt() {
    stubResponses(
        504,
        "{'code':'timeout','detail':'lagging','receipt':{'accepted':1,'rejected':[],'posts':['p'],'ignored':[]}}");
    assertThatThrownBy(
            () -> client.withTimeout(Duration.ofMillis(90_500)).sendAndWait(new Post("ana", "p")))
        .isInstanceOfSatisfying(
            ErrorResponseException.class,
            error -> {
              assertThat(error)
                  .hasMessage("POST " + baseUrl + "/v1/events returned 504 (timeout): lagging");
              assertThat(error.getCode()).isEqualTo(ErrorCode.TIMEOUT);
              assertThat(error.isRetriable()).isTrue();
              assertThat(error.getRetryAfter()).contains(Duration.ofSeconds(2));
              assertThat(error.getReceipt().orElseThrow().posts()).containsExactly("p");
            });
    assertThat(requests.get(0).getRequestURI()).hasQuery("wait=true&timeout=90.500");
  }

  @Test
  void notFoundPageOfProxyIsAnErrorAndNotAMissingPost() {
    stubResponses(404, "<html>Not Found</html>");
    assertThatThrownBy(() -> client.posts().findById("p"))
        .isInstanceOfSatisfying(
            ErrorResponseException.class,
            error -> assertThat(error.getCode()).isEqualTo(ErrorCode.UNKNOWN));
  }

  @Test
  void successWithoutJsonIsAnError() {
    stubResponses(200, "<html>Log in</html>");
    assertThatThrownBy(client::sync)
        .isInstanceOf(TransportException.class)
        .hasMessageContaining("JSON");
  }

  @Test
  void statusIsReturnedWhenNotReady() {
    stubResponses(
        503, "{'ready':false,'failing':'redis','status':503,'code':'unavailable','shards':null}");
    assertThat(client.getStatus())
        .extracting(ServerStatus::ready, ServerStatus::failing)
        .containsExactly(false, "redis");
  }

  @Test
  void timeoutCoversResponseBody() {
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 100);
          exchange.getResponseBody().write('{');
          exchange.getResponseBody().flush();
        });
    assertThatThrownBy(client.withTimeout(Duration.ofMillis(300))::getStatus)
        .isInstanceOf(RequestTimeoutException.class)
        .hasMessageContaining("300 ms");
  }

  @Test
  void closedConnectionIsTransportError() {
    server.createContext("/", HttpExchange::close);
    assertThatThrownBy(client::getStatus)
        .isInstanceOf(TransportException.class)
        .hasMessageContaining(baseUrl);
  }

  @Test
  void invalidArgumentsAreRejectedWithoutExposingSecrets() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> client.withApiKey("secret\n"))
        .withMessageNotContaining("secret");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FanfareClient.create("http://ana:secret@127.0.0.1"))
        .withMessageNotContaining("secret");
    assertThatIllegalArgumentException().isThrownBy(() -> FanfareClient.create("localhost:8080"));
    assertThatIllegalArgumentException().isThrownBy(() -> client.withTimeout(Duration.ZERO));
    assertThatIllegalArgumentException().isThrownBy(() -> client.posts().findById(""));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> client.posts().findById("a" + (char) 0xD800));
  }

  /**
   * Responds to the nth request with the nth of {@code bodies}, gzipped and with ' replaced by ".
   */
  private void stubResponses(int status, String... bodies) {
    server.createContext(
        "/",
        exchange -> {
          String body = bodies[requests.size()].replace('\'', '"');
          requests.add(exchange);
          exchange.getResponseHeaders().add("Content-Encoding", "gzip");
          exchange.getResponseHeaders().add("Retry-After", "2");
          exchange.sendResponseHeaders(status, 0);
          try (var gzip = new GZIPOutputStream(exchange.getResponseBody())) {
            gzip.write(body.getBytes(UTF_8));
          }
        });
  }
}
