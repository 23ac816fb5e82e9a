package dev.fanfare.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.Follow;
import dev.fanfare.events.Post;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.testkit.http.ApiClient;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** {@code wait=true} covers a request's events and effects, and no other shard. */
class AwaitedWritesTest {
  private static final Settings SETTINGS = new Settings(Map.of(Setting.SHARDS, "3"));
  private static final int HALTED_SHARD = 2;
  private static Pipeline pipeline;

  @BeforeAll
  static void startWithHaltedShard() {
    pipeline = Pipeline.start(SETTINGS);
    pipeline
        .getClient()
        .sendEvents(
            List.of(new Follow(findKey("fan", HALTED_SHARD), findKey("celebrity", 1)).event()));
    pipeline.stopProcessor();
    pipeline
        .getStore()
        .haltShard(pipeline.getLog().fetchManifest().active(), HALTED_SHARD, "test halt")
        .join();
    pipeline.startProcessor();
  }

  @AfterAll
  static void stopPipeline() {
    pipeline.close();
  }

  private static String findKey(String prefix, int shard) {
    return IntStream.range(0, 1000)
        .mapToObj(i -> prefix + i)
        .filter(key -> SETTINGS.computeShard(key) == shard)
        .findFirst()
        .orElseThrow();
  }

  private static int postAndWait(Event event) {
    return pipeline
        .getClient()
        .post("/v1/events?wait=true", ApiClient.toJsonLines(List.of(event)))
        .status();
  }

  @Test
  void backlogOfAnotherShardDoesNotDelayEventsOrTheirEffects() {
    String backlog = ApiClient.toJsonLines(List.of(new Count(findKey("n", HALTED_SHARD)).event()));
    assertThat(pipeline.getClient().post("/v1/events", backlog).status()).isEqualTo(202);
    assertThat(pipeline.getClient().post("/v1/sync", null).status()).isEqualTo(503);

    Event count = new Count(findKey("n", 0)).withId("c");
    assertThat(postAndWait(count)).isEqualTo(200);
    assertThat(postAndWait(count)).as("duplicate").isEqualTo(200);
    assertThat(postAndWait(new Follow(findKey("reader", 0), findKey("author", 1)).event()))
        .isEqualTo(200);
    assertThat(postAndWait(new Post(findKey("author", 1), findKey("p", 0)).event())).isEqualTo(200);
  }

  @Test
  void unappliedEffectPreventsSuccessAlsoForADuplicate() {
    Event post = new Post(findKey("author", HALTED_SHARD), findKey("q", 0)).event();
    assertThat(postAndWait(post)).isEqualTo(503);
    assertThat(postAndWait(post)).as("duplicate").isEqualTo(503);
  }

  @Test
  void unappliedFanOutPreventsSuccess() {
    assertThat(postAndWait(new Post(findKey("celebrity", 1), findKey("r", 0)).event()))
        .isEqualTo(503);
  }
}
