package dev.fanfare.integration.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import dev.fanfare.events.Code;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.EventType;
import dev.fanfare.events.Field;
import dev.fanfare.events.Limits;
import dev.fanfare.events.RawEvent;
import dev.fanfare.events.Refusal;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.http.ApiClient;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks that each event type's schema agrees with the parser. */
class EventSchemasTest {
  /** Values of every JSON type, on both sides of every limit. */
  private static final JsonNode BOUNDARY_VALUES =
      ApiClient.parseJson(
          """
          ["", "x", "海燕 🐦", "a\\nb", "a\\n", "\\u0085", "%s", "%sx",
           "https://example.com/a?b", "HTTP://example.com", "javascript:alert(1)", "https://a b", "https:///",
           -2, -1, 0, 1, 2, 1.5, %d, %d,
           9223372036854775807, 9223372036854775808, -9223372036854775808, -9223372036854775809,
           true, false, [], ["x", 7], [""], [true], {}, {"a": [1]}]
          """
              .formatted(
                  "x".repeat(Limits.MAX_NAME_BYTES),
                  "x".repeat(Limits.MAX_NAME_BYTES),
                  Limits.MAX_AMOUNT,
                  Limits.MAX_AMOUNT + 1));

  private static OpenApiSpec document;

  @BeforeAll
  static void fetchDocument() {
    try (Pipeline pipeline = Pipeline.start()) {
      document = new OpenApiSpec(pipeline.getClient().getJson("/openapi.json"));
    }
  }

  @Test
  void listsEveryEventTypeAndRejectionCode() {
    assertThat(document.getSchemaNode("Event").get("oneOf"))
        .map(type -> document.resolveReference(type).at("/properties/type/const").asText())
        .containsExactlyElementsOf(Arrays.stream(EventType.values()).map(String::valueOf).toList());
    assertThat(document.getSchemaNode("RefusalCode").findValuesAsText("const"))
        .containsExactlyElementsOf(Arrays.stream(Code.values()).map(String::valueOf).toList());
  }

  @ParameterizedTest
  @EnumSource
  void schemaAcceptsSameValuesAsParser(EventType type) {
    Schema schema = document.compileSchema(document.getSchemaNode("event." + type));
    for (Field field : EnumSet.complementOf(EnumSet.of(Field.TYPE, Field.TIME))) {
      for (JsonNode value : BOUNDARY_VALUES) {
        ObjectNode eventJson = copyExample(type).set(field.toString(), value);
        Optional<Event> parsed = parse(eventJson);
        if (parsed.isEmpty() || !isCoerced(type, field, value)) {
          assertThat(schema.validate(eventJson).isEmpty())
              .as("valid: %s", eventJson)
              .isEqualTo(parsed.isPresent());
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void schemaMatchesParserFieldsRequirementsAndDefaults(EventType type) {
    JsonNode schema = document.getSchemaNode("event." + type);
    List<String> required = schema.get("required").valueStream().map(JsonNode::asText).toList();
    for (Field field : Field.values()) {
      String name = field.toString();
      JsonNode property = schema.get("properties").path(name);
      assertThat(isParsed(type, field)).as("%s is read", name).isEqualTo(!property.isMissingNode());
      Optional<Event> without = parse(copyExample(type).without(name));
      assertThat(without.isEmpty()).as("%s is required", name).isEqualTo(required.contains(name));
      if (property.has("default")) {
        assertThat(parse(copyExample(type).set(name, property.get("default")))).isEqualTo(without);
      }
    }
  }

  @Test
  void everyTimeExampleIsValid() {
    Schema events = document.compileSchema(document.getSchemaNode("Event"));
    assertThat(document.getSchemaNode("SentTime").get("examples"))
        .isNotEmpty()
        .allSatisfy(
            time -> {
              ObjectNode eventJson = copyExample(EventType.CLICK).set("time", time);
              assertThat(events.validate(eventJson)).isEmpty();
              assertThat(parse(eventJson)).isPresent();
            });
  }

  /**
   * Returns true if the parser coerces {@code value}, which the schemas do not allow: 2 as a title,
   * or 1 as true.
   */
  private static boolean isCoerced(EventType type, Field field, JsonNode value) {
    JsonNode property =
        document.getSchemaNode("event." + type).get("properties").path(field.toString());
    String schemaType = property.path("type").asText();
    return (schemaType.equals("string") && !value.isTextual())
        || (schemaType.equals("boolean") && value.isIntegralNumber());
  }

  /**
   * Returns true if the parser reads {@code field}. Every field that it reads rejects a nested
   * array.
   */
  private static boolean isParsed(EventType type, Field field) {
    return parse(copyExample(type).set(field.toString(), ApiClient.parseJson("[[]]"))).isEmpty();
  }

  private static ObjectNode copyExample(EventType type) {
    return document.getSchemaNode("event." + type).at("/examples/0").deepCopy();
  }

  private static Optional<Event> parse(JsonNode eventJson) {
    try {
      RawEvent draft = EventJson.read(eventJson.toString().getBytes(UTF_8));
      return Optional.of(draft.toEvent(ZoneOffset.UTC));
    } catch (Refusal rejection) {
      return Optional.empty();
    }
  }
}
