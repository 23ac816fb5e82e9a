package dev.fanfare.integration.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.fanfare.testkit.http.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The OpenAPI document that a gateway serves. */
record OpenApiSpec(JsonNode json) {
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          registry ->
              registry.schemaRegistryConfig(
                  SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));

  record ApiOperation(String method, String path, List<JsonNode> parameters, JsonNode json) {
    @Override
    public String toString() {
      return method + " " + path;
    }
  }

  /** Returns the operations in document order. */
  List<ApiOperation> listOperations() {
    List<ApiOperation> operations = new ArrayList<>();
    for (var path : json.get("paths").properties()) {
      for (var field : path.getValue().properties()) {
        if (!field.getKey().equals("parameters")) {
          List<JsonNode> parameters =
              Stream.of(path.getValue(), field.getValue())
                  .flatMap(parent -> parent.path("parameters").valueStream())
                  .toList();
          operations.add(
              new ApiOperation(
                  field.getKey().toUpperCase(Locale.ROOT),
                  path.getKey(),
                  parameters,
                  field.getValue()));
        }
      }
    }
    return operations;
  }

  JsonNode getSchemaNode(String schema) {
    return json.at("/components/schemas").required(schema);
  }

  JsonNode resolveReference(JsonNode node) {
    return node.has("$ref") ? json.requiredAt(node.get("$ref").asText().substring(1)) : node;
  }

  Schema compileSchema(JsonNode schema) {
    return SCHEMAS.getSchema(inlineDefinitions(schema));
  }

  /**
   * Compiles {@code schema} with additional properties forbidden, so that an undocumented field
   * fails validation.
   */
  Schema compileStrictSchema(JsonNode schema) {
    JsonNode standalone = inlineDefinitions(schema);
    forbidAdditionalProperties(standalone);
    return SCHEMAS.getSchema(standalone);
  }

  private JsonNode inlineDefinitions(JsonNode schema) {
    ObjectNode standalone = schema.deepCopy();
    standalone.set("$defs", json.at("/components/schemas"));
    return ApiClient.parseJson(standalone.toString().replace("#/components/schemas/", "#/$defs/"));
  }

  private static void forbidAdditionalProperties(JsonNode node) {
    node.forEach(OpenApiSpec::forbidAdditionalProperties);
    if (node instanceof ObjectNode object
        && node.has("properties")
        && !node.has("additionalProperties")) {
      object.put("additionalProperties", false);
    }
  }
}
