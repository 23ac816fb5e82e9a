package dev.fanfare.processor;

import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.events.Action;
import dev.fanfare.events.Click;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Generation;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Topic;
import dev.fanfare.features.Features;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.log.Manifest;
import dev.fanfare.processor.repair.GenerationVerifier;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.Table;
import dev.fanfare.store.status.StatusQuery;
import dev.fanfare.store.status.SyncBarrier;
import dev.fanfare.testkit.servers.SharedServers;
import dev.fanfare.testkit.servers.TopicTimestamps;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A new namespace with two shards on the shared Kafka, written to with a plain Kafka producer. */
final class ProcessorFixture implements AutoCloseable {
  static final Duration TIMEOUT = Duration.ofSeconds(90);
  static final Instant NOON = Instant.parse("2019-10-22T12:00:00Z");

  final KafkaAccess kafka = new KafkaAccess(SharedServers.getKafkaBootstrap());
  final EventLog log = EventLog.open(kafka, SharedServers.newNamespace());
  final Producer<byte[], byte[]> producer = kafka.createProducer(Map.of());
  final Redis redis;
  final NamespaceStore store;
  final Generation generation;

  /** The timestamp of each sent record, after {@link #useManualAppendTime} has been called. */
  Instant appendTime;

  private Processor processor;

  ProcessorFixture() {
    this(SharedServers.getRedisUri());
  }

  ProcessorFixture(String redisUri) {
    this(redisUri, Map.of(Setting.SHARDS, "2"));
  }

  ProcessorFixture(String redisUri, Map<Setting, String> settings) {
    redis = Redis.connect(redisUri);
    store = new NamespaceStore(redis, log.getNamespace());
    generation = log.ensureNamespace(settings).active();
  }

  ProcessorFixture start() {
    return start(Processor.Options.DEFAULT);
  }

  ProcessorFixture start(Processor.Options options) {
    processor = Processor.start(log, store, options.withSessionTimeout(Duration.ofSeconds(4)));
    return this;
  }

  void stop() {
    if (processor != null) {
      processor.close();
    }
  }

  /** Configures the input topics to use {@link #appendTime} as the timestamp of each record. */
  void useManualAppendTime(Instant start) {
    setTimestampType("CreateTime");
    appendTime = start;
  }

  private void setTimestampType(String type) {
    TopicTimestamps.setTimestampType(
        log.getAdmin(), Topic.INPUTS.stream().map(generation::topicName).toList(), type);
  }

  void send(Event... events) {
    for (Event event : events) {
      Action action = event.action();
      send(
          action.type().getTopic(),
          generation.settings().computeShard(action.key()),
          EventJson.write(event));
    }
  }

  /** Sends a record without a key. */
  void send(Topic topic, int partition, byte[] value) {
    Long timestamp = appendTime == null ? null : appendTime.toEpochMilli();
    var unused =
        producer.send(
            new ProducerRecord<>(
                generation.topicName(topic), partition, timestamp, (byte[]) null, value));
  }

  /** Sends one click for each of {@code topicCount} board topics, to the wrong partition. */
  void sendMispartitionedClicks(int topicCount) {
    for (int i = 0; i < topicCount; i++) {
      send(
          Topic.CLICKS,
          1 - generation.settings().computeShard("t" + i),
          EventJson.write(new Click("t" + i).at(NOON)));
    }
  }

  /** Sends clicks with the ids in [{@code from}, {@code to}), spread over ten board topics. */
  void sendClicks(int from, int to) {
    for (int i = from; i < to; i++) {
      send(new Click("t" + i % 10).withId("c" + i).at(NOON));
    }
  }

  OutcomeTotals sync() {
    producer.flush();
    Features.createSyncBarrier(store, log::listEndOffsets).await(TIMEOUT).join();
    return fetchStatus().totals();
  }

  StatusQuery.PipelineStatus fetchStatus() {
    return new StatusQuery(store).fetchStatus().join();
  }

  String awaitNotReadyReason(String expectedText) {
    await()
        .atMost(TIMEOUT)
        .untilAsserted(() -> assertThat(fetchStatus().reason()).contains(expectedText));
    return fetchStatus().reason();
  }

  long countRecords(Topic topic) {
    producer.flush();
    return Arrays.stream(log.listEndOffsets(generation, List.of(topic)).join().get(topic)).sum();
  }

  /** Returns the count of {@code topic} on the default board on the day of {@link #NOON}. */
  long getClickCount(String topic) {
    BoardBucket day =
        BoardBucket.ofDay(
            Click.DEFAULT_BOARD, TimestampedEvent.toEpochDay(NOON.toEpochMilli(), ZoneOffset.UTC));
    Double count =
        store
            .getConnection()
            .getCommands()
            .zscore(keys(topic).getKey(BoardSchema.COUNTS, day.entityId()), topic.getBytes(UTF_8))
            .toCompletableFuture()
            .join();
    return count == null ? 0 : count.longValue();
  }

  /** Returns the counts of the ten board topics of {@link #sendClicks}. */
  List<Long> getClickCounts() {
    return IntStream.range(0, 10).mapToObj(i -> getClickCount("t" + i)).toList();
  }

  <V> V getValue(Table<V> table, String name) {
    byte[] value =
        store
            .getConnection()
            .getCommands()
            .hget(keys(name).getKey(table, SHARD), name.getBytes(UTF_8))
            .toCompletableFuture()
            .join();
    return value == null ? null : table.getCodec().decode(value);
  }

  ShardKeys keys(String key) {
    return new ShardKeys(generation, generation.settings().computeShard(key));
  }

  /** Returns the keys of {@code target}, without the namespace and generation prefix. */
  Set<String> keys(Generation target) {
    Set<String> keys = new TreeSet<>();
    store.scanKeys(
        ShardKeys.getScanPattern(target),
        page ->
            page.stream()
                .map(Codec.TEXT::decode)
                .forEach(key -> keys.add(key.substring(key.indexOf('{')))));
    return keys;
  }

  /** Rebuilds the log in a new generation, asserts equal totals, and returns the differences. */
  List<GenerationVerifier.ValueDifference> rebuildAndDiff() {
    OutcomeTotals totals = sync();
    setTimestampType("LogAppendTime");
    Manifest successor = log.prepareNextManifest(log.fetchManifest(), generation.settings());
    SyncBarrier sync = Features.createSyncBarrier(store, log::listEndOffsets);
    try (var unused =
        GenerationConsumer.start(
            kafka, store, successor, Processor.Options.DEFAULT, ProcessingListener.NONE)) {
      var result =
          new GenerationVerifier(
                  store,
                  generation,
                  successor.active(),
                  () -> sync.await(successor.active(), TIMEOUT).join())
              .verify();
      assertThat(result.keyCount()).isPositive();
      assertThat(new StatusQuery(store).fetchStatus(successor.active()).join().totals())
          .isEqualTo(totals);
      return result.differences();
    }
  }

  @Override
  public void close() {
    stop();
    producer.close(Duration.ZERO);
    store.close();
    redis.close();
    log.close();
  }
}
