package dev.fanfare.integration.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.cli.CommandResult;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests envelopes and mappings through {@code ingest --dry-run}. */
class IngestMappingTest {
  @AutoClose
  private final SourceTopicFixture source =
      new SourceTopicFixture(SharedServers.getKafkaBootstrap(), 1);

  private CommandResult runDryRun(String flags, String... records) {
    for (String json : records) {
      source.sendJson(0, json);
    }
    source.flushRecords();
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "ingest",
                "--dry-run",
                "--topic",
                source.name,
                "--kafka",
                SharedServers.getKafkaBootstrap()));
    arguments.addAll(List.of(flags.split(" ")));
    return CommandResult.run(arguments.toArray(String[]::new));
  }

  /** Returns the values of {@code fields} in each printed event, separated by spaces. */
  private static List<String> listValues(CommandResult result, String... fields) {
    return result
        .out()
        .lines()
        .map(ApiClient::parseJson)
        .map(
            event ->
                String.join(
                    " ",
                    List.of(fields).stream()
                        .map(event::path)
                        .filter(value -> !value.isMissingNode())
                        .map(JsonNode::asText)
                        .toList()))
        .toList();
  }

  @Test
  void segmentExampleMapsTrackCalls() {
    String call =
        "{'type':'track','messageId':'%s','userId':%s,'timestamp':'2024-03-01T10:15:00.000Z','event':'%s','properties':{'product_id':'lamp','quantity':2}}";
    CommandResult result =
        runDryRun(
            "--mappings ../examples/ingest/segment.json",
            call.formatted("m1", "null", "Product Viewed"),
            call.formatted("m2", "'ana'", "Product Added"),
            call.formatted("m3", "null", "Product Added"),
            call.formatted("m4", "'ana'", "Product Removed"),
            call.formatted("m5", "'ana'", "Order Completed"),
            "{'type':'identify','messageId':'m6','userId':'ana'}");
    assertThat(listValues(result, "id", "type", "user", "topic", "item", "quantity", "counter"))
        .containsExactly(
            "m1 click lamp",
            "m2 cart.add ana lamp 2",
            "m4 cart.remove ana lamp",
            "m5 cart.clear ana",
            "m5 count orders");
    assertThat(listValues(result, "time")).containsOnly("2024-03-01T10:15:00Z");
    assertThat(result.err()).contains("6 records: 2 skipped, 0 rejected; 5 events");
    assertThat(result.exitCode()).isZero();
  }

  @Test
  void debeziumExampleMapsInsertsAndDeletes() {
    String row = "{'id':7,'user_id':1,'post_id':2,'created_at':1709288100000000}";
    String change = "{'op':'%s','before':%s,'after':%s,'source':{'ts_ms':1709288160000}}";
    CommandResult result =
        runDryRun(
            "--envelope debezium --mappings ../examples/ingest/debezium-likes.json",
            change.formatted("r", null, row),
            change.formatted("u", row, row),
            "{'schema':{},'payload':" + change.formatted("d", row, null) + "}",
            null,
            "\0\0\0\0\1" + change.formatted("c", null, row));
    assertThat(listValues(result, "type", "user", "post", "time"))
        .containsExactly(
            "like 1 2 2024-03-01T10:15:00Z",
            "unlike 1 2 2024-03-01T10:16:00Z",
            "like 1 2 2024-03-01T10:15:00Z");
    assertThat(listValues(result, "id")).doesNotHaveDuplicates();
    assertThat(
            listValues(
                runDryRun("--envelope debezium --set type=click --map topic=post_id"), "type"))
        .as("by default, only the snapshot read and the insert")
        .hasSize(2);
  }

  @Test
  void eachEnvelopeYieldsItsOwnRecordAndRejectsTheOthers() {
    String flags = "--set type=click --map topic=page --envelope ";
    CommandResult plain =
        runDryRun(
            flags + "none",
            "{'page':'none'}",
            "\0\0\0\0\1{'page':'schema-registry'}",
            "{'schema':{},'payload':{'page':'connect'}}",
            "{'specversion':'1.0','source':'/shop','id':'1','type':'com.shop.viewed','data':{'page':'cloudevents'}}");
    assertThat(plain.err())
        .contains("offset 1", "--envelope schema-registry", "offset 2", "--envelope connect");
    for (String envelope : List.of("none", "schema-registry", "connect", "cloudevents")) {
      CommandResult result = runDryRun(flags + envelope);
      assertThat(listValues(result, "topic", "time"))
          .containsExactly(
              envelope + " " + Instant.ofEpochMilli(SourceTopicFixture.TIMESTAMP_MILLIS));
      assertThat(result.err()).contains("3 rejected");
      assertThat(result.exitCode()).isEqualTo(3);
    }
  }

  @Test
  void invalidRuleIsReportedWithItsIndex(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("rules.json"), "[{}, {\"filter\": []}]");
    CommandResult result = runDryRun("--mappings " + file);
    assertThat(result.err()).contains("rule 2", "where");
    assertThat(result.exitCode()).isEqualTo(2);
  }
}
