package dev.fanfare.integration.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Json;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.log.DeadLetterRecord;
import dev.fanfare.testkit.audit.ApiVerifier;
import dev.fanfare.testkit.audit.VerificationReport;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.model.ReferenceModel;
import dev.fanfare.testkit.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tests records that a plain Kafka producer writes without Fanfare's partitioning. */
class RawKafkaProducerTest {
  private static final int SHARDS = 3;
  private static final Settings SETTINGS = new Settings(Map.of(Setting.SHARDS, "" + SHARDS));

  @AutoClose private final Pipeline pipeline = Pipeline.start(SETTINGS);

  @Test
  void misroutedAndUnkeyedRecordsProduceSameResponses() {
    List<Event> events = Workload.generate(7, 1_000);
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (Event event : events) {
      // Order is preserved only within a partition, so all events of a key are misrouted
      // identically.
      SplittableRandom misrouting = new SplittableRandom(event.action().key().hashCode());
      int shift = misrouting.nextInt(2) * misrouting.nextInt(Topic.INPUTS.size());
      int topic = Topic.INPUTS.indexOf(event.action().type().getTopic()) + shift;
      records.add(
          new ProducerRecord<>(
              pipeline.getNamespace().topic(Topic.INPUTS.get(topic % Topic.INPUTS.size())),
              misrouting.nextInt(SHARDS),
              misrouting.nextBoolean() ? null : "another key".getBytes(UTF_8),
              EventJson.write(event)));
    }
    produceAndSync(records);
    ApiVerifier verifier = new ApiVerifier(pipeline.getClient());
    ReferenceModel model = ReferenceModel.of(SETTINGS, events);
    verifier.verify(model, 10).assertNoMismatches("seed 7");

    // Negative control: the verifier detects one event that the model has not applied.
    pipeline.getClient().sendEvents("{\"type\":\"count\",\"counter\":\"rises\",\"by\":-1}");
    VerificationReport report = verifier.verify(model, 0);
    assertThat(report.firstMismatches()).hasSize(2).allMatch(line -> line.contains("/v1/counters"));
  }

  @Test
  void rejectedRecordGoesToRejectsTopicWithoutBlockingOthers() {
    String valid = "{'type':'count','counter':'good'}";
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (String json :
        new String[] {
          valid,
          "not JSON",
          null,
          "{'type':'shout'}",
          "{'type':'click'}",
          "{'type':'click','topic':'t','count':0}",
          "{'type':'click','topic':'t','note':'" + "x".repeat(70_000) + "'}",
          "{'type':'click','topic':'t','time':'2999-01-01'}",
          "{'type':'post','post':'p','user':'ana','time':1}",
          "{'type':'post','post':'p','user':'bo'}",
          "{'type':'vote','post':'p','user':'bo'}",
          "{'type':'cart.add','user':'bo','item':'i','quantity':1000000001}",
          valid
        }) {
      byte[] value = json == null ? null : ApiClient.toDoubleQuotes(json).getBytes(UTF_8);
      records.add(
          new ProducerRecord<>(pipeline.getNamespace().topic(Topic.CLICKS), 1, null, value));
    }
    produceAndSync(records);

    assertThat(pipeline.getClient().getJson("/v1/counters/good").get("value").asLong())
        .isEqualTo(2);
    assertThat(pipeline.getClient().getJson("/v1/status").at("/totals/rejected").asLong())
        .isEqualTo(10);
    assertThat(readRejects())
        .map(rejected -> rejected.origin().formatPosition() + " " + rejected.code())
        .containsOnly(
            "clicks-1-1 malformed",
            "clicks-1-2 malformed",
            "clicks-1-3 unknown_type",
            "clicks-1-4 missing_field",
            "clicks-1-5 invalid_field",
            "clicks-1-6 too_large",
            "clicks-1-7 time_in_future",
            "clicks-1-9 post_exists",
            "clicks-1-10 voting_closed",
            "clicks-1-11 out_of_range");
  }

  private void produceAndSync(List<ProducerRecord<byte[], byte[]>> records) {
    try (var producer = pipeline.getLog().getKafkaAccess().createProducer(Map.of())) {
      assertThat(records.stream().map(producer::send).toList())
          .allSatisfy(sent -> assertThat(sent).succeedsWithin(Duration.ofMinutes(2)));
    }
    pipeline.getClient().sync();
  }

  private List<DeadLetterRecord> readRejects() {
    TopicPartition partition = new TopicPartition(pipeline.getNamespace().rejectsTopic(), 0);
    List<DeadLetterRecord> rejects = new ArrayList<>();
    try (var consumer =
        pipeline.getLog().getKafkaAccess().createConsumer(Map.of("fetch.max.wait.ms", 10))) {
      consumer.assign(List.of(partition));
      consumer.seek(partition, 0);
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      while (consumer.position(partition) < end) {
        consumer
            .poll(Duration.ofSeconds(1))
            .forEach(record -> rejects.add(Json.read(record.value(), DeadLetterRecord.class)));
      }
    }
    return rejects;
  }
}
