package dev.fanfare.toolkit;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Refusal;
import dev.fanfare.toolkit.Declined.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One JSON value of at most 1 MB. Numbers keep their precision.
 *
 * <p>The stored form is compact JSON, except that each top-level field of an object has a tab after
 * its name and a line feed after its value. Compact JSON contains neither character, so patch.lua
 * can replace a field without parsing the others.
 */
public final class Value {
  public static final int MAX_BYTES = 1024 * 1024;

  private static final ObjectMapper MAPPER = EventJson.createMapper(Limits.MAX_NESTING_DEPTH);
  private static final ObjectMapper MAP_MAPPER =
      EventJson.createMapper(Limits.MAX_NESTING_DEPTH + 1);

  private final byte[] storedBytes;

  Value(byte[] storedBytes) {
    this.storedBytes = storedBytes;
  }

  /**
   * Serializes {@code object} with Jackson. It may be a string, number, map or record, for example.
   */
  public static Value of(@Nullable Object object) {
    try {
      return parse(MAPPER.writeValueAsBytes(object));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Value parse(String json) {
    return parse(RetryingConnection.encodeUtf8(json));
  }

  public static Value parse(byte[] json) {
    return parseDocument(MAPPER, json, parser -> copyValue(parser, field -> true));
  }

  /** Parses a JSON object of at most {@code maxFields} fields into one value per field. */
  public static Map<String, Value> parseMap(byte[] json, int maxFields) {
    return parseDocument(
        MAP_MAPPER,
        json,
        parser -> {
          if (!parser.isExpectedStartObjectToken()) {
            throw new Declined(Reason.MALFORMED, "expected a JSON object that maps keys to values");
          }
          Map<String, Value> values = new LinkedHashMap<>();
          for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            if (values.size() == maxFields) {
              throw new Declined(
                  Reason.TOO_LARGE, "send at most " + maxFields + " keys per request");
            } else if (values.put(key, copyValue(parser, field -> true)) != null) {
              throw createDuplicateFieldError(key);
            }
          }
          return values;
        });
  }

  private interface JsonReadFunction<T> {
    T read(JsonParser parser) throws IOException;
  }

  private static <T> T parseDocument(ObjectMapper mapper, byte[] json, JsonReadFunction<T> reader) {
    try (JsonParser parser = mapper.createParser(json)) {
      if (parser.nextToken() == null) {
        throw new Declined(Reason.MALFORMED, "the value is empty; send JSON");
      }
      T result = reader.read(parser);
      if (parser.nextToken() != null) {
        throw new Declined(
            Reason.MALFORMED, "trailing JSON after the value; send exactly one value");
      }
      return result;
    } catch (StreamConstraintsException e) {
      throw new Declined(
          Reason.TOO_LARGE,
          "the value is nested more than %d levels deep, or a number or field name is too long"
              .formatted(Limits.MAX_NESTING_DEPTH));
    } catch (IOException e) {
      throw createMalformedError(e);
    }
  }

  private static Value copyValue(JsonParser parser, Predicate<String> fieldFilter)
      throws IOException {
    ByteArrayBuilder bytes = new ByteArrayBuilder(128);
    Set<String> fields = new HashSet<>();
    try (JsonGenerator generator = MAPPER.createGenerator(bytes)) {
      generator.setRootValueSeparator(null);
      generator.enable(JsonGenerator.Feature.COMBINE_UNICODE_SURROGATES_IN_UTF8);
      if (parser.isExpectedStartObjectToken()) {
        generator.writeRaw('{');
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
          parser.nextToken();
          if (!fieldFilter.test(field)) {
            parser.skipChildren();
            continue;
          } else if (!fields.add(field)) {
            throw createDuplicateFieldError(field);
          }
          generator.writeRaw(fields.size() > 1 ? "," : "");
          generator.writeString(field);
          generator.writeRaw("\t:");
          copyTokens(parser, generator);
          generator.writeRaw('\n');
          checkSize(bytes.size() - 2 * fields.size());
        }
        generator.writeRaw('}');
      } else {
        copyTokens(parser, generator);
      }
    }
    checkSize(bytes.size() - 2 * fields.size());
    return new Value(bytes.toByteArray());
  }

  private static void copyTokens(JsonParser parser, JsonGenerator generator) throws IOException {
    int depth = 0;
    for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
      if (token.isNumeric()) {
        generator.writeNumber(parser.getText());
      } else {
        generator.copyCurrentEvent(parser);
      }
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (depth == 0) {
        return;
      }
    }
  }

  private static void checkSize(int bytes) {
    if (bytes > MAX_BYTES) {
      throw createTooLargeError();
    }
  }

  static Declined createTooLargeError() {
    return new Declined(Reason.TOO_LARGE, "a value may be at most " + MAX_BYTES + " bytes");
  }

  static Declined createNotAnObjectError() {
    return new Declined(
        Reason.NOT_AN_OBJECT, "the stored value is not an object, so it has no fields");
  }

  private static Declined createDuplicateFieldError(String field) {
    return new Declined(Reason.MALFORMED, "duplicate field " + Refusal.quote(field));
  }

  private static Declined createMalformedError(IOException e) {
    JsonLocation location =
        e instanceof JsonProcessingException syntax ? syntax.getLocation() : null;
    String position =
        location == null
            ? ""
            : " at line %d, column %d".formatted(location.getLineNr(), location.getColumnNr());
    return new Declined(
        Reason.MALFORMED,
        "the value is not valid UTF-8 JSON" + position + "; strings require double quotes");
  }

  public boolean isObject() {
    return storedBytes[0] == '{';
  }

  /** Returns a copy of this object that contains only {@code fields}. */
  public Value pick(Set<String> fields) {
    if (!isObject()) {
      throw createNotAnObjectError();
    }
    return parseDocument(MAPPER, storedBytes, parser -> copyValue(parser, fields::contains));
  }

  /** Deserializes this value with Jackson as {@code type}, such as a record or {@code JsonNode}. */
  public <T> T as(Class<T> type) {
    try {
      return MAPPER.readValue(storedBytes, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns compact JSON in UTF-8. */
  public byte[] toBytes() {
    byte[] json = new byte[storedBytes.length];
    int length = 0;
    for (byte b : storedBytes) {
      if (b != '\t' && b != '\n') {
        json[length++] = b;
      }
    }
    return length == json.length ? json : Arrays.copyOf(json, length);
  }

  byte[] getStoredBytes() {
    return storedBytes;
  }

  byte[] getStoredObjectBytes(String description) {
    if (!isObject()) {
      throw new Declined(Reason.MALFORMED, description + " must be a JSON object");
    }
    return storedBytes;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Value that && Arrays.equals(storedBytes, that.storedBytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(storedBytes);
  }

  @Override
  public String toString() {
    return RetryingConnection.decodeUtf8(toBytes());
  }
}
