package dev.fanfare.processor;

import static dev.fanfare.processor.ProcessorFixture.NOON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Click;
import dev.fanfare.events.Count;
import dev.fanfare.events.Json;
import dev.fanfare.events.Post;
import dev.fanfare.events.Topic;
import dev.fanfare.events.UserErase;
import dev.fanfare.events.Vote;
import dev.fanfare.features.Features;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.log.CompactedLog;
import dev.fanfare.log.Manifest;
import dev.fanfare.log.Removals;
import dev.fanfare.log.RetractionConditions;
import dev.fanfare.log.RetractionFilter;
import dev.fanfare.store.ShardKeys;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The compacted log as a stored format, and the effect of its placeholders. */
class CompactedLogTest {
  private final ProcessorFixture fixture = new ProcessorFixture();

  @AfterEach
  void closeFixture() {
    fixture.close();
  }

  private CompactedLog compactLog(Manifest manifest) {
    var endOffsets = fixture.log.listEndOffsets(manifest.active(), Topic.INPUTS).join();
    return new LogCompactor(fixture.log, fixture.store, manifest, endOffsets, false)
        .writeCompactedLog((doneCount, totalCount) -> {});
  }

  /** Returns the blocks by partition, with bytes other than printable ASCII in hexadecimal. */
  private Map<Integer, String> readBlocks(CompactedLog compacted) {
    Map<Integer, String> blocks = new TreeMap<>();
    try (var consumer =
        fixture.kafka.createConsumer(Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10))) {
      consumer.assign(
          IntStream.range(0, compacted.blockCounts().size())
              .mapToObj(index -> new TopicPartition(compacted.topic(), index))
              .toList());
      consumer.seekToBeginning(consumer.assignment());
      while (blocks.size() < compacted.blockCounts().stream().filter(count -> count > 0).count()) {
        var records = consumer.poll(ProcessorFixture.TIMEOUT);
        assertThat(records).isNotEmpty();
        records.forEach(record -> blocks.put(record.partition(), escapeBytes(record.value())));
      }
    }
    return blocks;
  }

  private static String escapeBytes(byte[] bytes) {
    StringBuilder text = new StringBuilder();
    for (byte value : bytes) {
      text.append(
          value >= ' ' && value <= '~' ? Character.toString(value) : "<%02x>".formatted(value));
    }
    return text.toString().replace('"', '\'');
  }

  @Test
  void blocksPlaceholdersAndErasedHashesHaveTheStoredFormat() {
    fixture.start().useManualAppendTime(NOON);
    fixture.send(
        new Post("ann", "p").event(),
        new Vote("ann", "p").withId("v").at(NOON.minusSeconds(1)),
        new Count("c").withId("x"));
    fixture.appendTime = NOON.plusMillis(300);
    fixture.send(new Count("c", 2).withId("x"), new UserErase("ann").event());
    fixture.sync();
    Manifest current = fixture.log.fetchManifest();
    CompactedLog compacted =
        compactLog(
            new Manifest(
                current.format(),
                current.revision(),
                "secret",
                current.active(),
                current.topicIds(),
                Map.of(),
                Map.of(),
                null,
                null,
                Removals.NONE));

    assertThat(
            readBlocks(compacted).entrySet().stream()
                .map(block -> block + "\n")
                .collect(Collectors.joining()))
        .isEqualTo(
            """
            0=<0f>q<d9><c6>X<eb>BH
            1=<00><80><c8><b4><b5><be>[<02><14>ff-removed<02><02>B{'type':'post.delete','post':'p'}
            2=<00><80><c8><b4><b5><be>[<02><14>ff-removed<02><01><9a><01>{'type':'vote','id':'-','time':1571744700000,'user':'-','post':'p','value':1}
            3=<00><d8><cc><b4><b5><be>[<02><14>ff-removed<02><00><00>
            4=<00><80><c8><b4><b5><be>[<00>\\{'type':'count','id':'x','counter':'c','by':1}<02><d8><04><02><14>ff-removed<02><01>\\{'type':'count','id':'-','counter':'-','by':1}
            """);
    JsonNode description = Json.read(Json.write(compacted), JsonNode.class);
    assertThat(description.required("topic").asText())
        .startsWith(fixture.log.getNamespace() + ".compacted.2-");
    assertThat(description.required("revision").asInt()).isEqualTo(2);
    assertThat(description.requiredAt("/endOffsets/clicks-0").asLong()).isEqualTo(2);
    assertThat(description.required("blockCounts").toString())
        .isEqualTo("[1,1,1,1,1,0,0,0,0,0,0,0,0]");
  }

  @Test
  void placeholderOfAClickExtendsItsBoardDayInEveryShard() {
    fixture.start().useManualAppendTime(NOON);
    fixture.sendClicks(0, 10);
    Instant removedArrival = NOON.plus(Duration.ofHours(20));
    fixture.appendTime = removedArrival;
    fixture.sendClicks(10, 20);
    fixture.sync();
    fixture.stop();
    Manifest current = fixture.log.fetchManifest();
    RetractionFilter filter =
        new RetractionFilter(
            "2",
            0,
            new RetractionConditions(
                List.of(), Map.of(), removedArrival.toEpochMilli(), null, null),
            RetractionFilter.toEndOffsets(
                fixture.log.listEndOffsets(current.active(), Topic.INPUTS).join()),
            Long.MAX_VALUE,
            10);
    CompactedLog compacted =
        compactLog(current.withRemovals(Removals.NONE.withFilters(List.of(filter))));

    fixture.store.deleteGeneration(fixture.generation);
    Manifest manifest =
        StartOffsetResolver.resolveStartOffsets(
            current.withCompacted(compacted), current, fixture.log, fixture.store, false);
    try (var unused =
        GenerationConsumer.start(
            fixture.kafka,
            fixture.store,
            manifest,
            Processor.Options.DEFAULT,
            ProcessingListener.NONE)) {
      Features.createSyncBarrier(fixture.store, fixture.log::listEndOffsets)
          .await(fixture.generation, ProcessorFixture.TIMEOUT)
          .join();
    }

    assertThat(fixture.getClickCounts()).containsOnly(1L);
    String dayField =
        BoardBucket.ofDay(
                Click.DEFAULT_BOARD,
                TimestampedEvent.toEpochDay(NOON.toEpochMilli(), ZoneOffset.UTC))
            .field();
    for (int shard = 0; shard < 2; shard++) {
      byte[] key =
          new ShardKeys(fixture.generation, shard).getKey(BoardSchema.DAYS, Click.DEFAULT_BOARD);
      byte[] state =
          fixture
              .store
              .getConnection()
              .getCommands()
              .hget(key, dayField.getBytes(UTF_8))
              .toCompletableFuture()
              .join();
      assertThat(BoardSchema.DAYS.getCodec().decode(state).lastClickAppendMillis())
          .as("shard %d", shard)
          .isEqualTo(removedArrival.toEpochMilli());
    }
  }
}
