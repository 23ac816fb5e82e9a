package dev.fanfare.events;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Parses a CloudEvent 1.0 into a draft event. Unused attributes are not validated. Each method
 * throws {@link Refusal} for an invalid event.
 */
public final class CloudEventParser {
  /** The attribute that every CloudEvent has and no Fanfare event does. */
  public static final String SPEC_VERSION = "specversion";

  private static final ObjectMapper MAPPER =
      EventJson.createMapper(Limits.MAX_NESTING_DEPTH + 1)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

  private CloudEventParser() {}

  /** Returns true if {@code attributes}, read from a message's headers, indicate binary mode. */
  public static boolean isBinary(Function<String, @Nullable String> attributes) {
    return attributes.apply(SPEC_VERSION) != null || attributes.apply("type") != null;
  }

  public static RawEvent parseBinary(
      Function<String, @Nullable String> attributes, byte[] data, int length) {
    return applyAttributes(
        attributes, length == 0 ? new RawEvent() : EventJson.read(data, 0, length));
  }

  /**
   * Returns the structured form of an event in binary mode, whose data is {@code value}. It never
   * throws.
   */
  public static byte[] convertToStructured(Map<String, String> attributes, byte[] value) {
    ObjectNode event = MAPPER.createObjectNode();
    attributes.forEach(event::put);
    event.remove(List.of("data", "data_base64"));
    if (!event.has(SPEC_VERSION)) {
      // An empty version still identifies a CloudEvent, and is rejected as missing.
      event.put(SPEC_VERSION, "");
    }
    if (isJsonObject(value)) {
      event.putRawValue("data", new RawValue(new String(value, StandardCharsets.UTF_8)));
    } else if (value.length > 0) {
      event.put("data_base64", Base64.getEncoder().encodeToString(value));
    }
    return Json.write(event);
  }

  /** Returns true if {@code value} is one JSON object in valid UTF-8. */
  private static boolean isJsonObject(byte[] value) {
    try {
      return value.length <= Limits.MAX_EVENT_BYTES
          && EventJson.parseNestedJson(
                  StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(value)).toString())
              .filter(JsonNode::isObject)
              .isPresent();
    } catch (CharacterCodingException notUtf8) {
      return false;
    }
  }

  public static RawEvent parseStructured(byte[] json, int offset, int length) {
    JsonNode event = parseEnvelope(json, offset, length);
    byte[] data = extractData(event);
    return parseBinary(attribute -> getTextAttribute(event, attribute), data, data.length);
  }

  private static JsonNode parseEnvelope(byte[] json, int offset, int length) {
    try {
      if (length <= Limits.MAX_EVENT_BYTES) {
        JsonNode event = MAPPER.readTree(json, offset, length);
        if (event.isObject()) {
          return event;
        }
      }
    } catch (IOException | NumberFormatException e) {
      // Reported below.
    }
    // EventJson throws a specific error for anything but one JSON object within the limits. If it
    // accepts the input, the cause was a duplicate field.
    var unused = EventJson.read(json, offset, length);
    throw new Refusal(Code.MALFORMED, "the CloudEvent has a duplicate field");
  }

  /** Returns the unparsed data of the structured {@code event}; empty if it has none. */
  public static byte[] extractData(JsonNode event) {
    JsonNode data = event.path("data");
    String base64 = getTextAttribute(event, "data_base64");
    if (base64 != null && event.hasNonNull("data")) {
      throw createInvalidFieldError("data_base64", "cannot be combined with \"data\"");
    } else if (base64 != null) {
      try {
        return Base64.getDecoder().decode(base64);
      } catch (IllegalArgumentException e) {
        throw createInvalidFieldError("data_base64", "is not Base64");
      }
    } else if (data.isTextual() && data.asText().stripLeading().startsWith("{")) {
      return data.asText().getBytes(StandardCharsets.UTF_8);
    } else if (data.isObject()) {
      return Json.write(data);
    } else if (event.hasNonNull("data")) {
      throw createInvalidFieldError("data", "must be a JSON object of the event's fields");
    }
    return new byte[0];
  }

  /** Returns the id, type and time of the structured {@code event}, without its data. */
  public static RawEvent parseAttributes(JsonNode event) {
    return applyAttributes(attribute -> getTextAttribute(event, attribute), new RawEvent());
  }

  private static RawEvent applyAttributes(
      Function<String, @Nullable String> attributes, RawEvent data) {
    String version = requireAttribute(attributes, SPEC_VERSION);
    if (!version.equals("1.0")) {
      throw createInvalidFieldError(SPEC_VERSION, "must be \"1.0\", not " + Refusal.quote(version));
    }
    overrideField(
        data,
        Field.ID,
        deriveEventId(requireAttribute(attributes, "source"), requireAttribute(attributes, "id")));
    overrideField(data, Field.TYPE, requireAttribute(attributes, "type"));
    String time = attributes.apply("time");
    if (time != null) {
      overrideField(data, Field.TIME, time);
    }
    return data;
  }

  private static void overrideField(RawEvent data, Field field, String value) {
    if (data.has(field) && !value.equals(data.get(field))) {
      data.addUnknownField("data." + field);
    }
    data.set(field, value);
  }

  /**
   * Joins {@code source} and {@code id} with a space. A source is a URI, which contains no space,
   * so distinct pairs give distinct ids.
   */
  private static String deriveEventId(String source, String id) {
    String qualifiedId = source.replace(" ", "%20") + " " + id;
    boolean tooLong = qualifiedId.getBytes(StandardCharsets.UTF_8).length > Limits.MAX_NAME_BYTES;
    return tooLong ? DigestUtils.sha256Hex(qualifiedId) : qualifiedId;
  }

  private static String requireAttribute(
      Function<String, @Nullable String> attributes, String name) {
    String value = attributes.apply(name);
    if (value == null || value.isEmpty()) {
      throw new Refusal(Code.MISSING_FIELD, "a CloudEvent requires \"" + name + "\"");
    }
    return value;
  }

  private static @Nullable String getTextAttribute(JsonNode event, String attribute) {
    if (event.hasNonNull(attribute) && !event.get(attribute).isTextual()) {
      throw createInvalidFieldError(attribute, "must be a string");
    }
    return event.path(attribute).textValue();
  }

  private static Refusal createInvalidFieldError(String attribute, String reason) {
    return new Refusal(Code.INVALID_FIELD, "a CloudEvent's \"" + attribute + "\" " + reason);
  }
}
