package dev.fanfare.integration.rules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.http.ApiClient;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A JUnit extension that shares one pipeline among the tests of a class, which must use distinct
 * names. Events are JSON with unquoted field names and single-quoted strings. A response is reduced
 * to selected fields, joined by spaces.
 */
final class ScenarioFixture implements BeforeAllCallback, AfterAllCallback {
  private final Settings settings;
  private Pipeline pipeline;

  ScenarioFixture(Map<Setting, String> overrides) {
    settings = new Settings(overrides).withOverrides(Map.of(Setting.SHARDS, "2"));
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    pipeline = Pipeline.start(settings);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    pipeline.close();
  }

  /** Formats {@code template} once per value, one line each. */
  static String formatEach(String template, Object... values) {
    return Arrays.stream(values).map(value -> template.formatted(value) + "\n").collect(joining());
  }

  /**
   * Sends {@code events}, asserts that none is rejected, and waits until they are visible to reads.
   */
  void sendAccepted(String events) {
    assertThat(sendAndGetRejections(events)).isEmpty();
  }

  /** Sends {@code events} and returns the index and code of each rejection. */
  List<String> sendAndGetRejections(String events) {
    String json = ApiClient.toDoubleQuotes(events.replaceAll("([{,] ?)(\\w+):", "$1'$2':"));
    return selectItemFields(pipeline.getClient().sendEvents(json).get("rejected"), "index code");
  }

  Pipeline getPipeline() {
    return pipeline;
  }

  int fetchStatusCode(String route) {
    return pipeline.getClient().get("/v1/" + route).status();
  }

  JsonNode fetchJson(String route) {
    return pipeline.getClient().getJson("/v1/" + route);
  }

  /**
   * Fetches {@code route} and returns the values at {@code fields}, a list of JSON paths such as
   * {@code "id viewer/vote"}.
   */
  String selectFields(String route, String fields) {
    return selectFields(fetchJson(route), fields);
  }

  List<String> selectItemFields(String route, String fields) {
    return selectItemFields(fetchJson(route).get("items"), fields);
  }

  static List<String> selectItemFields(JsonNode items, String fields) {
    return items.valueStream().map(item -> selectFields(item, fields)).toList();
  }

  private static String selectFields(JsonNode json, String fields) {
    return Arrays.stream(fields.split(" "))
        .map(field -> json.requiredAt("/" + field))
        .map(value -> value.isValueNode() ? value.asText() : value.toString().replace('"', '\''))
        .collect(joining(" "));
  }
}
