package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Topic;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.integration.ingest.SourceTopicFixture;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.KafkaCluster;
import dev.fanfare.testkit.servers.Polling;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.GroupListing;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Kills two instances of {@code ingest} at random. {@code -Dfanfare.ingestRecords} scales it. */
class IngestCrashTest {
  private static final int RECORD_COUNT = Integer.getInteger("fanfare.ingestRecords", 40_000);
  private static final int KILL_COUNT = 3 + RECORD_COUNT / 200_000;
  private static final int BATCH_RECORD_COUNT = RECORD_COUNT / (KILL_COUNT + 2);
  private static final int PARTITION_COUNT = 4;
  private static final int COUNTER_COUNT = 10;
  private static final int INVALID_INTERVAL = 5_000;

  @AutoClose private final KafkaCluster sourceCluster = KafkaCluster.start(1);

  @AutoClose
  private final SourceTopicFixture source =
      new SourceTopicFixture(sourceCluster.getBootstrapServers(), PARTITION_COUNT);

  @AutoClose private final Pipeline pipeline = Pipeline.start();

  private final long[] expectedSums = new long[COUNTER_COUNT];
  private int sentCount;
  private int invalidCount;

  @Test
  void recordsWithoutIdsCountExactlyOnce() throws Exception {
    long seed = Long.getLong("fanfare.seed", System.nanoTime());
    System.out.println("seed " + seed);
    Random random = new Random(seed);
    try (FanfareProcess first = startInstance();
        FanfareProcess second = startInstance()) {
      for (int kill = 0; kill < KILL_COUNT; kill++) {
        // Appends indicate a transaction in progress, so the kill interrupts it or follows it
        // closely.
        long logSize = countLogOffsets();
        sendRecords(BATCH_RECORD_COUNT);
        Polling.await("an append to the log")
            .pollInterval(Duration.ofMillis(5))
            .until(() -> countLogOffsets() > logSize);
        Thread.sleep(random.nextInt(100));
        (random.nextBoolean() ? first : second).killAndRestart();
      }
      waitUntilCounted();

      // The suspended instance loses its partitions, and resumes with records that it has fetched.
      Polling.await("both instances").until(() -> first.hasStarted() && second.hasStarted());
      sendRecords(BATCH_RECORD_COUNT / 2);
      first.suspend();
      sendRecords(BATCH_RECORD_COUNT / 2);
      waitUntilCounted();
      first.resume();
      sendRecords(BATCH_RECORD_COUNT / 2);
      waitUntilCounted();
    }

    // Kafka deletes an empty group's offsets after 7 days. A restart must not depend on them.
    List<String> groupIds =
        source.admin.listGroups().all().get().stream().map(GroupListing::groupId).toList();
    assertThat(groupIds).hasSize(1);
    Polling.await("the group's deletion")
        .ignoreExceptions()
        .untilAsserted(() -> source.admin.deleteConsumerGroups(groupIds).all().get());
    sendRecords(RECORD_COUNT - sentCount);
    try (FanfareProcess restarted = startInstance()) {
      waitUntilCounted();
      Matcher port = Pattern.compile(":(\\d+)/metrics").matcher(restarted.getOutput());
      assertThat(port.find()).isTrue();
      ApiClient metrics = ApiClient.of(Integer.parseInt(port.group(1)));
      Polling.await("zero lag")
          .untilAsserted(
              () ->
                  assertThat(metrics.get("/metrics").body().lines())
                      .filteredOn(line -> line.startsWith("fanfare_ingest_lag_records{"))
                      .hasSize(PARTITION_COUNT)
                      .allMatch(line -> line.endsWith(" 0.0")));

      // A recreated topic reuses offsets, and its records are new.
      source.recreateTopic();
      sendRecords(PARTITION_COUNT);
      waitUntilCounted();
    }

    pipeline.getClient().sync();
    for (int counter = 0; counter < COUNTER_COUNT; counter++) {
      assertThat(pipeline.getClient().getJson("/v1/counters/c" + counter).get("value").asLong())
          .isEqualTo(expectedSums[counter]);
    }
    // The processors' id window expires, so no record may have reached it twice.
    assertThat(fetchTotals().get("duplicates").asLong()).isZero();
    assertThat(pipeline.runCommand("rejects", "list", "--json").out().lines())
        .hasSize(invalidCount)
        .doesNotHaveDuplicates()
        .allMatch(line -> line.contains(source.name));
    assertThat(pipeline.runCommand("rejects", "list").out())
        .contains(source.name + "-1-1", "malformed");
  }

  private FanfareProcess startInstance() {
    return new FanfareProcess(
        256,
        pipeline.getEnvironment(),
        List.of(
            "ingest",
            "--topic",
            source.name,
            "--source-kafka",
            sourceCluster.getBootstrapServers(),
            "--session-timeout",
            "3",
            "--set",
            "type=count",
            "--map",
            "counter=name",
            "--map",
            "by=amount"));
  }

  private void sendRecords(int count) {
    for (int end = sentCount + count; sentCount < end; sentCount++) {
      int partition = sentCount % PARTITION_COUNT;
      if (sentCount % INVALID_INTERVAL == PARTITION_COUNT + 1) {
        invalidCount++;
        source.sendJson(partition, "not JSON");
      } else {
        int amount = 1 + sentCount % 7;
        expectedSums[sentCount % COUNTER_COUNT] += amount;
        source.sendJson(
            partition, "{'name':'c" + sentCount % COUNTER_COUNT + "','amount':" + amount + "}");
      }
    }
    source.flushRecords();
  }

  /** Returns the sum of the log's end offsets, which includes uncommitted records. */
  private long countLogOffsets() {
    return pipeline
        .getLog()
        .listEndOffsets(pipeline.getLog().fetchManifest().active(), Topic.INPUTS)
        .join()
        .values()
        .stream()
        .flatMapToLong(Arrays::stream)
        .sum();
  }

  private void waitUntilCounted() {
    Polling.await("all records")
        .ignoreExceptions()
        .until(() -> fetchTotals().get("applied").asLong() >= sentCount - invalidCount);
  }

  private JsonNode fetchTotals() {
    return pipeline.getClient().getJson("/v1/status").get("totals");
  }
}
