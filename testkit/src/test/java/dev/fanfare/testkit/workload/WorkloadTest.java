package dev.fanfare.testkit.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Code;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventType;
import dev.fanfare.events.Settings;
import dev.fanfare.testkit.model.ExpectedResponse;
import dev.fanfare.testkit.model.ExpectedResponses;
import dev.fanfare.testkit.model.ReferenceModel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadTest {
  private static final int SIZE = 3_000;

  @Test
  void sameSeedGeneratesSameEventsForAnyChunkSize() {
    Workload workload = new Workload(1, SIZE);
    List<Event> chunked = new ArrayList<>(workload.nextEvents(7));
    chunked.addAll(workload.nextEvents(SIZE));
    assertThat(chunked).hasSize(SIZE).isEqualTo(Workload.generate(1, SIZE));
    assertThat(workload.nextEvents(1)).isEmpty();
  }

  @Test
  void coversEveryEventTypeAndModelRejection() {
    List<Event> events = Workload.generate(1, SIZE);
    ReferenceModel model = new ReferenceModel(Settings.DEFAULTS);
    assertThat(events.stream().map(event -> event.action().type())).contains(EventType.values());
    assertThat(events.stream().flatMap(event -> model.apply(event).stream()))
        .containsOnly(Code.POST_EXISTS, Code.VOTING_CLOSED, Code.OUT_OF_RANGE);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void onlyUnconstrainedShuffleChangesModelResponses(long seed) {
    List<Event> events = Workload.generate(seed, SIZE);
    List<Event> reordered = EventShuffler.shuffle(events, 0.3, new Random(seed));
    assertThat(reordered).hasSizeGreaterThan(SIZE);
    assertThat(computeResponses(reordered)).isEqualTo(computeResponses(events));

    List<Event> shuffled = new ArrayList<>(events);
    Collections.shuffle(shuffled, new Random(seed));
    assertThat(computeResponses(shuffled)).isNotEqualTo(computeResponses(events));
  }

  private static Map<Object, Object> computeResponses(List<Event> events) {
    Map<Object, Object> responses = new HashMap<>();
    ExpectedResponses.generate(
        ReferenceModel.of(Settings.DEFAULTS, events),
        Integer.MAX_VALUE,
        (lottery, draw) -> draw,
        response ->
            responses.put(
                response.route(),
                response instanceof ExpectedResponse.PagedList list
                    ? IntStream.range(0, list.size()).mapToObj(list.itemAt()).toList()
                    : response));
    return responses;
  }
}
