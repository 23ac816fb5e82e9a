package dev.fanfare.testkit.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fanfare.embedded.Ports;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A blocking HTTP/1.1 client for a gateway. It does not follow redirects.
 *
 * <p>In every method, {@code target} is a percent-encoded path and query that starts with a slash,
 * and {@code headers} are alternating names and values. An I/O error is thrown as an {@link
 * UncheckedIOException}, except by {@link #tryGet} and {@link #tryPost}.
 *
 * @param url the scheme, host and port, such as {@code http://127.0.0.1:8080}
 * @param apiKey the bearer token, or null for anonymous requests
 */
public record ApiClient(String url, @Nullable String apiKey) {
  private static final Duration REQUEST_TIMEOUT = Duration.ofMinutes(3);
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A response nests an event's {@code data}, so it can be deeper than any event. */
  private static final ObjectMapper JSON = EventJson.createMapper(2 * Limits.MAX_NESTING_DEPTH);

  /** Returns an anonymous client for {@code port} on the loopback address. */
  public static ApiClient of(int port) {
    return new ApiClient("http://" + Ports.LOOPBACK + ":" + port, null);
  }

  public ApiClient withApiKey(String apiKey) {
    return new ApiClient(url, apiKey);
  }

  /** Sends a request and returns the response, whatever its status. */
  public ApiResponse send(String method, String target, @Nullable String body, String... headers) {
    BodyPublisher publisher =
        body == null ? BodyPublishers.noBody() : BodyPublishers.ofString(body);
    HttpResponse<String> response =
        execute(method, target, publisher, BodyHandlers.ofString(UTF_8), headers);
    Map<String, String> responseHeaders = new HashMap<>();
    response
        .headers()
        .map()
        .forEach((name, values) -> responseHeaders.put(name, String.join(", ", values)));
    return new ApiResponse(response.statusCode(), responseHeaders, response.body());
  }

  public ApiResponse get(String target, String... headers) {
    return send("GET", target, null, headers);
  }

  public ApiResponse post(String target, @Nullable String body, String... headers) {
    return send("POST", target, body, headers);
  }

  /** Like {@link #get}, but reports an I/O error as {@link ApiResponse#NO_RESPONSE}. */
  public ApiResponse tryGet(String target) {
    return catchIoError(() -> get(target));
  }

  /** Like {@link #post}, but reports an I/O error as {@link ApiResponse#NO_RESPONSE}. */
  public ApiResponse tryPost(String target, @Nullable String body) {
    return catchIoError(() -> post(target, body));
  }

  /** Sends a GET, asserts that the status is 200, and parses the body. */
  public JsonNode getJson(String target, String... headers) {
    ApiResponse response = get(target, headers);
    assertStatus("GET " + target, response, 200, 200);
    return response.parseJson();
  }

  /** Sends a POST, asserts that the status is 2xx, and parses the body. */
  public JsonNode postJson(String target, @Nullable String body) {
    ApiResponse response = post(target, body);
    assertStatus("POST " + target, response, 200, 299);
    return response.parseJson();
  }

  /**
   * Sends a GET and returns as soon as the headers arrive, for server-sent events. Closing the
   * body's stream closes the connection.
   */
  public HttpResponse<Stream<String>> openStream(String target, String... headers) {
    return execute("GET", target, BodyPublishers.noBody(), BodyHandlers.ofLines(), headers);
  }

  /** Opens a connection for byte-exact requests. It does not send {@code apiKey}. */
  public RawHttpConnection openRawConnection() {
    URI uri = URI.create(url);
    return new RawHttpConnection(uri.getHost(), uri.getPort());
  }

  /** Sends JSON events, waits until they are visible to reads, and returns the receipt. */
  public JsonNode sendEvents(String... events) {
    return postJson("/v1/events?wait=true", String.join("\n", events));
  }

  public JsonNode sendEvents(List<Event> events) {
    return sendEvents(toJsonLines(events));
  }

  /** Waits until every event that is in the log now is visible to reads. */
  public void sync() {
    postJson("/v1/sync?timeout=120", null);
  }

  public static String toJsonLines(List<Event> events) {
    return events.stream()
        .map(event -> new String(EventJson.write(event), UTF_8))
        .collect(joining("\n"));
  }

  /** Replaces single quotes with double quotes, so that JSON literals need no escapes. */
  public static String toDoubleQuotes(String singleQuotedJson) {
    return singleQuotedJson.replace('\'', '"');
  }

  /** Parses {@code text} without losing numeric precision, and fails the test if it is not JSON. */
  public static JsonNode parseJson(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new AssertionError("invalid JSON: " + text, e);
    }
  }

  private <T> HttpResponse<T> execute(
      String method, String target, BodyPublisher body, BodyHandler<T> handler, String[] headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + target))
            .timeout(REQUEST_TIMEOUT)
            .method(method, body);
    if (apiKey != null) {
      request.header("Authorization", "Bearer " + apiKey);
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    try {
      return HTTP.send(request.build(), handler);
    } catch (IOException e) {
      throw new UncheckedIOException(method + " " + url + target + " failed: " + e, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(method + " " + url + target + " was interrupted", e);
    }
  }

  private static ApiResponse catchIoError(Supplier<ApiResponse> request) {
    try {
      return request.get();
    } catch (UncheckedIOException e) {
      return new ApiResponse(ApiResponse.NO_RESPONSE, Map.of(), e.toString());
    }
  }

  private static void assertStatus(String request, ApiResponse response, int min, int max) {
    if (response.status() < min || response.status() > max) {
      throw new AssertionError(
          "%s returned status %d, expected %d to %d: %s"
              .formatted(request, response.status(), min, max, response.body()));
    }
  }

  /** Returns each sample of {@code /metrics} by its name and labels, as they are printed. */
  public Map<String, Double> scrapeMetrics() {
    ApiResponse response = get("/metrics");
    assertStatus("GET /metrics", response, 200, 200);
    Map<String, Double> samples = new HashMap<>();
    for (String line : response.body().lines().filter(line -> !line.startsWith("#")).toList()) {
      int separator = line.lastIndexOf(' ');
      samples.put(line.substring(0, separator), Double.valueOf(line.substring(separator + 1)));
    }
    return samples;
  }
}
