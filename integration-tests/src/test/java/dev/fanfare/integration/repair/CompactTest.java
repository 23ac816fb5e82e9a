package dev.fanfare.integration.repair;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.Main;
import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.EmbeddedKafka;
import dev.fanfare.embedded.EmbeddedRedis;
import dev.fanfare.embedded.Ports;
import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.events.UserErase;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.log.EventLog;
import dev.fanfare.testkit.audit.ApiVerifier;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.model.ReferenceModel;
import dev.fanfare.testkit.servers.JvmLauncher;
import dev.fanfare.testkit.servers.TempDirectories;
import dev.fanfare.testkit.workload.Workload;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactTest {
  private static final long SEED = 11;
  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final Settings SETTINGS = new Settings(Map.of(Setting.SHARDS, "2"));
  private static final String ERASED_USER = "erased-zq7";
  private static final List<String> REMOVED_TEXTS =
      List.of(ERASED_USER, "text-of-erased-zq8", "text-of-deleted-zq9", "retracted-zq6");

  private static Path dataDirectory;
  private static EmbeddedKafka kafka;
  private static ChildProcess redis;
  private static String kafkaAddress;
  private static String redisUri;

  @BeforeAll
  static void startServers() {
    dataDirectory = TempDirectories.create("compact");
    int kafkaPort = Ports.findFreePort();
    kafka =
        EmbeddedKafka.start(
            dataDirectory.resolve("kafka"),
            kafkaPort,
            Map.of("broker.session.timeout.ms", "120000"));
    kafkaAddress = EmbeddedKafka.formatAddress(kafkaPort);
    int redisPort = Ports.findFreePort();
    redis =
        EmbeddedRedis.start(
            EmbeddedRedis.findExecutable(null),
            dataDirectory.resolve("redis"),
            redisPort,
            EmbeddedRedis.DURABLE_OPTIONS);
    redisUri = EmbeddedRedis.formatUri(redisPort);
  }

  @AfterAll
  static void stopServers() {
    redis.close();
    kafka.close();
  }

  private static String runCommand(Pipeline pipeline, String... arguments) {
    CommandResult result = pipeline.runCommand(arguments);
    assertThat(result.exitCode()).as("%s", result).isZero();
    return result.toString();
  }

  private static void sendJson(ApiClient client, String events) {
    client.sendEvents(ApiClient.toDoubleQuotes(events.replace("ERASED", ERASED_USER)));
  }

  private static long fetchLong(ApiClient client, String route, String field) {
    return client.getJson("/v1/" + route).required(field).asLong();
  }

  /** Returns the content of every file of the data directory, and of every topic decompressed. */
  private static String readAllStoredData(Pipeline pipeline) throws IOException {
    StringBuilder data = new StringBuilder();
    appendFiles(dataDirectory.toFile(), data);
    try (var consumer = pipeline.getLog().getKafkaAccess().createConsumer(Map.of())) {
      List<TopicPartition> partitions =
          consumer.listTopics().values().stream()
              .flatMap(List::stream)
              .filter(info -> info.topic().startsWith(pipeline.getNamespace() + "."))
              .map(info -> new TopicPartition(info.topic(), info.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      var endOffsets = consumer.endOffsets(partitions);
      while (partitions.stream()
          .anyMatch(partition -> consumer.position(partition) < endOffsets.get(partition))) {
        for (var record : consumer.poll(Duration.ofMillis(100))) {
          Stream.of(record.key(), record.value())
              .filter(Objects::nonNull)
              .forEach(bytes -> data.append(new String(bytes, ISO_8859_1)));
        }
      }
    }
    return data.toString();
  }

  private static void appendFiles(File file, StringBuilder data) throws IOException {
    File[] children = file.listFiles();
    if (children != null) {
      for (File child : children) {
        appendFiles(child, data);
      }
    } else if (!file.getName().endsWith("index")) {
      // Kafka's index files are preallocated, and contain only offsets and timestamps.
      try {
        data.append(Files.readString(file.toPath(), ISO_8859_1));
      } catch (NoSuchFileException deleted) {
        data.append('\n');
      }
    }
  }

  private static List<String> findRemovedTexts(Pipeline pipeline) throws IOException {
    return REMOVED_TEXTS.stream().filter(readAllStoredData(pipeline)::contains).toList();
  }

  @Test
  void removesErasedUsersAndDeletedTextFromEveryFileAndTopic(@TempDir Path inputDirectory)
      throws Exception {
    try (Pipeline pipeline = Pipeline.start(SETTINGS, kafkaAddress, redisUri)) {
      ApiClient client = pipeline.getClient();
      String retainedEvents =
          """
          {'type':'post','user':'ann','post':'kept','content':'retained-text'}
          {'type':'vote','user':'bo','post':'kept'}
          {'type':'count','counter':'once','id':'c1'}
          {'type':'count','counter':'once','id':'c1'}
          {'type':'count','counter':'once','id':'c1','by':5}
          {'type':'lottery.enter','lottery':'l','user':'bo'}
          """;
      sendJson(
          client,
          retainedEvents
              + """
          {'type':'post','user':'ERASED','post':'theirs','content':'text-of-erased-zq8 #tag'}
          {'type':'post.edit','post':'theirs','title':'text-of-erased-zq8'}
          {'type':'vote','user':'ERASED','post':'kept'}
          {'type':'like','user':'ERASED','post':'kept'}
              {'type':'mute','user':'ERASED','target':'ann'}
              {'type':'vote','user':'bo','post':'theirs'}
          {'type':'vote','user':'ERASED','post':'missing'}
          {'type':'follow','user':'bo','target':'ERASED'}
          {'type':'cart.add','user':'ERASED','item':'i'}
          {'type':'score','leaderboard':'race','user':'ERASED','value':900}
          {'type':'score','leaderboard':'race','user':'bo','value':700}
          {'type':'score','leaderboard':'race','user':'ERASED','value':1,'keep':'sum'}
          {'type':'click','board':'shop','topic':'tea','user':'ERASED'}
          {'type':'click','board':'shop','topic':'tea','user':'bo'}
          {'type':'post','user':'ERASED','post':'reply','reply_to':'kept'}
          {'type':'post','user':'ERASED','post':'repost','repost_of':'kept'}
          {'type':'block','user':'cy','target':'ERASED'}
          {'type':'notifications.read','user':'ERASED'}
          {'type':'lottery.enter','lottery':'l','user':'ERASED'}
              {'type':'click','topic':'retracted-zq6'}
              {'type':'lottery.draw','lottery':'l','id':'d','winners':2}
          {'type':'lottery.enter','lottery':'l','user':'ERASED'}
          {'type':'post','user':'ann','post':'gone','content':'http://example.com/text-of-deleted-zq9'}
          {'type':'post.delete','post':'gone'}
          {'type':'user.erase','user':'ERASED'}
          """);
      try (var producer = pipeline.getLog().getKafkaAccess().createProducer(Map.of())) {
        for (String value :
            List.of(
                "not JSON: ERASED",
                "{'type':'vote','user':'ERASED'}",
                "{'type':'like','user':'ERASED','post':'kept'}",
                "{'type':'count','counter':'forwarded'}")) {
          byte[] bytes =
              ApiClient.toDoubleQuotes(value.replace("ERASED", ERASED_USER)).getBytes(UTF_8);
          producer
              .send(
                  new ProducerRecord<>(
                      pipeline.getNamespace().topic(Topic.CARTS), 0, (byte[]) null, bytes))
              .get();
        }
      }
      client.sync();
      long upvoteCount = fetchLong(client, "posts/kept", "up");
      var draws = client.getJson("/v1/lotteries/l/draws").required("items");
      assertThat(findRemovedTexts(pipeline)).isEqualTo(REMOVED_TEXTS);
      assertThat(fetchLong(client, "leaderboards/race/users/bo", "rank")).isEqualTo(2);
      assertThat(fetchLong(client, "boards/shop/summary?days=2", "users")).isEqualTo(2);

      Map<String, byte[]> snapshot = dumpKeys(pipeline);

      assertThat(client.getJson("/v1/posts?viewer=" + ERASED_USER).required("items"))
          .hasSize(1)
          .isEqualTo(client.getJson("/v1/posts?viewer=unknown").required("items"));
      runCommand(pipeline, "retract", "--where", "topic=retracted-zq6", "--yes");
      assertThat(runCommand(pipeline, "compact"))
          .contains("Users erased: 1.", "1 retracted", "2 duplicate", "2 invalid");

      assertThat(findRemovedTexts(pipeline)).isEmpty();
      assertThat(readAllStoredData(pipeline)).contains("retained-text");
      assertThat(fetchLong(client, "leaderboards/race/users/bo", "rank")).isEqualTo(1);
      assertThat(client.getJson("/v1/leaderboards").required("items").toString())
          .isEqualTo(ApiClient.toDoubleQuotes("[{'leaderboard':'race','keep':'max','users':1}]"));
      assertThat(fetchLong(client, "boards/shop/summary?days=2", "users")).isEqualTo(1);
      assertThat(fetchLong(client, "boards/shop/topics/tea?hours=2", "count")).isEqualTo(1);
      assertThat(fetchLong(client, "posts/kept", "replies")).isZero();
      assertThat(fetchLong(client, "posts/kept", "reposts")).isZero();
      assertThat(client.getJson("/v1/lotteries/l/draws").required("items")).isEqualTo(draws);
      sendJson(
          client,
          retainedEvents
              + """
          {'type':'vote','user':'ERASED','post':'kept'}
          {'type':'post','user':'ann','post':'gone','content':'text-of-deleted-zq9'}
          {'type':'post','user':'ann','post':'theirs'}
          """);
      Path oldLog =
          Files.writeString(
              inputDirectory.resolve("scores.csv"),
              "leaderboard,user,value,time\nrace," + ERASED_USER + ",950,2024-05-01\n");
      assertThat(runCommand(pipeline, "replay", oldLog.toString(), "--set=type=score"))
          .contains(" 1 applied")
          .doesNotContain("no longer in Redis");
      assertThat(fetchLong(client, "leaderboards/race/users/bo", "rank")).isEqualTo(1);
      assertThat(client.getJson("/v1/status").at("/erasures/pending").asLong()).isEqualTo(1);
      assertThat(runCommand(pipeline, "retract", "--where", "counter=forwarded"))
          .contains("\"forwarded\"");

      runCommand(pipeline, "compact");

      assertThat(findRemovedTexts(pipeline)).isEmpty();
      // The status is 503 until the processor has taken over the command's shards.
      await().atMost(TIMEOUT).until(() -> client.get("/v1/status").status() == 200);
      assertThat(client.getJson("/v1/status").requiredAt("/erasures/pending").asLong()).isZero();
      assertThat(fetchLong(client, "posts/kept", "up")).isEqualTo(upvoteCount - 1);
      assertThat(fetchLong(client, "counters/once", "value")).isEqualTo(1);
      assertThat(fetchLong(client, "counters/forwarded", "value")).isEqualTo(1);
      assertThat(client.get("/v1/posts/gone").status()).isEqualTo(404);
      assertThat(client.get("/v1/posts/theirs").status()).isEqualTo(404);

      pipeline.stopProcessor();
      restoreKeys(pipeline, snapshot);
      assertThat(client.get("/v1/posts/kept").status()).isEqualTo(503);
      assertThat(client.get("/v1/status").status()).isEqualTo(503);
      try (EventLog log =
              EventLog.open(pipeline.getLog().getKafkaAccess(), pipeline.getNamespace());
          Gateway restarted =
              Gateway.start(
                  GatewayOptions.loopback(0), pipeline.getRedis(), pipeline.getNamespace(), log)) {
        assertThat(log.listGenerationIds())
            .hasSize(4)
            .isEqualTo(pipeline.getLog().listGenerationIds());
        assertThat(ApiClient.of(restarted.port()).get("/v1/posts/kept").status()).isEqualTo(503);
      }
      pipeline.startProcessor();
      await().atMost(TIMEOUT).until(() -> client.get("/v1/posts/kept").status() == 200);
      assertThat(fetchLong(client, "posts/kept", "up")).isEqualTo(upvoteCount - 1);
    }
  }

  @Test
  void keepsEveryResultAfterAKillWithWritersRunningARefillAndARebuild() {
    try (Pipeline pipeline = Pipeline.start(SETTINGS, kafkaAddress, redisUri)) {
      ApiClient client = pipeline.getClient();
      List<Event> events = new ArrayList<>(Workload.generate(SEED, 1000));
      events.removeIf(event -> event.action() instanceof UserErase);
      client.sendEvents(events);
      AtomicBoolean isDone = new AtomicBoolean();
      var writer =
          CompletableFuture.runAsync(
              () -> {
                for (long count = 1; !isDone.get(); count++) {
                  Event event = new Count("live").at(Instant.EPOCH);
                  events.add(event);
                  client.sendEvents(List.of(event));
                  assertThat(fetchLong(client, "counters/live", "value")).isEqualTo(count);
                }
              },
              task -> new Thread(task).start());
      try {
        killCompactionAfterItsSwitch(pipeline);
        // The fault suite waits for the killed command's lock to expire.
        pipeline
            .getStore()
            .getConnection()
            .getCommands()
            .del((pipeline.getNamespace() + ":repair-lock").getBytes(UTF_8))
            .toCompletableFuture()
            .join();
        runCommand(pipeline, "compact", "--drop-expired");
        assertThat(pipeline.getLog().listRelayGenerationIds())
            .containsExactly(pipeline.getLog().fetchManifest().active().id());
      } finally {
        isDone.set(true);
      }
      writer.join();

      pipeline.stopProcessor();
      pipeline.getStore().deleteGeneration(pipeline.getLog().fetchManifest().active());
      pipeline.startProcessor();
      await()
          .atMost(TIMEOUT)
          .untilAsserted(() -> assertThat(client.get("/v1/counters/live").status()).isEqualTo(200));
      client.sync();
      new ApiVerifier(client)
          .verify(ReferenceModel.of(SETTINGS, events))
          .assertNoMismatches("seed " + SEED);

      runCommand(pipeline, "rebuild", "--vote-points", "7");
      Settings changed = SETTINGS.withOverrides(Map.of(Setting.VOTE_POINTS, "7"));
      new ApiVerifier(client)
          .verify(ReferenceModel.of(changed, events))
          .assertNoMismatches("seed " + SEED);
    }
  }

  /** Sends SIGKILL to a compaction once its manifest is active, before it has deleted anything. */
  private static void killCompactionAfterItsSwitch(Pipeline pipeline) {
    try (ChildProcess process =
        JvmLauncher.start(
            List.of("-Xmx256m"), pipeline.getEnvironment(), Main.class, List.of("compact"))) {
      await().atMost(TIMEOUT).until(() -> pipeline.getLog().fetchManifest().compacted() != null);
      process.getHandle().destroyForcibly();
      assertThat(process.onExit().join()).as(process.readOutput()).isEqualTo(128 + 9);
    }
  }

  private static Map<String, byte[]> dumpKeys(Pipeline pipeline) {
    var commands = pipeline.getStore().getConnection().getCommands();
    Map<String, byte[]> snapshot = new HashMap<>();
    pipeline
        .getStore()
        .scanKeys(
            pipeline.getNamespace() + ":*",
            keys ->
                keys.forEach(
                    key ->
                        snapshot.put(
                            new String(key, ISO_8859_1),
                            commands.dump(key).toCompletableFuture().join())));
    snapshot.values().removeIf(Objects::isNull);
    return snapshot;
  }

  private static void restoreKeys(Pipeline pipeline, Map<String, byte[]> snapshot) {
    var commands = pipeline.getStore().getConnection().getCommands();
    pipeline
        .getStore()
        .scanKeys(
            pipeline.getNamespace() + ":*",
            keys -> keys.forEach(key -> commands.del(key).toCompletableFuture().join()));
    snapshot.forEach(
        (key, value) ->
            commands.restore(key.getBytes(ISO_8859_1), 0, value).toCompletableFuture().join());
  }
}
