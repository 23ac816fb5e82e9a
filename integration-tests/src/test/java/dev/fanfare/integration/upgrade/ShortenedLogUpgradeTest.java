package dev.fanfare.integration.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.fanfare.cli.CommandResult;
import dev.fanfare.embedded.Ports;
import dev.fanfare.events.Generation;
import dev.fanfare.events.Json;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Post;
import dev.fanfare.events.Topic;
import dev.fanfare.events.UserErase;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.log.LogTruncator;
import dev.fanfare.log.Manifest;
import dev.fanfare.log.NamespaceTopics;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.processor.formatone.ViewConverter;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.Polling;
import dev.fanfare.testkit.servers.SharedServers;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.Test;

/** Upgrades a namespace that 0.1 wrote, and whose log has lost every record that 0.1 applied. */
class ShortenedLogUpgradeTest {
  private final Namespace namespace = SharedServers.newNamespace();
  private final KafkaAccess kafka = new KafkaAccess(SharedServers.getKafkaBootstrap());
  private final int previousPort = Ports.findFreePort();
  private final Map<String, String> environment =
      Map.of(
          "FANFARE_KAFKA", kafka.bootstrap(),
          "FANFARE_REDIS", SharedServers.getRedisUri(),
          "FANFARE_NAMESPACE", namespace.name(),
          "FANFARE_PORT", "" + previousPort,
          "FANFARE_SHARDS", "2");

  private ReadSnapshot snapshot;
  private JsonNode previousTotals;

  @Test
  void theConvertedViewLosesNothingInAnyLaterRepair() throws Exception {
    PreviousRelease.assumeBuilt();
    try (EventLog log = EventLog.open(kafka, namespace)) {
      writeAndShortenLog(log);
      interruptConversion(log);
      // After 0.1 has stopped: a repeated forward, and a new event.
      sendForwardedCount(log);
      sendRawRecord(Topic.POSTS, 0, List.of(), "{'type':'cart.add','user':'tail','item':'i'}");

      assertThat(runSuccessfully("upgrade")).contains("Upgraded");

      assertThat(runSuccessfully("upgrade")).contains("already");
      assertThat(new NamespaceTopics(log).listTopics())
          .filteredOn(topic -> topic.contains(".compacted."))
          .hasSize(2);
    }
    try (Pipeline pipeline = Pipeline.open(namespace)) {
      ApiClient client = pipeline.getClient();
      client.sync();
      JsonNode totals = client.getJson("/v1/status").get("totals");
      assertThat(totals.get("rejected")).isEqualTo(previousTotals.get("rejected"));
      assertThat(totals.get("waiting")).isEqualTo(previousTotals.get("waiting"));
      assertNothingIsLost(client);
      assertThat(client.getJson("/v1/boards/large?hours=48").get("items"))
          .as("a day's sum has no hour")
          .isEmpty();
      assertThat(client.getJson("/v1/users/u8").get("followers").asInt()).isEqualTo(1);
      runSuccessfully("verify");
      assertCopyLosesNothing();

      client.sendEvents(List.of(new UserErase("gone").event()));
      runSuccessfully("compact");
      refillRedis(pipeline);
      assertNothingIsLost(client);
      assertErasedUserHasNoShare(client);
      assertPendingEventsAreApplied(client);
    }
  }

  private void writeAndShortenLog(EventLog log) throws Exception {
    ApiClient client = ApiClient.of(previousPort);
    try (var unused = PreviousRelease.startCommand(environment, "up")) {
      Generation generation = log.findFormatOneManifest().orElseThrow().active();
      ShortenedLogEvents.sendOldEvents(log, generation.settings());
      client.sync();
      FormatOneEvents.sendAll(client, kafka.bootstrap(), namespace);
      ShortenedLogEvents.sendRecentEvents(client);
      sendForwardedCount(log);
      ShortenedLogEvents.sendSupersededEvents(client);
      client.sync();
      snapshot = new ReadSnapshot(client, ShortenedLogEvents.TARGETS);
      previousTotals = client.getJson("/v1/status").get("totals");
      Map<TopicPartition, Long> endOffsets = new HashMap<>();
      log.listEndOffsets(generation, Topic.INPUTS)
          .join()
          .forEach(
              (topic, offsets) ->
                  IntStream.range(0, offsets.length)
                      .forEach(
                          shard ->
                              endOffsets.put(
                                  new TopicPartition(namespace.topic(topic), shard),
                                  offsets[shard])));
      new LogTruncator(log).deleteRecords(endOffsets);

      CommandResult rejected = CommandResult.run(environment, "upgrade");

      assertThat(rejected.exitCode()).isEqualTo(1);
      assertThat(rejected.err()).contains("nothing was changed", "stop 0.1's `process`");
      assertThat(new NamespaceTopics(log).listTopics()).doesNotContain(namespace.manifestsTopic());
    }
  }

  /** Leaves the state after a kill between the conversion and the switch. */
  private void interruptConversion(EventLog log) throws InterruptedException {
    try (Redis redis = Redis.connect(SharedServers.getRedisUri());
        NamespaceStore store = new NamespaceStore(redis, namespace)) {
      Manifest previous = log.findFormatOneManifest().orElseThrow();
      spillClickIds(store, previous.active());
      ViewConverter.open(log, store, previous)
          .convertView(
              log.prepareNextManifest(previous, previous.active().settings()), recordCount -> {});
    }
  }

  /** Moves the ids of shard 0's clicks to the spill buckets, as 0.1 does when its heap is full. */
  private static void spillClickIds(NamespaceStore store, Generation generation) {
    var commands = store.getConnection().getCommands();
    Function<String, byte[]> toKey =
        name -> Codec.TEXT.encode(generation.namespace() + ":" + generation.id() + ":{0}:" + name);
    Map<byte[], byte[]> days =
        commands.hgetall(toKey.apply("id-days:clicks")).toCompletableFuture().join();
    int serial = 0;
    for (var day : days.entrySet()) {
      byte[] hashes =
          commands
              .getdel(toKey.apply("ids:clicks:" + Codec.TEXT.decode(day.getKey()) + ":0"))
              .toCompletableFuture()
              .join();
      if (hashes != null) {
        ArrayNode state = Json.read(day.getValue(), ArrayNode.class);
        state.set(1, state.get(0));
        state.set(2, ++serial);
        commands
            .hset(toKey.apply("id-days:clicks"), day.getKey(), Json.write(state))
            .toCompletableFuture()
            .join();
        for (ByteBuffer ids = ByteBuffer.wrap(hashes); ids.hasRemaining(); ) {
          long id = ids.getLong();
          commands
              .append(
                  toKey.apply("spilled-ids:" + (id >>> 48)),
                  ByteBuffer.allocate(12).putLong(id).putInt(serial).array())
              .toCompletableFuture()
              .join();
        }
      }
    }
    assertThat(serial).isPositive();
  }

  /** Sends what a processor forwards for the first record of a partition. */
  private void sendForwardedCount(EventLog log) {
    int shard =
        log.findFormatOneManifest().orElseThrow().active().settings().computeShard("forwarded");
    Header origin =
        new RecordOrigin(Topic.CARTS, 0, 0, ShortenedLogEvents.OLD_MILLIS)
            .toHeader(RecordOrigin.FROM_HEADER);
    sendRawRecord(Topic.CLICKS, shard, List.of(origin), "{'type':'count','counter':'forwarded'}");
  }

  private void sendRawRecord(Topic topic, int partition, List<Header> headers, String json) {
    try (var producer = kafka.createProducer(Map.of())) {
      var unused =
          producer.send(
              new ProducerRecord<>(
                  namespace.topic(topic),
                  partition,
                  (byte[]) null,
                  ApiClient.toDoubleQuotes(json).getBytes(UTF_8),
                  headers));
    }
  }

  /** Sends every event again, and older ones, none of which may change a read. */
  private void assertNothingIsLost(ApiClient client) {
    client.sendEvents(FormatOneEvents.generateEvents());
    ShortenedLogEvents.sendSupersededEvents(client);
    assertThat(client.getJson("/v1/users/tail/cart").get("quantity").asInt()).isEqualTo(1);
    snapshot.assertMatches(client);
  }

  private void assertCopyLosesNothing() {
    Namespace copy = SharedServers.newNamespace();
    CommandResult result =
        CommandResult.run(environment, "namespace", "copy", copy.name(), "--shards", "3");
    assertThat(result.exitCode()).as("%s", result).isZero();
    try (Pipeline pipeline = Pipeline.open(copy)) {
      pipeline.getClient().sync();
      assertNothingIsLost(pipeline.getClient());
    }
  }

  private static void refillRedis(Pipeline pipeline) {
    pipeline.stopProcessor();
    pipeline.getStore().deleteGeneration(pipeline.getLog().fetchManifest().active());
    pipeline.getStore().unpublishGeneration();
    pipeline.startProcessor();
    Polling.await("the refill")
        .until(() -> pipeline.getClient().tryGet("/v1/status").status() == 200);
  }

  private static void assertErasedUserHasNoShare(ApiClient client) {
    assertThat(client.getJson("/v1/users/u8").get("followers").asInt()).isZero();
    JsonNode draw = client.getJson("/v1/lotteries/erased").at("/draws/0");
    assertThat(draw.get("winners").toString()).isEqualTo("[null]");
    assertThat(draw.get("entrants").asInt()).isEqualTo(1);
  }

  private static void assertPendingEventsAreApplied(ApiClient client) {
    client.sendEvents(List.of(new Post("u0", "late").event()));
    JsonNode latePost = client.getJson("/v1/posts/late");
    assertThat(latePost.get("title").asText()).isEqualTo("Pending");
    assertThat(latePost.get("votes").asInt()).as("the author's and u1's").isEqualTo(2);
    assertThat(latePost.get("likes").asInt()).isEqualTo(1);
  }

  private String runSuccessfully(String command) {
    CommandResult result = CommandResult.run(environment, command);
    assertThat(result.exitCode()).as("%s", result).isZero();
    return result.out();
  }
}
