package dev.fanfare.client.http;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.fanfare.client.errors.ErrorCode;
import dev.fanfare.client.errors.ErrorResponseException;
import dev.fanfare.client.errors.TransportException;
import dev.fanfare.client.receipts.Receipt;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Type;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A response of any status.
 *
 * @param requestLine the method and the URL without its query, for error messages
 * @param body a missing node if the body is not JSON, as in the error page of a proxy
 */
public record JsonResponse(
    String requestLine, int status, @Nullable Duration retryAfter, JsonNode body) {
  /** Allows for a post's {@code data} at the deepest level of a thread. */
  private static final int MAX_NESTING_DEPTH = 4 * Limits.MAX_NESTING_DEPTH;

  private static final ObjectMapper MAPPER =
      EventJson.createMapper(MAX_NESTING_DEPTH)
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          // A later server version may add fields.
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.READ_ENUMS_USING_TO_STRING)
          .enable(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
          .registerModule(createStringModule(Instant.class, Instant::parse))
          .registerModule(createStringModule(LocalDate.class, LocalDate::parse));

  private static <T> SimpleModule createStringModule(Class<T> type, Function<String, T> parser) {
    return new SimpleModule(type.getName())
        .addDeserializer(
            type,
            new FromStringDeserializer<T>(type) {
              @Override
              protected T _deserialize(String text, DeserializationContext context) {
                return parser.apply(text);
              }
            });
  }

  static JsonResponse from(String requestLine, HttpResponse<byte[]> response) {
    Duration retryAfter =
        response
            .headers()
            .firstValue("Retry-After")
            .filter(value -> value.matches("\\d{1,9}"))
            .map(value -> Duration.ofSeconds(Long.parseLong(value)))
            .orElse(null);
    return new JsonResponse(requestLine, response.statusCode(), retryAfter, decodeBody(response));
  }

  private static JsonNode decodeBody(HttpResponse<byte[]> response) {
    InputStream bytes = new ByteArrayInputStream(response.body());
    boolean isCompressed = response.headers().allValues("Content-Encoding").contains("gzip");
    try (InputStream json = isCompressed ? new GZIPInputStream(bytes) : bytes) {
      return MAPPER.readTree(json);
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }

  ErrorCode getErrorCode() {
    return ErrorCode.from(body.path("code").asText());
  }

  /** Returns this response if its status is 2xx and its body is a JSON object, or throws. */
  public JsonResponse requireSuccess() {
    if (status / 100 != 2) {
      String detail =
          body.path("detail")
              .asText("the response is not a Fanfare error; check the URL and any proxy");
      String message =
          "%s returned %d (%s): %s".formatted(requestLine, status, getErrorCode(), detail);
      throw new ErrorResponseException(
          message,
          status,
          getErrorCode(),
          detail,
          retryAfter,
          body.hasNonNull("receipt") ? parseNode(body.get("receipt"), Receipt.class) : null);
    }
    if (!body.isObject()) {
      throw new TransportException(
          requestLine
              + " did not return a JSON object; check that the URL is that of a Fanfare server",
          null);
    }
    return this;
  }

  public <T> T parseBody(Class<T> type) {
    return parseNode(body, type);
  }

  public <T> T parseBody(TypeReference<T> type) {
    return parseNode(body, type.getType());
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // Each caller derives T from the type.
  private <T> T parseNode(JsonNode node, Type type) {
    try {
      return MAPPER.treeToValue(node, MAPPER.constructType(type));
    } catch (IOException e) {
      throw new TransportException(
          "cannot parse the response to "
              + requestLine
              + "; check that the client is as new as the server",
          e);
    }
  }
}
