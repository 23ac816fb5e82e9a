package dev.fanfare.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.events.Post;
import dev.fanfare.events.Topic;
import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.testkit.servers.RedisProcess;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RelayTrimTest {
  private final RedisProcess redis = RedisProcess.start();
  private final ProcessorFixture fixture = new ProcessorFixture(redis.getUri()).start();
  private final RelayTrimmer trimmer = new RelayTrimmer(fixture.log, fixture.store);

  @AfterEach
  void stopPipeline() {
    fixture.close();
    redis.close();
  }

  private void sendPosts(int from, int to) {
    IntStream.range(from, to).forEach(i -> fixture.send(new Post("ana", "p" + i).event()));
    fixture.sync();
  }

  private void trimAppliedRecords() throws InterruptedException {
    trimmer.trimRelay(fixture.log.fetchManifest());
    trimmer.trimRelay(fixture.log.fetchManifest());
  }

  private long countDeletedRecords() {
    return Arrays.stream(
            fixture
                .log
                .listOffsets(fixture.generation, List.of(Topic.RELAY), OffsetSpec.earliest())
                .join()
                .get(Topic.RELAY))
        .sum();
  }

  private void awaitRevisionWithPosts(int revision, long postCount) {
    await()
        .atMost(ProcessorFixture.TIMEOUT)
        .ignoreExceptions()
        .until(
            () ->
                fixture.store.fetchPublishedGeneration().join().orElseThrow().revision()
                    == revision);
    assertThat(
            new QueryExecutor(fixture.store)
                .execute(queries -> queries.timelines().countAuthored("ana"))
                .join())
        .isEqualTo(postCount);
  }

  @Test
  void trimLagsOneRunAndAnOlderOrEmptyRedisGetsANewGeneration() throws InterruptedException {
    sendPosts(0, 10);
    long firstRecordCount = fixture.countRecords(Topic.RELAY);
    byte[] backup = redis.takeSnapshot();
    trimmer.trimRelay(fixture.log.fetchManifest());
    assertThat(countDeletedRecords()).isZero();
    sendPosts(10, 20);
    trimmer.trimRelay(fixture.log.fetchManifest());
    assertThat(countDeletedRecords()).isEqualTo(firstRecordCount);
    trimmer.trimRelay(fixture.log.fetchManifest());
    assertThat(countDeletedRecords()).isEqualTo(fixture.countRecords(Topic.RELAY));

    redis.restoreSnapshot(backup);
    awaitRevisionWithPosts(2, 20);

    trimAppliedRecords();
    redis.execute("FLUSHALL");
    sendPosts(20, 30);
    awaitRevisionWithPosts(3, 30);
  }

  @Test
  void shortenedLogStopsTrimmingAndHaltsInsteadOfLosingEvents() throws Exception {
    sendPosts(0, 10);
    trimAppliedRecords();
    long deletedCount = countDeletedRecords();
    var partition = new TopicPartition(fixture.generation.topicName(Topic.POSTS), 0);
    fixture
        .log
        .getAdmin()
        .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(1)))
        .all()
        .get();
    sendPosts(10, 20);
    trimAppliedRecords();
    assertThat(countDeletedRecords()).isPositive().isEqualTo(deletedCount);

    redis.execute("FLUSHALL");
    assertThat(fixture.awaitNotReadyReason("has halted")).contains("--accept-loss");
    assertThat(fixture.log.fetchManifest().revision()).isOne();
  }

  @Test
  void rejectedDeletionIsTolerated() throws Exception {
    sendPosts(0, 10);
    // Kafka rejects DeleteRecords on a compacted topic, as it does without the Delete permission.
    var relay =
        new ConfigResource(ConfigResource.Type.TOPIC, fixture.generation.topicName(Topic.RELAY));
    var compact =
        new AlterConfigOp(new ConfigEntry("cleanup.policy", "compact"), AlterConfigOp.OpType.SET);
    var admin = fixture.log.getAdmin();
    admin.incrementalAlterConfigs(Map.of(relay, List.of(compact))).all().get();
    var emptyDeletion =
        Map.of(new TopicPartition(relay.name(), 0), RecordsToDelete.beforeOffset(0));
    await()
        .atMost(ProcessorFixture.TIMEOUT)
        .untilAsserted(
            () ->
                assertThat(admin.deleteRecords(emptyDeletion).all())
                    .failsWithin(ProcessorFixture.TIMEOUT));

    trimAppliedRecords();

    assertThat(countDeletedRecords()).isZero();
    assertThat(fixture.sync().applied()).isEqualTo(10);
  }
}
