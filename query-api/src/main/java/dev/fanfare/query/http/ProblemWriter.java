package dev.fanfare.query.http;

import dev.fanfare.events.Json;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.LinkedHashMap;
import java.util.Map;

/** Writes RFC 9457 problem responses. */
public final class ProblemWriter {
  private ProblemWriter() {}

  /** Sends {@code problem} with no extension members. */
  public static void sendProblem(HttpServerRequest request, ProblemException problem) {
    sendProblem(request, problem, Map.of());
  }

  /**
   * Sends {@code problem}, or closes the connection if the response headers were already written.
   *
   * @param extensions JSON members to write after the standard ones
   */
  public static void sendProblem(
      HttpServerRequest request, ProblemException problem, Map<String, ?> extensions) {
    HttpServerResponse response = request.response();
    if (response.closed() || response.ended()) {
      return;
    } else if (response.headWritten()) {
      request.connection().close();
      return;
    }
    int status = problem.getStatus();
    if (status == 429 || status == 503) {
      response.putHeader("Retry-After", "1");
    }
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("type", "about:blank");
    json.put("title", HttpResponseStatus.valueOf(status).reasonPhrase());
    json.put("status", status);
    json.put("code", problem.getCode());
    json.put("detail", problem.getMessage());
    json.putAll(extensions);
    response.headers().remove(HttpHeaders.ETAG).remove(HttpHeaders.CONTENT_LENGTH);
    response
        .setStatusCode(status)
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/problem+json")
        .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
        .end(Buffer.buffer(Json.write(json)));
  }

  /** Sends {@code problem} and closes the connection. */
  public static void sendProblemAndClose(HttpServerRequest request, ProblemException problem) {
    request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
    sendProblem(request, problem);
    request.connection().close();
  }
}
