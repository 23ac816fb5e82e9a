package dev.fanfare.query.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.RawHttpConnection;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChunkedResponseWriterTest {
  /** Exceeds the socket buffers, so the write cannot complete unless the client reads the body. */
  private static final int BODY_BYTES = 24 << 20;

  @Test
  void stalledClientsShareOneBodyAndReleaseItOnDisconnect() {
    Map<String, byte[]> bodies = Map.of("a", new byte[BODY_BYTES], "b", new byte[BODY_BYTES]);
    ChunkedResponseWriter writer = new ChunkedResponseWriter(BODY_BYTES * 3L / 2);
    Vertx vertx = Vertx.vertx();
    try {
      Router router = Router.router(vertx);
      router
          .get("/:name")
          .handler(
              ctx ->
                  writer
                      .write(
                          ctx,
                          bodies.get(ctx.pathParam("name")),
                          () -> ctx.response().setChunked(true))
                      .onSuccess(written -> ctx.response().end()))
          .failureHandler(ctx -> ctx.response().setStatusCode(429).end());
      int port =
          vertx
              .createHttpServer()
              .requestHandler(router)
              .listen(0, "127.0.0.1")
              .await()
              .actualPort();

      try (RawHttpConnection first = sendRequest(port, "a");
          RawHttpConnection second = sendRequest(port, "a")) {
        assertThat(List.of(first.readResponse().status(), second.readResponse().status()))
            .containsOnly(200);
        assertThat(fetchStatus(port, "b")).isEqualTo(429);
      }
      await().atMost(Duration.ofMinutes(1)).until(() -> fetchStatus(port, "b") == 200);
    } finally {
      vertx.close().await();
    }
  }

  private static RawHttpConnection sendRequest(int port, String name) {
    RawHttpConnection connection = ApiClient.of(port).openRawConnection();
    connection.writeHead("GET /" + name);
    return connection;
  }

  private static int fetchStatus(int port, String name) {
    try (RawHttpConnection connection = sendRequest(port, name)) {
      return connection.readResponse().status();
    }
  }
}
