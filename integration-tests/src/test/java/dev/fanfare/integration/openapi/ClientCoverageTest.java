package dev.fanfare.integration.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.fanfare.client.errors.ErrorCode;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.integration.openapi.ClientCallRecorder.RecordedCall;
import dev.fanfare.integration.openapi.OpenApiSpec.ApiOperation;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Compares the Java client's routes, parameters and result types with the OpenAPI document. */
class ClientCoverageTest {
  /** Fields of shared schemas that an operation never returns, or that repeat its other fields. */
  private static final Set<String> OMITTED_FIELDS =
      Set.of(
          "listCommon.total",
          "listVia.total",
          "getStatus.type",
          "getStatus.title",
          "getStatus.status",
          "getStatus.detail");

  private static final Map<String, Set<Class<?>>> JAVA_TYPES_BY_JSON_TYPE =
      Map.of(
          "string",
          Set.of(String.class),
          "date",
          Set.of(LocalDate.class),
          "date-time",
          Set.of(Instant.class),
          "boolean",
          Set.of(boolean.class),
          "integer",
          Set.of(int.class, Integer.class, long.class, Long.class),
          "number",
          Set.of(Double.class),
          "object",
          Set.of(ObjectNode.class, Map.class));

  private static JsonNode document;
  private static List<RecordedCall> calls;

  private final OpenApiSpec spec = new OpenApiSpec(document.deepCopy());
  private final Set<String> differences = new TreeSet<>();

  @BeforeAll
  static void recordCalls() throws Exception {
    try (Pipeline pipeline = Pipeline.start()) {
      document = pipeline.getClient().getJson("/openapi.json");
    }
    calls = ClientCallRecorder.recordCalls();
  }

  @Test
  void clientCoversEveryReadAndTheReceipt() {
    assertThat(findDifferences()).isEmpty();
  }

  @Test
  void additionsToTheDocumentAreDetected() {
    ObjectNode json = (ObjectNode) spec.json();
    ObjectNode counterRead = json.withObject("/paths/~1v1~1counters~1{counter}/get");
    json.withObject("/paths/~1v1~1gauges")
        .set("get", counterRead.deepCopy().put("operationId", "listGauges"));
    counterRead.withArray("/parameters").addObject().put("name", "unit").put("in", "query");
    json.withObject("/components/schemas/LeaderboardEntry/properties/medal").put("type", "string");
    json.withObject("/components/schemas/LeaderboardEntry/properties/user")
        .putArray("type")
        .add("string")
        .add("null");
    assertThat(findDifferences())
        .contains(
            "listGauges has no client method",
            "getCounter has the parameters [unit], but the client sends []",
            "getLeaderboard.items.medal is not in the client",
            "getLeaderboardEntry.user is nullable only in the document");
  }

  @Test
  void everyDocumentedErrorCodeHasAConstant() throws IOException {
    String errorSection =
        Files.readString(Path.of("../docs/http.md"))
            .replaceAll("(?s).*\n## Errors\n(.*?)\n## .*", "$1");
    // Only the toolkit's routes return a problem with status 409 or 422.
    List<String> codes =
        errorSection
            .lines()
            .filter(line -> line.matches("\\| (?!409|422)\\d.*"))
            .flatMap(line -> Pattern.compile("`([a-z_]+)`").matcher(line).results())
            .map(match -> match.group(1))
            .toList();
    assertThat(codes)
        .contains("not_found")
        .noneMatch(code -> ErrorCode.from(code) == ErrorCode.UNKNOWN);
  }

  private Set<String> findDifferences() {
    for (ApiOperation operation : spec.listOperations()) {
      boolean isRead =
          operation.method().equals("GET")
              && operation.path().startsWith("/v1/")
              && !operation.json().at("/tags/0").asText().equals("toolkit");
      if (isRead || operation.path().equals("/v1/events")) {
        compareOperation(operation);
      }
    }
    return differences;
  }

  private void compareOperation(ApiOperation operation) {
    String id = operation.json().get("operationId").asText();
    String path = operation.path().replaceAll("\\{\\w+}", "x");
    List<RecordedCall> matchingCalls =
        calls.stream()
            .filter(
                call ->
                    call.httpMethod().equals(operation.method())
                        && call.uri().getPath().equals(path))
            .toList();
    if (matchingCalls.isEmpty()) {
      differences.add(id + " has no client method");
      return;
    }
    // Each is a parameter name, or name=value for each value of an enum.
    Set<String> expected = new TreeSet<>();
    Set<String> enumNames = new HashSet<>();
    for (JsonNode parameter : operation.parameters()) {
      String name = parameter.get("name").asText();
      if (parameter.at("/schema").has("enum")) {
        enumNames.add(name);
        parameter.at("/schema/enum").forEach(value -> expected.add(name + "=" + value.asText()));
      } else if (!parameter.get("in").asText().equals("path")) {
        expected.add(name);
      }
    }
    Set<String> actual = new TreeSet<>();
    for (RecordedCall call : matchingCalls) {
      Pattern.compile("(\\w+)=[^&]*")
          .matcher(Objects.toString(call.uri().getRawQuery(), ""))
          .results()
          .forEach(
              pair -> actual.add(enumNames.contains(pair.group(1)) ? pair.group() : pair.group(1)));
      JsonNode response = spec.resolveReference(operation.json().at("/responses/200"));
      compareType(
          id,
          response.requiredAt("/content/application~1json/schema"),
          call.resultType(),
          new HashSet<>());
    }
    if (!actual.equals(expected)) {
      differences.add(id + " has the parameters " + expected + ", but the client sends " + actual);
    }
  }

  private void compareType(
      String path, JsonNode reference, JavaType type, Set<String> visitedReferences) {
    JsonNode schema = spec.resolveReference(reference);
    Class<?> rawType = type.getRawClass();
    List<String> allowedValues =
        Stream.concat(
                schema.path("enum").valueStream(),
                schema.path("oneOf").findValues("const").stream())
            .filter(value -> !value.isNull())
            .map(JsonNode::asText)
            .toList();
    if (reference.has("$ref") && !visitedReferences.add(reference.get("$ref") + " " + type)) {
      return;
    }
    if (rawType.isEnum()) {
      if (allowedValues.isEmpty()
          || !Stream.of(rawType.getEnumConstants())
              .map(Object::toString)
              .toList()
              .containsAll(allowedValues)) {
        differences.add(path + " has the values " + allowedValues + ", unlike " + type);
      }
    } else if (schema.has("oneOf")) {
      compareType(path, schema.at("/oneOf/0"), type, visitedReferences);
    } else if (schema.has("items") && rawType == List.class) {
      compareType(path, schema.get("items"), type.getContentType(), visitedReferences);
    } else if (schema.has("properties") && rawType.isRecord()) {
      compareRecord(path, schema.get("properties"), type, visitedReferences);
    } else if (schema.path("properties").size() == 1 && rawType == boolean.class) {
      compareType(path, schema.get("properties").iterator().next(), type, visitedReferences);
    } else if (schema.has("properties")
        || !JAVA_TYPES_BY_JSON_TYPE.getOrDefault(getJsonType(schema), Set.of()).contains(rawType)) {
      differences.add(path + " is " + schema + ", not " + type);
    }
  }

  private static String getJsonType(JsonNode schema) {
    if (schema.at("/enum/0").isInt()) {
      return "integer";
    }
    String type = schema.path("type").path(0).asText(schema.path("type").asText());
    return type.equals("string") ? schema.path("format").asText(type) : type;
  }

  private void compareRecord(
      String path, JsonNode properties, JavaType type, Set<String> visitedReferences) {
    Set<String> missingFields = new HashSet<>();
    properties.fieldNames().forEachRemaining(missingFields::add);
    for (RecordComponent component : type.getRawClass().getRecordComponents()) {
      JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
      String name =
          renamed != null
              ? renamed.value()
              : component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
      String fieldPath = path + "." + name;
      if (!missingFields.remove(name)) {
        differences.add(fieldPath + " is not in the document");
        continue;
      }
      JsonNode schema = properties.get(name);
      boolean isNullable =
          Stream.of("type", "enum", "oneOf")
              .anyMatch(keyword -> schema.path(keyword).toString().contains("null"));
      if (isNullable && !component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
        differences.add(fieldPath + " is nullable only in the document");
      }
      compareType(
          fieldPath,
          schema,
          TypeFactory.defaultInstance()
              .resolveMemberType(component.getGenericType(), type.getBindings()),
          visitedReferences);
    }
    missingFields.stream()
        .map(name -> path + "." + name)
        .filter(field -> !OMITTED_FIELDS.contains(field))
        .forEach(field -> differences.add(field + " is not in the client"));
  }
}
