package dev.fanfare.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.events.CartAdd;
import dev.fanfare.events.Click;
import dev.fanfare.events.Code;
import dev.fanfare.events.Count;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Topic;
import dev.fanfare.features.Features;
import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.carts.CartSchema;
import dev.fanfare.features.counters.CounterSchema;
import dev.fanfare.log.CompactedLogReader;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.Outcome;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.Table;
import dev.fanfare.store.write.CpuScheduler;
import dev.fanfare.testkit.servers.SharedServers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** No record stops a shard, and a record that fails leaves no trace but its rejection. */
class PoisonRecordTest {
  private static final Table<Long> COUNTS = Table.hash("test-counts", Codec.LONG);

  /** Counts itself in the member {@code effects}, and then throws if {@code failing}. */
  record CountingEffect(boolean failing, String padding) implements Effect {
    @Override
    public void apply(RuleContext context) {
      incrementCount("effects", context);
      if (failing) {
        throw new ArithmeticException("effect failure");
      }
    }
  }

  private static void incrementCount(String member, RuleContext context) {
    context.put(
        COUNTS,
        KeyFamily.SHARD,
        member,
        context.getOrDefault(COUNTS, KeyFamily.SHARD, member, 0L) + 1);
  }

  private static Outcome applyClick(TimestampedEvent<Click> event, RuleContext context) {
    String topic = event.action().topic();
    incrementCount("events", context);
    boolean failing = topic.equals("failing-rule");
    // The padding fills a batch of effects before the rule throws.
    context.send(
        0, new CountingEffect(topic.equals("failing-effect"), failing ? "x".repeat(20_000) : ""));
    if (failing) {
      throw new IllegalStateException("rule failure");
    }
    return Outcome.APPLIED;
  }

  private static ProcessorFixture createFixture() {
    return new ProcessorFixture(SharedServers.getRedisUri(), Map.of(Setting.SHARDS, "1"));
  }

  @Test
  void failedRulesAndEffectsLeaveNoWritesAndNoEffects() {
    Feature feature =
        registry ->
            registry
                .addTables(COUNTS)
                .addEffect("counting", CountingEffect.class, 1)
                .addRule(Click.class, PoisonRecordTest::applyClick);
    try (ProcessorFixture fixture = createFixture();
        var consumer = fixture.kafka.createConsumer(Map.of(), Map.of())) {
      for (int i = 0; i < 100; i++) {
        String topic = i % 40 == 10 ? "failing-rule" : i == 20 || i == 21 ? "failing-effect" : "t";
        fixture.send(new Click(topic).withId("c" + i));
      }
      fixture.producer.flush();
      var assignment =
          new ShardAssignment(
              fixture.log.fetchManifest(),
              0,
              ProcessorSchema.createRegistry(List.of(feature)),
              ProcessingListener.NONE,
              new HeapBudget(64 << 20));
      var permit = new CpuScheduler(1).createPermit();
      var worker =
          new ShardWorker(
              assignment,
              fixture.store,
              new Outbox(fixture.producer, fixture.producer::close, permit),
              permit);
      var partitions = ShardFetcher.listPartitions(fixture.generation, 0);
      consumer.assign(partitions);
      partitions.forEach(partition -> consumer.seek(partition, 0));
      consumer.pause(partitions);
      var fetcher =
          new ShardFetcher(
              consumer,
              new CompactedLogReader(
                  new KafkaAccess(SharedServers.getKafkaBootstrap()), assignment.manifest(), 0),
              assignment,
              worker,
              1 << 20);
      worker.start();
      try {
        var synced =
            Features.createSyncBarrier(fixture.store, fixture.log::listEndOffsets)
                .await(fixture.generation, ProcessorFixture.TIMEOUT);
        while (!synced.isDone()) {
          fetcher.bufferRecords(consumer.poll(Duration.ofMillis(10)), new FetchDemand());
        }
        synced.join();
      } finally {
        worker.requestStop();
        worker.awaitStop();
      }

      assertThat(worker.getCheckpoint().totals())
          .isEqualTo(new OutcomeTotals(97, 0, 0, Map.of(Code.INTERNAL_ERROR, 5L)));
      assertThat(fixture.getValue(COUNTS, "events")).isEqualTo(97);
      assertThat(fixture.getValue(COUNTS, "effects")).isEqualTo(95);
      assertThat(fixture.log.listDeadLetters())
          .hasSize(5)
          .filteredOn(deadLetter -> deadLetter.message().contains("rule failure"))
          .extracting(deadLetter -> deadLetter.origin().offset())
          .containsExactly(10L, 50L, 90L);
    }
  }

  @Test
  void unreadableStateFailsOnlyTheRecordsThatReadIt() throws Exception {
    try (ProcessorFixture fixture = createFixture()) {
      byte[] key = fixture.keys("corrupt").getKey(CartSchema.LINES, "corrupt");
      fixture
          .store
          .getConnection()
          .getCommands()
          .hset(key, "tea".getBytes(UTF_8), "x".getBytes(UTF_8))
          .get();
      fixture.send(
          new Count("n").event(), new CartAdd("corrupt", "tea").event(), new Count("n").event());

      assertThat(fixture.start().sync())
          .isEqualTo(new OutcomeTotals(2, 0, 0, Map.of(Code.INTERNAL_ERROR, 1L)));
      assertThat(fixture.getValue(CounterSchema.VALUES, "n")).isEqualTo(2);
      await().atMost(ProcessorFixture.TIMEOUT).until(() -> fixture.fetchStatus().ready());
    }
  }

  @Test
  void dataThatCouldNotBeReadBackIsRejectedFromKafka() {
    try (ProcessorFixture fixture = createFixture().start()) {
      for (String data :
          List.of(
              "{'n':1234e2147483647}",
              "{'a':[{'n':" + "1".repeat(998) + "e9}]}",
              "'{\\'n\\':1234e2147483647}'",
              "{'n':1234e99999}")) {
        String post = "{'type':'post','user':'ana','post':'p','data':" + data + "}";
        fixture.send(Topic.POSTS, 0, post.replace('\'', '"').getBytes(UTF_8));
      }
      fixture.send(new PostDelete("p").event());

      assertThat(fixture.sync()).isEqualTo(new OutcomeTotals(2, 0, 0, Map.of(Code.MALFORMED, 3L)));
    }
  }
}
