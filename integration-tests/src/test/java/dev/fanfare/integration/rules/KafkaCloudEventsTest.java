package dev.fanfare.integration.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.log.DeadLetterRecord;
import dev.fanfare.testkit.http.ApiClient;
import io.cloudevents.CloudEvent;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.jackson.JsonFormat;
import io.cloudevents.kafka.KafkaMessageFactory;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Tests CloudEvents from the official SDK's Kafka binding, and other envelopes, on the input
 * topics.
 */
class KafkaCloudEventsTest {
  @AutoClose
  private final Pipeline pipeline = Pipeline.start(new Settings(Map.of(Setting.SHARDS, "2")));

  /** No event of this test belongs in this topic, so each one is forwarded. */
  private final String topic = pipeline.getNamespace().topic(Topic.LOTTERIES);

  @Test
  void bothModesKeepTheirMeaningWhenForwardedPendingAndRedriven() {
    CloudEvent count = createEvent("1", "count", "{'counter':'n','by':5}");
    sendRecords(
        List.of(
            writeBinary(count),
            writeStructured(count),
            writeStructured(createEvent("2", "count", "{'counter':'n','by':2}")),
            writeBinary(createEvent("3", "vote", "{'user':'bo','post':'p'}")),
            writeBinary(
                createEvent("4", "cart.add", "{'user':'bo','item':'i','quantity':1000000000}")),
            writeBinary(createEvent("5", "cart.add", "{'user':'bo','item':'i','quantity':3}"))));
    ApiClient api = pipeline.getClient();
    assertThat(api.getJson("/v1/counters/n").get("value").asLong()).isEqualTo(7);
    assertThat(api.getJson("/v1/status").at("/totals/waiting").asLong()).isEqualTo(1);
    assertThat(pipeline.getLog().listDeadLetters())
        .singleElement()
        .satisfies(rejected -> assertThat(rejected.event()).contains("specversion"));

    api.sendEvents(
        "{\"type\":\"post\",\"post\":\"p\",\"user\":\"ana\"}",
        "{\"type\":\"cart.clear\",\"user\":\"bo\"}");
    api.sync();
    assertThat(api.getJson("/v1/posts/p").get("up").asLong()).isEqualTo(2);
    pipeline.runCommand("rejects", "redrive");
    assertThat(pipeline.getLog().listDeadLetters()).isEmpty();

    List<String> values =
        List.of("\0\0\0\0\1{}", "{'schema':{},'payload':{}}", "{'op':'c','source':{},'after':{}}");
    sendRecords(
        values.stream()
            .map(json -> new ProducerRecord<Void, byte[]>(topic, encodeJson(json)))
            .toList());
    sendRecords(List.of(writeBinary(createEvent("6", "count", "not JSON"))));
    assertThat(pipeline.getLog().listDeadLetters())
        .map(DeadLetterRecord::message)
        .satisfiesExactly(
            message -> assertThat(message).contains("ingest --envelope schema-registry"),
            message -> assertThat(message).contains("ingest --envelope connect"),
            message -> assertThat(message).contains("ingest --envelope debezium"),
            message -> assertThat(message).contains("not valid JSON"));
  }

  @Test
  void repairCommandsParseBothModes() {
    sendRecords(
        List.of(
            writeBinary(createEvent("1", "vote", "{'user':'bo','post':'first'}")),
            writeStructured(createEvent("2", "vote", "{'user':'bo','post':'second'}"))));
    assertThat(pipeline.runCommand("pending", "list").out()).contains("first", "second");
    assertThat(pipeline.runCommand("retract", "--user", "bo").out()).contains("2 events match");
  }

  private static byte[] encodeJson(String json) {
    return ApiClient.toDoubleQuotes(json).getBytes(UTF_8);
  }

  private static CloudEvent createEvent(String id, String type, String data) {
    return CloudEventBuilder.v1()
        .withId(id)
        .withSource(URI.create("/shop"))
        .withType(type)
        .withData("application/json", encodeJson(data))
        .build();
  }

  private ProducerRecord<Void, byte[]> writeBinary(CloudEvent event) {
    return KafkaMessageFactory.createWriter(topic).writeBinary(event);
  }

  private ProducerRecord<Void, byte[]> writeStructured(CloudEvent event) {
    return KafkaMessageFactory.createWriter(topic).writeStructured(event, new JsonFormat());
  }

  private void sendRecords(List<ProducerRecord<Void, byte[]>> records) {
    try (var producer = pipeline.getLog().getKafkaAccess().createProducer(Map.of())) {
      for (var record : records) {
        assertThat(
                producer.send(
                    new ProducerRecord<>(
                        topic, 0, (byte[]) null, record.value(), record.headers())))
            .succeedsWithin(Duration.ofMinutes(2));
      }
    }
    pipeline.getClient().sync();
  }
}
