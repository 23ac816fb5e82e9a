package dev.fanfare.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Event;
import dev.fanfare.events.EventType;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DemoEventGeneratorTest {
  @Test
  void liveEventsCoverEveryTypeWithUniqueIdsAcrossRestarts() {
    Instant start = Instant.parse("2024-05-01T09:30:00Z");
    List<Event> events =
        Stream.of(start, start.plusSeconds(1)).flatMap(this::generateLiveEvents).toList();
    assertThat(events.stream().map(event -> event.action().type())).contains(EventType.values());
    assertThat(events.stream().map(Event::id).distinct()).hasSameSizeAs(events);
  }

  private Stream<Event> generateLiveEvents(Instant start) {
    DemoEventGenerator generator = new DemoEventGenerator(start);
    assertThat(generator.generateHistory()).isNotEmpty();
    return Stream.generate(generator::generateEvent).limit(5000);
  }
}
