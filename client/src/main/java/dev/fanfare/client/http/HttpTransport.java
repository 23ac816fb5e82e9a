package dev.fanfare.client.http;

import dev.fanfare.client.errors.ErrorCode;
import dev.fanfare.client.errors.RequestTimeoutException;
import dev.fanfare.client.errors.TransportException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sends requests to one server, with an API key, a timeout and gzip responses. */
public final class HttpTransport {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

  /** The maximum of the server's {@code timeout} parameter. */
  private static final Duration MAX_TIMEOUT = Duration.ofMinutes(5);

  /** Added to the timeout of a waiting request, so that the server's 504 and its receipt arrive. */
  private static final Duration WAIT_GRACE_PERIOD = Duration.ofSeconds(5);

  private final String baseUrl;
  private final HttpClient httpClient;
  private final @Nullable String apiKey;
  private final Duration timeout;

  private HttpTransport(
      String baseUrl, HttpClient httpClient, @Nullable String apiKey, Duration timeout) {
    this.baseUrl = baseUrl;
    this.httpClient = httpClient;
    this.apiKey = apiKey;
    this.timeout = timeout;
  }

  public static HttpTransport create(String baseUrl, HttpClient httpClient) {
    // The message omits the value, which may contain a password.
    if (!baseUrl.matches("(?i)https?://[^/?#@\\s]+(/[^?#\\s]*)?")
        || URI.create(baseUrl).getHost() == null) {
      throw new IllegalArgumentException(
          "baseUrl must be like http://localhost:8080, without credentials, query or fragment");
    }
    return new HttpTransport(baseUrl.replaceAll("/+$", ""), httpClient, null, DEFAULT_TIMEOUT);
  }

  public HttpTransport withApiKey(String newApiKey) {
    // HttpRequest would reject the header later, with the key in its message.
    if (!newApiKey.matches("[!-~]+")) {
      throw new IllegalArgumentException(
          "apiKey must be non-empty printable ASCII without white space");
    }
    return new HttpTransport(baseUrl, httpClient, newApiKey, timeout);
  }

  public HttpTransport withTimeout(Duration newTimeout) {
    if (newTimeout.compareTo(Duration.ofMillis(1)) < 0 || newTimeout.compareTo(MAX_TIMEOUT) > 0) {
      throw new IllegalArgumentException(
          "timeout must be from 1 ms to 5 minutes, not " + newTimeout);
    }
    return new HttpTransport(baseUrl, httpClient, apiKey, newTimeout);
  }

  public <T> T getValue(Resource resource, Class<T> type) {
    return sendGet(resource).requireSuccess().parseBody(type);
  }

  /** Returns empty if the server responds with {@code not_found}. */
  public <T> Optional<T> findValue(Resource resource, Class<T> type) {
    JsonResponse response = sendGet(resource);
    return response.getErrorCode() == ErrorCode.NOT_FOUND
        ? Optional.empty()
        : Optional.of(response.requireSuccess().parseBody(type));
  }

  /** Returns the boolean {@code field} of the response. */
  public boolean getBoolean(Resource resource, String field) {
    return sendGet(resource).requireSuccess().body().path(field).booleanValue();
  }

  public JsonResponse sendGet(Resource resource) {
    return sendRequest(createRequest(resource).build(), timeout);
  }

  public JsonResponse sendPost(Resource resource, byte[] json) {
    return sendRequest(createPost(resource, json), timeout);
  }

  /** Sends a request for which the server waits, and passes the timeout to the server. */
  public JsonResponse sendWaitingPost(Resource resource, byte[] json) {
    BigDecimal seconds = BigDecimal.valueOf(timeout.toMillis(), 3);
    return sendRequest(
        createPost(resource.withParameter("timeout", seconds), json),
        timeout.plus(WAIT_GRACE_PERIOD));
  }

  private HttpRequest createPost(Resource resource, byte[] json) {
    return createRequest(resource)
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofByteArray(json))
        .build();
  }

  private HttpRequest.Builder createRequest(Resource resource) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(baseUrl + resource))
            .header("Accept", "application/json")
            .header("Accept-Encoding", "gzip");
    return apiKey == null ? request : request.header("Authorization", "Bearer " + apiKey);
  }

  private JsonResponse sendRequest(HttpRequest request, Duration requestTimeout) {
    String requestLine =
        request.method()
            + " "
            + baseUrl.replaceFirst("(//[^/]+).*", "$1")
            + request.uri().getRawPath();
    // HttpRequest.timeout would not cover the response body.
    var response = httpClient.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    try {
      return JsonResponse.from(
          requestLine, response.get(requestTimeout.toMillis(), TimeUnit.MILLISECONDS));
    } catch (TimeoutException e) {
      throw new RequestTimeoutException(
          requestLine + " timed out after " + requestTimeout.toMillis() + " ms", e);
    } catch (ExecutionException e) {
      throw new TransportException(
          requestLine
              + " failed: "
              + e.getCause()
              + "; check that the server is running at this URL",
          e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TransportException(requestLine + " was interrupted", e);
    } finally {
      // Closes the connection of an incomplete exchange.
      response.cancel(true);
    }
  }
}
