package dev.fanfare.producer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.events.CartAdd;
import dev.fanfare.events.Click;
import dev.fanfare.events.Code;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Post;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Setting;
import dev.fanfare.events.ShardPartitioner;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.events.Vote;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.testkit.servers.SharedServers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ProducerTest {
  private static final int SHARDS = 3;

  private final KafkaAccess access = new KafkaAccess(SharedServers.getKafkaBootstrap());
  private final Namespace namespace = SharedServers.newNamespace();
  private final EventLog log = EventLog.open(access, namespace);

  @AfterEach
  void closeLog() {
    log.close();
  }

  @Test
  void eventIsPartitionedByKeyAndTimeStaysUnset() {
    List<Event> votes =
        IntStream.range(0, 30).mapToObj(i -> new Vote("ana", "帖" + i).withId("v" + i)).toList();
    try (Producer producer = connectProducer()) {
      for (Event vote : votes) {
        var unused = producer.send(vote);
      }
    }

    var records = consumeRecords(Topic.VOTES);
    assertThat(records).map(ProducerTest::parseEvent).containsExactlyInAnyOrderElementsOf(votes);
    assertThat(records)
        .allSatisfy(
            record -> {
              String key = parseEvent(record).action().key();
              assertThat(new String(record.key(), UTF_8)).isEqualTo(key);
              assertThat(record.partition()).isEqualTo(ShardPartitioner.computeShard(key, SHARDS));
              assertThat(record.headers()).isEmpty();
            });
  }

  @Test
  void atMostOneProduceRequestIsInFlight() {
    connectProducer().close();
    var record =
        new ProducerRecord<byte[], byte[]>(
            namespace.topic(Topic.CLICKS), 0, null, new byte[20_000]);
    Set<Object> othersInFlight = ConcurrentHashMap.newKeySet();
    try (var kafka = access.createProducer(Map.of("max.in.flight.requests.per.connection", 5))) {
      var inFlight =
          kafka.metrics().values().stream()
              .filter(metric -> metric.metricName().name().equals("requests-in-flight"))
              .findFirst()
              .orElseThrow();
      kafka.partitionsFor(record.topic());
      for (int i = 0; i < 200; i++) {
        var unused =
            kafka.send(record, (metadata, failure) -> othersInFlight.add(inFlight.metricValue()));
      }
    }

    // One other in-flight request may be a metadata request.
    assertThat(othersInFlight).contains(0.0).isSubsetOf(0.0, 1.0);
  }

  @Test
  void flushCompletesEverySend() {
    try (Producer producer = connectProducer()) {
      CompletableFuture<Void> sent = producer.send(new Click("java"));
      producer.flush();
      assertThat(sent).isCompleted();
      assertThat(consumeRecords(Topic.CLICKS)).hasSize(1);
    }
  }

  @Test
  void batchLargerThanBufferArrivesInOrderWithCorrelationHeader() {
    log.ensureNamespace(Map.of(Setting.SHARDS, "" + SHARDS));
    Duration timeout = Duration.ofMinutes(1);
    Tuning smallBuffer = new Tuning(256 * 1024, timeout, timeout, Duration.ZERO);
    CorrelationHeader correlation = new CorrelationHeader(7, Duration.ofMinutes(1), 5);
    int eventCount = 10_000;
    try (Producer producer = Producer.connect(log, smallBuffer)) {
      Batch batch = producer.batch(correlation);
      for (int i = 0; i < eventCount; i++) {
        batch.add(new CartAdd("ana", "tea", i).event(), i);
      }
      batch.finish().join();

      var records = consumeRecords(Topic.CARTS);
      assertThat(records).hasSize(eventCount);
      for (int i = 0; i < eventCount; i++) {
        assertThat(parseEvent(records.get(i)).action()).isEqualTo(new CartAdd("ana", "tea", i));
        assertThat(CorrelationHeader.fromHeaders(records.get(i).headers()))
            .isEqualTo(correlation.withIndex(i));
      }
    }
  }

  @Test
  void invalidEventsAreRejectedAtSend() {
    Post post = new Post("ana", "p1");
    Post mutatedPost = post.withData(createNestedObject(1));
    mutatedPost.data().set("a", createNestedObject(1100));
    Map<Event, Code> expectedCodes =
        Map.of(
            new LotteryDraw("prize", 1).event(), Code.MISSING_FIELD,
            post.withContent("é".repeat(33_000)).event(), Code.TOO_LARGE,
            post.withData(createNestedObject(32)).event(), Code.TOO_LARGE,
            mutatedPost.event(), Code.TOO_LARGE,
            post.at(Instant.now().plus(Duration.ofHours(2))), Code.TIME_IN_FUTURE);
    Event deepest = post.withData(createNestedObject(31)).event();
    try (Producer producer = connectProducer()) {
      Batch batch = producer.batch();
      expectedCodes.forEach(
          (event, code) -> {
            assertThatThrownBy(() -> producer.send(event).join())
                .isInstanceOfSatisfying(Refusal.class, e -> assertThat(e.code()).isEqualTo(code));
            assertThatThrownBy(() -> batch.add(event)).isInstanceOf(Refusal.class);
          });
      batch.add(deepest);
      batch.finish().join();
    }
    assertThat(consumeRecords(Topic.POSTS)).map(ProducerTest::parseEvent).containsExactly(deepest);
    assertThat(consumeRecords(Topic.LOTTERIES)).isEmpty();
  }

  @Test
  void missingNamespaceIsNamedAndNotCreated() throws Exception {
    assertThatThrownBy(() -> Producer.connect(access, namespace))
        .isInstanceOf(Unusable.class)
        .hasMessageContaining("has no namespace " + namespace);
    assertThat(log.getAdmin().listTopics().names().get())
        .noneMatch(topic -> topic.startsWith(namespace.name()));
  }

  @Test
  void deletedTopicIsNamedAndNotCreated() throws Exception {
    log.ensureNamespace(Map.of(Setting.SHARDS, "1"));
    String votes = namespace.topic(Topic.VOTES);
    log.getAdmin().deleteTopics(List.of(votes)).all().get();
    await().until(() -> !log.getAdmin().listTopics().names().get().contains(votes));

    assertThatThrownBy(() -> Producer.connect(access, namespace))
        .isInstanceOf(Unusable.class)
        .hasMessageContaining(votes + " was deleted");
    assertThat(log.getAdmin().listTopics().names().get()).doesNotContain(votes);
  }

  private Producer connectProducer() {
    log.ensureNamespace(Map.of(Setting.SHARDS, "" + SHARDS));
    return Producer.connect(access, namespace);
  }

  private static ObjectNode createNestedObject(int levels) {
    ObjectNode outer = JsonNodeFactory.instance.objectNode();
    ObjectNode inner = outer;
    for (int level = 1; level < levels; level++) {
      inner = inner.putObject("a");
    }
    return outer;
  }

  private static Event parseEvent(ConsumerRecord<byte[], byte[]> record) {
    return EventJson.read(record.value()).toEvent(UTC);
  }

  private List<ConsumerRecord<byte[], byte[]>> consumeRecords(Topic topic) {
    List<TopicPartition> partitions =
        IntStream.range(0, SHARDS)
            .mapToObj(shard -> new TopicPartition(namespace.topic(topic), shard))
            .toList();
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    try (var consumer = access.createConsumer(Map.of("fetch.max.wait.ms", 10))) {
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      long recordCount =
          consumer.endOffsets(partitions).values().stream().mapToLong(end -> end).sum();
      while (records.size() < recordCount) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
    }
    return records;
  }
}
