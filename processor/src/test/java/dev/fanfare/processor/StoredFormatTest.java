package dev.fanfare.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.events.Block;
import dev.fanfare.events.CartAdd;
import dev.fanfare.events.CartClear;
import dev.fanfare.events.Click;
import dev.fanfare.events.Count;
import dev.fanfare.events.Follow;
import dev.fanfare.events.Json;
import dev.fanfare.events.Like;
import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.LotteryEnter;
import dev.fanfare.events.Mute;
import dev.fanfare.events.NotificationsRead;
import dev.fanfare.events.Post;
import dev.fanfare.events.Score;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Unblock;
import dev.fanfare.events.Unfollow;
import dev.fanfare.events.Unlike;
import dev.fanfare.events.Unmute;
import dev.fanfare.events.Unusable;
import dev.fanfare.events.UserBan;
import dev.fanfare.events.UserErase;
import dev.fanfare.events.UserUnban;
import dev.fanfare.events.Vote;
import dev.fanfare.features.Features;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.testkit.servers.SharedServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/**
 * Pins the stored format. Changing a released format requires a new version and an upgrade. {@code
 * -Dfanfare.rewriteFormat=true} rewrites the pinned file.
 */
class StoredFormatTest {
  private static final String PINNED_FILE = "format-2.txt";

  private static final String ONE_SHARD_MANIFEST =
      """
      {"format":2,"revision":2,"secret":"s","active":{"namespace":"%s","id":"%s","settings":{
      "shards":"1","zone":"UTC","voting-days":"7","vote-points":"400","timeline-size":"1000",
      "push-followers":"1","dedup-days":"7","board-days":"90"}},"topicIds":%s,"starts":{},"forwarded":{}}
      """;

  private static void writeManifest(ProcessorFixture fixture, String json) throws Exception {
    fixture
        .producer
        .send(
            new ProducerRecord<>(fixture.log.getNamespace().manifestsTopic(), json.getBytes(UTF_8)))
        .get();
  }

  @Test
  void keysAndValuesMatchThePinnedFormat() throws Exception {
    try (ProcessorFixture fixture =
        new ProcessorFixture(
            SharedServers.getRedisUri(),
            Map.of(Setting.SHARDS, "1", Setting.PUSH_FOLLOWERS, "1"))) {
      String topicIds = Codec.TEXT.decode(Json.write(fixture.log.fetchManifest().topicIds()));
      writeManifest(
          fixture,
          ONE_SHARD_MANIFEST.formatted(
              fixture.log.getNamespace(), fixture.generation.id(), topicIds));
      fixture.useManualAppendTime(ProcessorFixture.NOON);
      fixture.start();
      Stream.of(
              new Follow("bo", "ana"),
              new Follow("cy", "ana"),
              new Unfollow("bo", "cy"),
              new Post("ana", "p").withContent("@bo #tag http://a.example/").withGroup("g"),
              new Post("bo", "reply").withReplyTo("p"),
              new Post("cy", "repost").withRepostOf("p"),
              new Unfollow("bo", "ana"),
              new Follow("bo", "ana"),
              new Block("cy", "di"),
              new Unblock("cy", "ed"),
              new Mute("cy", "di"),
              new Unmute("cy", "ed"),
              new UserBan("di"),
              new UserUnban("ed"),
              new UserErase("ed"),
              new NotificationsRead("ana"),
              new Like("bo", "p"),
              new Unlike("cy", "p"),
              new Post("ana", "tiered")
                  .withTitle("#a #b")
                  .withGroups(List.of("g", "h"))
                  .withTallies(4, 0),
              new Post("ana", "untiered")
                  .withTitle(
                      Stream.of("x", "y", "z", "v", "w", "u")
                          .map(letter -> "#" + letter.repeat(90))
                          .collect(Collectors.joining(" "))),
              new Like("ana", "tiered"),
              new Like("bo", "tiered"),
              new Like("cy", "tiered"),
              new Like("di", "tiered"),
              new Vote("bo", "absent"),
              new Vote("cy", "p", -1),
              new Count("n", Long.MAX_VALUE),
              new Count("n", 1),
              new Score("s", "bo", Score.MAX_MAGNITUDE),
              new Score("s", "bo", 2, Score.Keep.MIN),
              new Score("s", "bo", 3, Score.Keep.LATEST),
              new Score("s", "bo", -4, Score.Keep.SUM),
              new CartClear("cy"),
              new CartAdd("bo", "{tea}:1"),
              new LotteryEnter("l", "bo"))
          .forEach(
              action -> {
                fixture.send(action.event());
                fixture.sync();
              });
      fixture.appendTime = ProcessorFixture.NOON.plusSeconds(1);
      fixture.send(new Post("cy", "late").at(ProcessorFixture.NOON.minus(Duration.ofDays(3))));
      fixture.sync();
      fixture.appendTime = ProcessorFixture.NOON;
      fixture.send(new Click("t").withUser("bo").withId("c"), new LotteryDraw("l", 1).withId("d"));
      fixture.sync();

      new QueryExecutor(fixture.store)
          .execute(queries -> queries.timelines().listInbox("bo", PageRequest.ofFirstPage(1)))
          .join();

      List<String> lines = new ArrayList<>();
      for (String key : fixture.keys(fixture.generation)) {
        if (!key.contains(":heartbeat:")) {
          lines.add(key + " " + describeKey(fixture, key));
        }
      }
      if (Boolean.getBoolean("fanfare.rewriteFormat")) {
        Files.write(Path.of("src/test/resources/dev/fanfare/processor", PINNED_FILE), lines);
      } else {
        try (var expected = getClass().getResourceAsStream(PINNED_FILE)) {
          assertThat(lines)
              .containsExactlyElementsOf(
                  new String(expected.readAllBytes(), UTF_8).lines().toList());
        }
      }
      FeatureRegistry.of(Features.ALL)
          .getSchema()
          .getFamilies()
          .forEach(
              family ->
                  assertThat(lines)
                      .anyMatch(line -> line.startsWith("{0}:" + family.name() + ":")));
    }
  }

  private static Object describeKey(ProcessorFixture fixture, String name) throws Exception {
    var redis = fixture.store.getConnection().getCommands();
    byte[] key =
        (fixture.log.getNamespace() + ":" + fixture.generation.id() + ":" + name).getBytes(UTF_8);
    Map<String, String> members = new TreeMap<>();
    switch (redis.type(key).get()) {
      case "hash" ->
          redis
              .hgetall(key)
              .get()
              .forEach(
                  (field, value) -> members.put(Codec.TEXT.decode(field), describeValue(value)));
      case "zset" ->
          redis
              .zrangeWithScores(key, 0, -1)
              .get()
              .forEach(
                  it ->
                      members.put(
                          Codec.TEXT.decode(it.getValue()), "score " + (long) it.getScore()));
      default -> members.put("bytes", HexFormat.of().formatHex(redis.get(key).get()));
    }
    if (name.contains(":shard:")) {
      // The owner and commit token are random, and the relay's stream time is wall-clock time.
      members.replaceAll(
          (field, value) ->
              field.equals("checkpoint")
                  ? value.replaceAll("(\"relay\":.*?\"clockMillis\":)[^}]+", "$1_")
                  : "_");
    }
    return members;
  }

  @Test
  void aNewerFormatInKafkaIsRejected() throws Exception {
    try (ProcessorFixture fixture = new ProcessorFixture()) {
      writeManifest(fixture, "{\"format\":3,\"anything\":[]}");

      assertThatThrownBy(fixture::start)
          .isInstanceOf(Unusable.class)
          .hasMessageContainingAll("format 3", "upgrade Fanfare");
    }
  }

  @Test
  void aNewerFormatInRedisIsRejected() throws Exception {
    try (ProcessorFixture fixture = new ProcessorFixture()) {
      fixture
          .store
          .getConnection()
          .getCommands()
          .set(
              ShardKeys.getActiveGenerationKey(fixture.log.getNamespace()),
              "{\"format\":3}".getBytes(UTF_8))
          .get();

      assertThatThrownBy(fixture::start)
          .isInstanceOf(Unusable.class)
          .hasMessageContainingAll("format 3", "upgrade Fanfare");
      assertThat(fixture.fetchStatus().reason()).contains("upgrade Fanfare");
    }
  }

  @Test
  void changingAStoredSettingFailsWithARebuildHint() {
    try (ProcessorFixture fixture = new ProcessorFixture()) {
      assertThat(fixture.log.ensureNamespace(Map.of(Setting.ZONE, "Etc/UTC")).active())
          .isEqualTo(fixture.generation);
      assertThatThrownBy(() -> fixture.log.ensureNamespace(Map.of(Setting.ZONE, "Asia/Shanghai")))
          .isInstanceOf(Unusable.class)
          .hasMessageContaining("fanfare rebuild --zone Asia/Shanghai");
    }
  }

  /**
   * Returns printable ASCII as text, with | for a line feed, and any other value in hexadecimal.
   */
  private static String describeValue(byte[] value) {
    String text = Codec.TEXT.decode(value).replace("\n", "|");
    return text.matches("\\p{Print}*") ? text : "0x" + HexFormat.of().formatHex(value);
  }
}
