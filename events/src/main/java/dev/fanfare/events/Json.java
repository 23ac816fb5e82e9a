package dev.fanfare.events;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Serializes internal records for Kafka and Redis. Enums are encoded with {@code toString}. */
public final class Json {
  /** Doubles the nesting limit, because an event's {@code data} may be nested in another record. */
  private static final ObjectMapper MAPPER =
      EventJson.createMapper(2 * Limits.MAX_NESTING_DEPTH)
          .setDefaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
          .enable(DeserializationFeature.READ_ENUMS_USING_TO_STRING);

  private Json() {}

  public static byte[] write(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T read(byte[] json, Class<T> type) {
    try {
      return MAPPER.readValue(json, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the {@code format} field of {@code json}, or 0 if it has none. */
  public static int readVersion(byte[] json) {
    return read(json, JsonNode.class).path("format").asInt();
  }

  /**
   * Checks that {@code json} has the current version of {@code format}, then deserializes it as
   * {@code type}.
   *
   * @param source the topic or key that {@code json} was read from, for the error message
   */
  public static <T> T readVersioned(
      byte[] json, Class<T> type, StoredFormat format, String source) {
    format.checkVersion(readVersion(json), source);
    return read(json, type);
  }
}
