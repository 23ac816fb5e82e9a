package dev.fanfare.integration.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.integration.openapi.OpenApiSpec.ApiOperation;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import dev.fanfare.testkit.servers.SharedServers;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Calls every operation with the OpenAPI document's examples and validates each response against
 * the document.
 */
class ResponseSchemasTest {
  private static final String JSON = "application/json";

  /** Values of the parameters that have no example because the server generates them. */
  private static final Map<String, String> generatedParameters = new HashMap<>();

  private static Pipeline pipeline;
  private static ApiClient client;
  private static OpenApiSpec document;

  @BeforeAll
  static void start() {
    pipeline = Pipeline.start();
    client = pipeline.getClient();
    document = new OpenApiSpec(client.getJson("/openapi.json"));
    for (JsonNode type : document.getSchemaNode("Event").get("oneOf")) {
      client.sendEvents(document.resolveReference(type).at("/examples/0").toString());
    }
    client.sendEvents(
        """
        {"type":"post","user":"bo","post":"p2","content":"@ana","group":"g"}
        {"type":"post","user":"cy","post":"p2"}
        {"type":"post","user":"bo","post":"answer","reply_to":"p1"}
        {"type":"post","user":"ana","post":"comment","reply_to":"answer"}
        {"type":"post","user":"ana","post":"share","repost_of":"p2"}
        {"type":"follow","user":"bo","target":"cy"}
        {"type":"block","user":"ana","target":"troll"}
        {"type":"mute","user":"ana","target":"troll"}
        {"type":"vote","user":"ana","post":"p2"}
        {"type":"like","user":"ana","post":"p2"}
        {"type":"follow","user":"bo","target":"di"}
        {"type":"follow","user":"ana","target":"cy"}
        {"type":"follow","user":"cy","target":"bo"}
        {"type":"follow","user":"cy","target":"ana"}
        """);
    generatedParameters.put(
        "code", client.getJson("/v1/posts/p1").at("/links/0/short").asText().replace("/s/", ""));
  }

  @AfterAll
  static void stop() {
    pipeline.close();
  }

  @Test
  void everyOperationReturnsDocumentedResponse() {
    for (ApiOperation operation : document.listOperations()) {
      if (operation.path().equals("/v1/events")) {
        continue;
      }
      JsonNode responseJson = validateResponse(operation, sendExample(client, operation, Map.of()));
      if (responseJson.has("items")) {
        assertThat(responseJson.get("items")).as("%s has items to check", operation).isNotEmpty();
      }
      for (String field :
          operation.method().equals("POST") ? List.of("id", "token") : List.<String>of()) {
        if (responseJson.has(field)) {
          generatedParameters.put(field, responseJson.get(field).asText());
        }
      }
      if (operation.parameters().stream().anyMatch(p -> p.get("name").asText().equals("viewer"))) {
        Map<String, String> query =
            responseJson.has("items")
                ? Map.of("viewer", "bo", "limit", "1")
                : Map.of("viewer", "bo");
        validateResponse(operation, sendExample(client, operation, query));
      }
    }
  }

  @Test
  void everyEventsExampleIsValidAndReturnsReceipt() {
    ApiOperation send = findOperation("/v1/events");
    for (var body : send.json().at("/requestBody/content").properties()) {
      JsonNode example = body.getValue().get("example");
      assertThat(document.compileSchema(body.getValue().get("schema")).validate(example)).isEmpty();
      String text = example.isTextual() ? example.asText() : example.toString();
      for (String query : List.of("", "?wait=true")) {
        var response = client.post("/v1/events" + query, text, "Content-Type", body.getKey());
        assertThat(validateResponse(send, response).get("accepted").asInt()).isPositive();
      }
    }
    var rejected = client.post("/v1/events", "{\"type\":\"vote\",\"vaule\":1}");
    assertThat(validateResponse(send, rejected).at("/rejected/0/code").asText())
        .isEqualTo("missing_field");
  }

  @Test
  void everyQueryParameterIsValidatedWithDocumentedBounds() {
    for (ApiOperation operation : document.listOperations()) {
      for (JsonNode parameter : operation.parameters()) {
        String name = parameter.get("name").asText();
        JsonNode schema = parameter.get("schema");
        // Any string is a valid value of "fields".
        if (parameter.get("in").asText().equals("query") && !name.equals("fields")) {
          assertRejectsParameter(operation, name, "\u0001");
        }
        if (schema.has("minimum")) {
          assertRejectsParameter(
              operation, name, String.valueOf(schema.get("minimum").asLong() - 1));
        }
        if (schema.has("maximum")) {
          assertRejectsParameter(
              operation, name, String.valueOf(schema.get("maximum").asLong() + 1));
          if (operation.method().equals("GET")) {
            validateResponse(
                operation,
                sendExample(client, operation, Map.of(name, schema.get("maximum").asText())));
          }
        }
      }
    }
  }

  @Test
  void everyOperationRejectsUnknownQueryParameters() {
    for (ApiOperation operation : document.listOperations()) {
      if (operation.path().startsWith("/v1/")) {
        assertRejectsParameter(operation, "unknown", "1");
        assertRejectsParameter(operation, "unknown", "");
      }
    }
    assertThat(client.get("/v1/posts?sort=top&days=7").getProblemDetail())
        .startsWith("\"days\" is not a parameter")
        .contains("sort", "limit");
    assertThat(client.get("/v1/posts?_t=1&group=&").status()).isEqualTo(200);
    assertThat(client.post("/v1/serials/unused?cuont=5", null).status()).isEqualTo(400);
    assertThat(client.postJson("/v1/serials/unused", null).get("first").asInt()).isOne();
  }

  @Test
  void csvAndStreamsAreSupportedWhereDocumented() {
    for (ApiOperation operation : document.listOperations()) {
      JsonNode content =
          document.resolveReference(operation.json().at("/responses/200")).path("content");
      if (operation.method().equals("GET") && content.has(JSON)) {
        for (String type : List.of("text/csv", "text/event-stream")) {
          var response = client.openStream(buildTarget(operation, Map.of()), "Accept", type);
          response.body().close();
          boolean supported =
              response.headers().firstValue("Content-Type").orElseThrow().startsWith(type);

          assertThat(supported).as("%s as %s", operation, type).isEqualTo(content.has(type));
        }
      }
    }
  }

  @Test
  void everyOperationRequiresDocumentedKey() {
    var options =
        new GatewayOptions("127.0.0.1", 0, List.of("write"), List.of("read"), true, List.of());
    // The gateway is read-only, so that an authorized request changes nothing.
    try (Gateway gateway =
        Gateway.start(options, pipeline.getRedis(), pipeline.getNamespace(), null)) {
      ApiClient anonymous = ApiClient.of(gateway.port());
      for (ApiOperation operation : document.listOperations()) {
        JsonNode securityRequirements =
            (operation.json().has("security") ? operation.json() : document.json()).get("security");
        boolean allowsAnonymous =
            securityRequirements.isEmpty()
                || securityRequirements.valueStream().anyMatch(JsonNode::isEmpty);
        assertThat(sendExample(anonymous, operation, Map.of()).status() != 401)
            .as("%s with no key", operation)
            .isEqualTo(allowsAnonymous);
        assertThat(sendExample(anonymous.withApiKey("read"), operation, Map.of()).status() != 403)
            .as("%s with the read key", operation)
            .isEqualTo(allowsAnonymous || securityRequirements.findValue("readKey") != null);
      }
    }
  }

  @Test
  void notReadyStatusResponseIsDocumented() {
    try (Gateway gateway =
        Gateway.start(
            GatewayOptions.loopback(0), pipeline.getRedis(), SharedServers.newNamespace(), null)) {
      ApiOperation status = findOperation("/v1/status");
      var response = sendExample(ApiClient.of(gateway.port()), status, Map.of());
      assertThat(response.status()).isEqualTo(503);
      validateResponse(status, response);
    }
  }

  private static void assertRejectsParameter(
      ApiOperation operation, String parameter, String value) {
    var response = sendExample(client, operation, Map.of(parameter, value));
    assertThat(response.status()).as("%s with %s=%s", operation, parameter, value).isEqualTo(400);
    String detail = validateResponse(operation, "default", response).get("detail").asText();
    assertThat(detail).contains(parameter);
    assertThat(detail.contains("is not a parameter"))
        .as(detail)
        .isEqualTo(parameter.equals("unknown"));
  }

  /**
   * Validates and parses {@code response}. Its status code must be listed explicitly in {@code
   * operation}.
   */
  private static JsonNode validateResponse(ApiOperation operation, ApiResponse response) {
    return validateResponse(operation, String.valueOf(response.status()), response);
  }

  private static JsonNode validateResponse(
      ApiOperation operation, String status, ApiResponse response) {
    String description = operation + " returned " + response.status() + " " + response.body();
    assertThat(operation.json().get("responses").has(status)).as(description).isTrue();
    JsonNode content =
        document.resolveReference(operation.json().get("responses").get(status)).path("content");
    String type = response.headers().getOrDefault("Content-Type", "").replaceAll(";.*", "");
    assertThat(content.isMissingNode() ? response.body().isEmpty() : content.has(type))
        .as(description)
        .isTrue();
    if (!type.endsWith("json")) {
      return ApiClient.parseJson("{}");
    }
    JsonNode responseJson = response.parseJson();
    assertThat(document.compileStrictSchema(content.get(type).get("schema")).validate(responseJson))
        .as(description)
        .isEmpty();
    return responseJson;
  }

  private static ApiResponse sendExample(
      ApiClient client, ApiOperation operation, Map<String, String> query) {
    JsonNode body = operation.json().at("/requestBody/content").path(JSON).get("example");
    return client.send(
        operation.method(), buildTarget(operation, query), body == null ? null : body.toString());
  }

  private static String buildTarget(ApiOperation operation, Map<String, String> overrides) {
    String path = operation.path();
    Map<String, String> query = new HashMap<>(overrides);
    for (JsonNode parameter : operation.parameters()) {
      String name = parameter.get("name").asText();
      if (parameter.get("in").asText().equals("path")) {
        path =
            path.replace(
                "{" + name + "}",
                parameter.path("example").asText(generatedParameters.getOrDefault(name, "none")));
      } else if (parameter.path("required").asBoolean()) {
        query.putIfAbsent(name, parameter.at("/example/0").asText());
      }
    }
    return path
        + query.entrySet().stream()
            .map(pair -> pair.getKey() + "=" + URLEncoder.encode(pair.getValue(), UTF_8))
            .collect(Collectors.joining("&", "?", ""));
  }

  private static ApiOperation findOperation(String path) {
    return document.listOperations().stream()
        .filter(o -> o.path().equals(path))
        .findFirst()
        .orElseThrow();
  }
}
