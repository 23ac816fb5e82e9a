package dev.fanfare.integration.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.events.Count;
import dev.fanfare.events.Generation;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.log.Manifest;
import dev.fanfare.processor.Processor;
import dev.fanfare.producer.Producer;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.testkit.servers.Polling;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.SharedServers;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** A log, its manifest and its view are not confused with those of another deployment. */
class NamespaceIdentityTest {
  private static final Settings SETTINGS =
      new Settings(Map.of(Setting.SHARDS, "2", Setting.ZONE, "Asia/Shanghai"));
  private static final String COUNT_EVENT = "{\"type\":\"count\",\"counter\":\"c\"}";

  @Test
  void anotherRedisNeitherTakesShardsNorLosesItsView() {
    try (Pipeline pipeline = Pipeline.start(SETTINGS);
        RedisProcess otherServer = RedisProcess.start();
        Redis otherRedis = Redis.connect(otherServer.getUri());
        NamespaceStore otherStore = new NamespaceStore(otherRedis, pipeline.getNamespace())) {
      Processor.Options options = Processor.Options.DEFAULT.withSessionTimeout(Duration.ZERO);
      assertThatThrownBy(() -> Processor.start(pipeline.getLog(), otherStore, options))
          .hasMessageContaining("another Redis");
      assertThat(otherStore.fetchPublishedGeneration().join()).isEmpty();

      assertThat(pipeline.runCommand("rebuild").exitCode()).isZero();
      Generation otherGeneration = new Generation(pipeline.getNamespace(), "other", SETTINGS);
      otherStore.publishGeneration(1, otherGeneration);

      assertThatThrownBy(() -> Processor.start(pipeline.getLog(), otherStore, options))
          .hasMessageContaining("another Kafka log");
      for (String command : List.of("rebuild", "upgrade")) {
        assertThat(pipeline.runCommand(command, "--redis", otherServer.getUri()).err())
            .contains("another Kafka log");
      }
      assertThat(otherStore.fetchActiveGeneration().join()).isEqualTo(otherGeneration);
    }
  }

  @Test
  void aLostManifestIsNotAFirstStart() throws Exception {
    try (Pipeline pipeline = Pipeline.start(SETTINGS)) {
      Namespace namespace = pipeline.getNamespace();
      pipeline.getClient().sendEvents(COUNT_EVENT);
      pipeline.stopProcessor();

      deleteAllRecords(pipeline.getLog(), namespace.manifestsTopic());
      assertStartFails(pipeline);
      List<String> topics = List.of(namespace.manifestsTopic(), namespace.settingsTopic());
      var admin = pipeline.getLog().getAdmin();
      admin.deleteTopics(topics).all().get();
      Polling.await("topic deletion")
          .until(() -> Collections.disjoint(admin.listTopics().names().get(), topics));
      assertStartFails(pipeline);

      CommandResult result = pipeline.runCommand("rebuild", "--accept-loss", "--replace-view");
      assertThat(result.exitCode()).as(result.err()).isZero();
      assertThat(pipeline.getStore().fetchActiveGeneration().join().settings()).isEqualTo(SETTINGS);
      Polling.await("the counter")
          .until(
              () ->
                  pipeline.getClient().get("/v1/counters/c").parseJson().path("value").asInt()
                      == 1);
    }
  }

  private static void assertStartFails(Pipeline pipeline) {
    try (EventLog log =
        EventLog.open(pipeline.getLog().getKafkaAccess(), pipeline.getNamespace())) {
      assertThatThrownBy(() -> log.ensureNamespace(Map.of())).hasMessageContaining("was in use");
    }
  }

  @Test
  void theSettingsTopicHasNoSecretAndIsRestoredAfterExpiry() throws Exception {
    KafkaAccess kafka = new KafkaAccess(SharedServers.getKafkaBootstrap());
    Namespace namespace = SharedServers.newNamespace();
    Manifest manifest;
    try (EventLog log = EventLog.open(kafka, namespace)) {
      manifest = log.ensureNamespace(SETTINGS.getValues());
      deleteAllRecords(log, namespace.settingsTopic());
    }
    try (EventLog log = EventLog.open(kafka, namespace);
        var consumer = kafka.createConsumer(Map.of())) {
      assertThat(log.ensureNamespace(Map.of())).isEqualTo(manifest);

      List<TopicPartition> partitions = List.of(new TopicPartition(namespace.settingsTopic(), 0));
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      assertThat(consumer.poll(Polling.TIMEOUT))
          .singleElement()
          .satisfies(
              record ->
                  assertThat(new String(record.value(), UTF_8)).doesNotContain(manifest.secret()));
      log.getAdmin().deleteTopics(List.of(namespace.manifestsTopic())).all().get();
    }
    try (Producer producer = Producer.connect(kafka, namespace)) {
      assertThat(producer.send(new Count("c", 1))).succeedsWithin(Polling.TIMEOUT);
    }
  }

  private static void deleteAllRecords(EventLog log, String topic) throws Exception {
    log.getAdmin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(-1)))
        .all()
        .get();
  }
}
