package dev.fanfare.integration.repair;

import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.cli.CommandResult;
import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.Generation;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.events.UserErase;
import dev.fanfare.features.counters.CounterSchema;
import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.timelines.TimelineSchema;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.log.DeadLetterRecord;
import dev.fanfare.log.Manifest;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.write.CpuScheduler;
import dev.fanfare.store.write.ShardLease;
import dev.fanfare.testkit.audit.ApiVerifier;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.model.ReferenceModel;
import dev.fanfare.testkit.workload.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairTest {
  private static final long SEED = 5;
  private static final Duration TIMEOUT = Duration.ofSeconds(90);
  private static final Settings SETTINGS =
      new Settings(
          Map.of(Setting.SHARDS, "2", Setting.TIMELINE_SIZE, "8", Setting.PUSH_FOLLOWERS, "3"));

  private final Pipeline pipeline = Pipeline.start(SETTINGS);
  private final ApiClient client = pipeline.getClient();

  @AfterEach
  void close() {
    pipeline.close();
  }

  private CommandResult runExpectingExitCode(int expectedExitCode, String... arguments) {
    CommandResult result = pipeline.runCommand(arguments);
    assertThat(result.exitCode()).as("%s", result).isEqualTo(expectedExitCode);
    return result;
  }

  private static void assertMatchesModel(ApiClient client, Settings settings, List<Event> events) {
    new ApiVerifier(client)
        .verify(ReferenceModel.of(settings, events))
        .assertNoMismatches("seed " + SEED);
  }

  /** Runs {@code foregroundTask} while another thread runs {@code backgroundStep} in a loop. */
  private static void runWithBackgroundLoop(Runnable backgroundStep, Runnable foregroundTask) {
    AtomicBoolean done = new AtomicBoolean();
    var background =
        CompletableFuture.runAsync(
            () -> {
              while (!done.get()) {
                backgroundStep.run();
              }
            },
            task -> new Thread(task).start());
    try {
      foregroundTask.run();
    } finally {
      done.set(true);
    }
    background.join();
  }

  /** Produces {@code values} with null keys to partition 0 of {@code topic}, then syncs. */
  private void produceRawRecords(Topic topic, String... values) {
    try (var producer = pipeline.getLog().getKafkaAccess().createProducer(Map.of())) {
      for (String value : values) {
        var unused =
            producer.send(
                new ProducerRecord<byte[], byte[]>(
                    pipeline.getNamespace().topic(topic), 0, null, value.getBytes(UTF_8)));
      }
    }
    client.sync();
  }

  private long fetchCounter(String name) {
    return client.getJson("/v1/counters/" + name).get("value").asLong();
  }

  private Set<String> scanGenerationIds() {
    Set<String> ids = new HashSet<>();
    pipeline
        .getStore()
        .scanKeys(
            pipeline.getNamespace() + ":*:{*}:shard:",
            keys -> keys.forEach(key -> ids.add(Codec.TEXT.decode(key).split(":", -1)[1])));
    return ids;
  }

  @Test
  void rebuildChangesSettingsWithConsistentReadsAndKeepsToolkitData() {
    List<Event> events = new ArrayList<>(Workload.generate(SEED, 1500));
    client.sendEvents(events);
    client.send("PUT", "/v1/cache/kept", "7");
    Map<Setting, String> changes =
        Map.of(
            Setting.ZONE,
            Workload.ZONE.getId(),
            Setting.VOTING_DAYS,
            "0",
            Setting.VOTE_POINTS,
            "7");
    AtomicLong sent = new AtomicLong();

    runWithBackgroundLoop(
        () -> {
          Event count = new Count("live").withId("live" + sent.incrementAndGet());
          events.add(count.at(Instant.EPOCH));
          client.sendEvents(List.of(count));
          assertThat(fetchCounter("live")).isEqualTo(sent.get());
        },
        () ->
            runExpectingExitCode(
                0,
                "rebuild",
                "--zone",
                Workload.ZONE.getId(),
                "--voting-days",
                "0",
                "--vote-points",
                "7"));

    assertMatchesModel(client, SETTINGS.withOverrides(changes), events);
    assertThat(client.getJson("/v1/cache/kept").asInt()).isEqualTo(7);
    assertThat(scanGenerationIds())
        .containsExactly(pipeline.getLog().fetchManifest().active().id());
    assertThat(runExpectingExitCode(0, "rejects", "list", "--code", "voting_closed").out())
        .contains("No refusals");
    assertThat(runExpectingExitCode(2, "rebuild", "--shards", "3").err())
        .contains("namespace copy");
  }

  @Test
  void interruptedRebuildIsDiscardedOrCompletedByOtherProcesses() {
    client.sendEvents("{\"type\":\"count\",\"counter\":\"n\",\"by\":5}");
    Manifest first = pipeline.getLog().fetchManifest();
    Manifest abandoned = pipeline.getLog().prepareNextManifest(first, SETTINGS);
    new ShardLease(pipeline.getStore(), abandoned.active(), 0, new CpuScheduler(1).createPermit())
        .claim();
    // Simulates a rebuild that was killed after activating its generation and before computing
    // anything.
    Manifest next =
        pipeline.getLog().proposeManifest(pipeline.getLog().prepareNextManifest(first, SETTINGS));

    await()
        .atMost(TIMEOUT)
        .until(
            () -> {
              assertThat(fetchCounter("n")).isEqualTo(5);
              return scanGenerationIds()
                  .equals(Set.of(next.active().id(), abandoned.active().id()));
            });
    runExpectingExitCode(0, "verify");
    assertThat(scanGenerationIds()).containsExactly(next.active().id());
  }

  @Test
  void verifyPassesUnderTrafficAndDetectsModifiedValues() {
    Workload workload = new Workload(SEED, 100_000);
    client.sendEvents(workload.nextEvents(2000));
    client.sendEvents(
        "{\"type\":\"count\",\"counter\":\"quiet\",\"by\":5}",
        "{\"type\":\"follow\",\"user\":\"fan\",\"target\":\"star\"}",
        "{\"type\":\"post\",\"user\":\"star\",\"post\":\"hit\"}");
    Runnable traffic = () -> client.sendEvents(workload.nextEvents(50));
    runWithBackgroundLoop(
        traffic,
        () -> assertThat(runExpectingExitCode(0, "verify").out()).contains("No differences"));

    Generation generation = pipeline.getStore().fetchActiveGeneration().join();
    Function<String, ShardKeys> keys = key -> new ShardKeys(generation, SETTINGS.computeShard(key));
    var redis = pipeline.getStore().getConnection().getCommands();
    Stream.of(
            redis.hset(
                keys.apply("quiet").getKey(CounterSchema.VALUES, SHARD),
                "quiet".getBytes(UTF_8),
                "6".getBytes(UTF_8)),
            redis.zadd(
                keys.apply("star").getKey(FollowSchema.FOLLOWERS, "star"),
                1,
                "ghost".getBytes(UTF_8)),
            redis.del(keys.apply("fan").getKey(TimelineSchema.INBOXES, "fan")))
        .forEach(reply -> reply.toCompletableFuture().join());

    runWithBackgroundLoop(
        traffic,
        () ->
            assertThat(runExpectingExitCode(1, "verify").out())
                .containsPattern("counters, \"quiet\" .*Redis has 6; the log gives 5")
                .containsPattern("followers of \"star\", \"ghost\" .*the log gives nothing")
                .contains("inbox of \"fan\": Redis has 0 posts", "Differences: 3."));
  }

  @Test
  void exportReplaysToSameResponsesWithDifferentShardCount(@TempDir Path directory)
      throws Exception {
    // An export omits erased users, whose events still count until a compaction.
    List<Event> events =
        Workload.generate(SEED, 1500).stream()
            .filter(event -> !(event.action() instanceof UserErase))
            .toList();
    client.sendEvents(events);
    client.sendEvents(events.subList(0, 300));
    Path file =
        Files.writeString(
            directory.resolve("events.jsonl"), runExpectingExitCode(0, "export").out());
    JsonNode totals = client.getJson("/v1/status").get("totals");
    assertThat((long) Files.readAllLines(file).size())
        .isGreaterThanOrEqualTo(totals.get("applied").asLong())
        .isLessThanOrEqualTo(events.size());

    Settings threeShards = SETTINGS.withOverrides(Map.of(Setting.SHARDS, "3"));
    try (Pipeline other = Pipeline.start(threeShards)) {
      assertThat(other.runCommand("replay", file.toString()).exitCode()).isIn(0, 3);
      assertMatchesModel(other.getClient(), threeShards, events);
    }
  }

  @Test
  void exportIncludesGeneratedTimesAndSeeds() {
    client.sendEvents(
        "{\"type\":\"lottery.enter\",\"lottery\":\"l\",\"user\":\"ana\"}",
        "{\"type\":\"lottery.draw\",\"lottery\":\"l\",\"id\":\"d\"}");
    List<JsonNode> exported =
        runExpectingExitCode(0, "export").out().lines().map(ApiClient::parseJson).toList();

    assertThat(exported).hasSize(2).allMatch(event -> event.has("time"));
    assertThat(exported.get(1).get("seed"))
        .isEqualTo(client.getJson("/v1/lotteries/l").at("/draws/0/seed"));
  }

  @Test
  void redrivenEventCountsOnceBeforeAndAfterRebuild() {
    String count = "{\"type\":\"count\",\"counter\":\"n\",\"by\":%d}";
    produceRawRecords(
        Topic.CARTS, count.formatted(Long.MAX_VALUE), count.formatted(5), "\u001b[2J");
    DeadLetterRecord rejected =
        pipeline.getLog().listDeadLetters().stream()
            .filter(rejection -> rejection.code().isRetriable())
            .findFirst()
            .orElseThrow();
    assertThat(runExpectingExitCode(0, "rejects", "list").out())
        .contains("out_of_range", "malformed", "2 of 2")
        .doesNotContain("\u001b");
    assertThat(runExpectingExitCode(3, "rejects", "redrive").out())
        .contains("Sent 1 again: 0 applied, 0 repeats, 0 waiting, 1 refused", "1 more");

    client.sendEvents(count.formatted(-Long.MAX_VALUE));
    runExpectingExitCode(0, "rejects", "redrive", "--code", "out_of_range");
    try (var producer = pipeline.getLog().getKafkaAccess().createProducer(Map.of())) {
      var unused =
          producer.send(
              rejected.toRedriveRecord(
                  pipeline.getNamespace(), new CorrelationHeader(1, Duration.ZERO, 0)));
    }
    client.sync();
    assertThat(fetchCounter("n")).isEqualTo(5);
    assertThat(client.getJson("/v1/status").at("/totals/rejected").asInt()).isEqualTo(1);
    assertThat(client.get("/metrics").body())
        .as("counters do not decrease on a redrive")
        .contains(
            "fanfare_events_total{outcome=\"rejected\"} 2.0\n",
            "fanfare_refusals_total{code=\"out_of_range\"} 1.0\n");

    long[] endOffsets =
        pipeline
            .getLog()
            .listEndOffsets(
                pipeline.getStore().fetchActiveGeneration().join(), List.of(Topic.CLICKS))
            .join()
            .get(Topic.CLICKS);
    runExpectingExitCode(0, "rebuild");
    assertThat(fetchCounter("n")).isEqualTo(5);
    assertThat(runExpectingExitCode(0, "rejects", "list", "--json").out().lines())
        .singleElement()
        .asString()
        .contains("malformed");
    assertThat(
            pipeline
                .getLog()
                .listEndOffsets(
                    pipeline.getStore().fetchActiveGeneration().join(), List.of(Topic.CLICKS))
                .join()
                .get(Topic.CLICKS))
        .as("a rebuild does not forward records again")
        .isEqualTo(endOffsets);
  }

  @Test
  void rebuildOfTruncatedLogRequiresAcceptLoss() throws Exception {
    client.sendEvents(
        "{\"type\":\"count\",\"counter\":\"n\",\"by\":5}",
        "{\"type\":\"count\",\"counter\":\"n\",\"by\":2}");
    var partition =
        new TopicPartition(pipeline.getNamespace().topic(Topic.CLICKS), SETTINGS.computeShard("n"));
    pipeline
        .getLog()
        .getAdmin()
        .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(1)))
        .all()
        .get();

    assertThat(runExpectingExitCode(1, "rebuild").err())
        .contains(partition.toString(), "--accept-loss");
    assertThat(fetchCounter("n")).isEqualTo(7);
    runExpectingExitCode(0, "rebuild", "--accept-loss");
    assertThat(fetchCounter("n")).isEqualTo(2);
  }
}
