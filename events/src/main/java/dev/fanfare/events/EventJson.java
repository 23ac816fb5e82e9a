package dev.fanfare.events;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses and serializes the JSON form of an event, which is the value of its Kafka record. */
public final class EventJson {
  private static final ObjectMapper MAPPER = createMapper(Limits.MAX_NESTING_DEPTH);

  private EventJson() {}

  /**
   * Creates a mapper that limits nesting to {@code maxNestingDepth} and preserves the precision of
   * numbers.
   */
  public static ObjectMapper createMapper(int maxNestingDepth) {
    StreamReadConstraints limits =
        StreamReadConstraints.builder()
            .maxNestingDepth(maxNestingDepth)
            .maxNameLength(Limits.MAX_EVENT_BYTES)
            .build();
    return JsonMapper.builder(JsonFactory.builder().streamReadConstraints(limits).build())
        // Without this, an emoji is escaped to 12 bytes, and a valid event can exceed the size
        // limit.
        .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
        .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
        .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
        .build();
  }

  /** Parses the value of a Kafka record. Throws {@link Refusal} if it is malformed or too large. */
  public static RawEvent read(byte[] json) {
    return read(json, LogFormat.CURRENT);
  }

  /** Like {@link #read(byte[])}, for a record that was written in {@code format}. */
  public static RawEvent read(byte[] json, LogFormat format) {
    return read(json, 0, json.length, format);
  }

  /**
   * Parses exactly one JSON object from {@code length} bytes at {@code offset}. Throws {@link
   * Refusal} if it is malformed or too large.
   */
  public static RawEvent read(byte[] json, int offset, int length) {
    return read(json, offset, length, LogFormat.CURRENT);
  }

  private static RawEvent read(byte[] json, int offset, int length, LogFormat format) {
    checkSize(length);
    try (JsonParser parser = MAPPER.createParser(json, offset, length)) {
      RawEvent rawEvent = readObject(parser, format, new FieldOrderPredictor());
      if (parser.nextToken() != null) {
        throw new Refusal(
            Code.MALFORMED, "trailing JSON after the event; send one event per record");
      }
      return rawEvent;
    } catch (StreamConstraintsException e) {
      throw new Refusal(
          Code.TOO_LARGE,
          "the event is nested more than %d levels deep, or has a number of more than %d digits"
              .formatted(Limits.MAX_NESTING_DEPTH, StreamReadConstraints.DEFAULT_MAX_NUM_LEN));
    } catch (IOException | NumberFormatException e) {
      String cause =
          e instanceof JsonProcessingException syntax
              ? syntax.getOriginalMessage()
              : e.getMessage();
      // Strip the description of the input source that Jackson appends to some messages.
      throw new Refusal(
          Code.MALFORMED,
          "the event is not valid JSON: "
              + String.valueOf(cause).replaceAll("(?s) \\([^(]*\\[Source.*", ""));
    }
  }

  static JsonParser createParser(InputStream stream) throws IOException {
    return MAPPER.createParser(stream);
  }

  /** Reads the next value of {@code parser}, which must be an object. */
  static RawEvent readObject(JsonParser parser, LogFormat format, FieldOrderPredictor predictor)
      throws IOException {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      throw new Refusal(Code.MALFORMED, "an event must be a JSON object");
    }
    RawEvent rawEvent = new RawEvent(format);
    Field previous = null;
    while (true) {
      Field field = predictor.readFieldName(parser, previous);
      if (field != null && format.includes(field.getFirstFormat())) {
        readValue(parser, field, rawEvent);
        previous = field;
      } else if (parser.hasToken(JsonToken.FIELD_NAME)) {
        rawEvent.addUnknownField(parser.currentName());
        parser.nextToken();
        parser.skipChildren();
      } else {
        return rawEvent;
      }
    }
  }

  private static void readValue(JsonParser parser, Field field, RawEvent rawEvent)
      throws IOException {
    JsonToken token = parser.nextToken();
    if (rawEvent.has(field)) {
      throw new Refusal(Code.MALFORMED, "duplicate field \"" + field + "\"");
    } else if (token == JsonToken.VALUE_NUMBER_INT
        && field == Field.TIME
        && parser.getTextLength() == TimestampParser.EPOCH_MILLIS_DIGITS) {
      rawEvent.setTime(parser.getLongValue());
    } else if (token == JsonToken.VALUE_STRING || token == JsonToken.VALUE_NUMBER_INT) {
      rawEvent.set(field, parser.getText());
    } else {
      rawEvent.set(field, parser.<JsonNode>readValueAsTree());
    }
  }

  /**
   * Parses {@code text} as one JSON value. Returns empty if it is malformed or would exceed the
   * nesting limit inside an event.
   */
  static Optional<JsonNode> parseNestedJson(String text) {
    try {
      // The enclosing array accounts for the nesting level of the event object.
      JsonNode wrapped =
          MAPPER.reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree("[" + text + "]");
      return wrapped.size() == 1 ? Optional.of(wrapped.get(0)) : Optional.empty();
    } catch (JsonProcessingException | NumberFormatException notJson) {
      return Optional.empty();
    }
  }

  /**
   * Serializes {@code event} in the form that {@link #read} parses. Throws {@link Refusal} if it
   * exceeds {@link Limits#MAX_EVENT_BYTES}.
   */
  public static byte[] write(Event event) {
    ByteArrayBuilder bytes = new ByteArrayBuilder(160);
    try (JsonGenerator out = MAPPER.createGenerator(bytes)) {
      out.writeStartObject();
      writeField(out, Field.TYPE, event.action().type().toString());
      writeField(out, Field.ID, event.id());
      Instant time = event.time();
      writeField(out, Field.TIME, time == null ? null : TimestampParser.toJsonValue(time));
      event.action().fields((field, value) -> writeField(out, field, value));
      out.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    checkSize(bytes.size());
    return bytes.toByteArray();
  }

  private static void writeField(JsonGenerator out, Field field, @Nullable Object value) {
    try {
      if (value == null) {
        return;
      }
      out.writeFieldName(field.getJsonName());
      if (value instanceof String text) {
        out.writeString(text);
      } else if (value instanceof Long number) {
        out.writeNumber(number);
      } else {
        out.writeObject(value);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void checkSize(int bytes) {
    if (bytes > Limits.MAX_EVENT_BYTES) {
      throw new Refusal(
          Code.TOO_LARGE,
          "the event is " + bytes + " bytes; the limit is " + Limits.MAX_EVENT_BYTES);
    }
  }
}
