package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.events.Event;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.http.ApiClient;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LargePostDeletionTest {
  private static final int HEAP_MEGABYTES = 56;

  /** The bodies of this many posts are larger than the heap. */
  private static final int POST_COUNT = 1100;

  private static final int POSTS_PER_REQUEST = 100;

  @Test
  void deletingMoreBytesThanTheHeapInOneRequestSurvivesARestart() {
    ObjectNode data = JsonNodeFactory.instance.objectNode().put("text", "x".repeat(58_000));
    try (Pipeline pipeline = Pipeline.start(new Settings(Map.of(Setting.SHARDS, "1")))) {
      ApiClient client = pipeline.getClient();
      for (int first = 0; first < POST_COUNT; first += POSTS_PER_REQUEST) {
        client.sendEvents(
            IntStream.range(first, first + POSTS_PER_REQUEST)
                .mapToObj(i -> new Post("ana", "p" + i).withData(data).event())
                .toList());
      }
      assertThat(client.getJson("/v1/users/ana").get("posts").asInt()).isEqualTo(POST_COUNT);
      pipeline.stopProcessor();
      List<Event> deletes =
          IntStream.range(0, POST_COUNT).mapToObj(i -> new PostDelete("p" + i).event()).toList();
      client.postJson("/v1/events", ApiClient.toJsonLines(deletes));

      try (FanfareProcess processor =
          new FanfareProcess(
              HEAP_MEGABYTES,
              pipeline.getEnvironment(),
              List.of("process", "--session-timeout", "3"))) {
        client.sync();
        assertThat(client.getJson("/v1/users/ana").get("posts").asInt()).isZero();
        processor.stop();
        processor.restart();
        client.postJson(
            "/v1/events", ApiClient.toJsonLines(List.of(new Post("ana", "new").event())));
        client.sync();
        assertThat(client.getJson("/v1/posts").get("items").findValuesAsText("id"))
            .containsExactly("new");
        assertThat(processor.getOutput()).doesNotContain("OutOfMemoryError");
      }
    }
  }
}
