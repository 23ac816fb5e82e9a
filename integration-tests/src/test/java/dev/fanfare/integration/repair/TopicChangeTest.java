package dev.fanfare.integration.repair;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.processor.Processor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tests the configuration of topics, and input topics that were repartitioned or recreated. */
class TopicChangeTest {
  private static final String COUNT = "{\"type\":\"count\",\"counter\":\"n\"}";

  private final Pipeline pipeline = Pipeline.start(new Settings(Map.of(Setting.SHARDS, "2")));

  @AfterEach
  void close() {
    pipeline.close();
  }

  @Test
  void eventsInAddedPartitionsCountOnceInEveryCommand() throws Exception {
    try (Processor unused =
        Processor.start(pipeline.getLog(), pipeline.getStore(), Processor.Options.DEFAULT)) {
      pipeline
          .getLog()
          .getAdmin()
          .createPartitions(
              Map.of(pipeline.getNamespace().topic(Topic.CLICKS), NewPartitions.increaseTo(5)))
          .all()
          .get();
      for (int partition = 0; partition < 5; partition++) {
        produceRecords(Topic.CLICKS, partition, COUNT, 20);
      }
      produceRecords(Topic.CLICKS, 4, "not JSON", 1);
      assertThat(syncAndFetchCounter()).isEqualTo(100);
    }
    pipeline.stopProcessor();
    produceRecords(Topic.CLICKS, 3, COUNT, 5);
    assertThat(runCommand(0, "export").out()).hasLineCount(105);
    pipeline.startProcessor();
    assertThat(syncAndFetchCounter()).isEqualTo(105);
    assertThat(runCommand(0, "verify").out()).contains("No differences");
    runCommand(0, "rebuild");
    assertThat(syncAndFetchCounter()).isEqualTo(105);
    assertThat(runCommand(0, "rejects", "list", "--json").out())
        .hasLineCount(1)
        .contains("malformed");
  }

  @Test
  void recreatedTopicRequiresAcceptLossAndIsForwardedFromAgain() throws Exception {
    produceRecords(Topic.CARTS, 0, COUNT, 3);
    assertThat(syncAndFetchCounter()).isEqualTo(3);
    pipeline.stopProcessor();
    String topic = pipeline.getNamespace().topic(Topic.CARTS);
    pipeline.getLog().getAdmin().deleteTopics(List.of(topic)).all().get();
    pipeline
        .getLog()
        .getAdmin()
        .createTopics(
            List.of(
                new NewTopic(topic, 2, (short) 1)
                    .configs(Map.of("message.timestamp.type", "LogAppendTime"))))
        .all()
        .get();
    produceRecords(Topic.CARTS, 0, COUNT, 5);

    assertThat(runCommand(1, "rebuild").err()).contains(topic + " was deleted and recreated");
    runCommand(0, "rebuild", "--accept-loss");
    pipeline.startProcessor();
    assertThat(syncAndFetchCounter()).isEqualTo(8);
  }

  @Test
  void topicsOverrideOnlyRequiredSettingsAndStatusShowsReplication() throws Exception {
    ConfigResource topic =
        new ConfigResource(ConfigResource.Type.TOPIC, pipeline.getNamespace().topic(Topic.POSTS));
    assertThat(
            pipeline
                .getLog()
                .getAdmin()
                .describeConfigs(List.of(topic))
                .all()
                .get()
                .get(topic)
                .entries())
        .filteredOn(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
        .extracting(ConfigEntry::name)
        .containsExactlyInAnyOrder(
            "message.timestamp.type", "cleanup.policy", "retention.ms", "retention.bytes");
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(pipeline.getClient().getJson("/v1/status").get("replication"))
                    .hasToString("{\"factor\":1,\"in_sync\":1}"));
    assertThat(runCommand(0, "status").out()).contains("Replication: factor 1, in sync 1");
    assertThat(runCommand(1, "rebuild", "--replication-factor", "2").err())
        .contains("replication factor");
    assertThat(runCommand(2, "rebuild", "--replication-factor", "0").err()).contains("at least 1");
  }

  private CommandResult runCommand(int expectedExitCode, String... arguments) {
    CommandResult result = pipeline.runCommand(arguments);
    assertThat(result.exitCode()).as("%s", result).isEqualTo(expectedExitCode);
    return result;
  }

  private void produceRecords(Topic topic, int partition, String value, int recordCount) {
    try (var producer = pipeline.getLog().getKafkaAccess().createProducer(Map.of())) {
      for (int i = 0; i < recordCount; i++) {
        var unused =
            producer.send(
                new ProducerRecord<byte[], byte[]>(
                    pipeline.getNamespace().topic(topic), partition, null, value.getBytes(UTF_8)));
      }
    }
  }

  private long syncAndFetchCounter() {
    pipeline.getClient().sync();
    return pipeline.getClient().getJson("/v1/counters/n").get("value").asLong();
  }
}
