package dev.fanfare.processor;

import static dev.fanfare.processor.ViewOutcomes.IdOutcome.ACCEPTED;
import static dev.fanfare.processor.ViewOutcomes.IdOutcome.PENDING;
import static dev.fanfare.processor.ViewOutcomes.IdOutcome.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Action;
import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.Post;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Vote;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.processor.ViewOutcomes.IdOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DuplicateFinderTest {
  private static final String SECRET = "secret";
  private static final Instant NOON = Instant.parse("2019-10-22T12:00:00Z");
  private static final Duration RETENTION =
      Duration.ofMillis(Settings.DEFAULTS.getDedupRetentionMillis());

  private final DuplicateFinder finder = new DuplicateFinder(Settings.DEFAULTS, SECRET, 10, 100);

  private static InputRecord.DecodedEvent decodeEvent(Event parsed, Instant arrival) {
    long arrivalMillis = arrival.toEpochMilli();
    TimestampedEvent<Action> event =
        new TimestampedEvent<>(
            parsed.action(),
            parsed.id(),
            Objects.requireNonNullElse(parsed.time(), arrival).toEpochMilli(),
            parsed.time() != null,
            arrivalMillis,
            arrivalMillis);
    Rule<Action> rule = ProcessorSchema.REGISTRY.getRule(parsed.action());
    String id = rule.getDedupId(event);
    return new InputRecord.DecodedEvent(
        parsed,
        event,
        rule,
        id == null ? 0 : new IdHasher(SECRET).hashId(parsed.action(), id),
        0,
        parsed.action().type().getTopic());
  }

  private boolean addEvent(Event event, IdOutcome outcome) {
    return finder.addEvent(0, decodeEvent(event, NOON), outcome);
  }

  private boolean addAcceptedEvent(Event event, Duration delay) {
    return finder.addEvent(0, decodeEvent(event, NOON.plus(delay)), ACCEPTED);
  }

  @Test
  void idIsADuplicateWithOtherFieldsButNotAfterARejectionOrInAnotherScope() {
    assertThat(addEvent(new Count("a", 1).withId("x"), REJECTED)).isFalse();
    assertThat(addEvent(new Count("a", 2).withId("x"), ACCEPTED)).isFalse();
    assertThat(addEvent(new Count("a", 3).withId("x").at(NOON), ACCEPTED)).isTrue();
    assertThat(addEvent(new Count("b", 3).withId("x"), ACCEPTED)).isFalse();
    assertThat(addEvent(new Count("a").event(), ACCEPTED)).isFalse();
    assertThat(addEvent(new Count("a").event(), ACCEPTED)).isFalse();
  }

  @Test
  void idExpiresWithItsDayUnlessItHasNoTime() {
    Event timed = new Count("a").withId("timed").at(NOON);
    Event untimed = new Count("a").withId("untimed");
    addEvent(timed, ACCEPTED);
    addEvent(untimed, ACCEPTED);
    addAcceptedEvent(new Count("b").withId("other").at(NOON), RETENTION);
    assertThat(addAcceptedEvent(timed, RETENTION.multipliedBy(2))).isTrue();
    assertThat(addAcceptedEvent(timed, RETENTION.multipliedBy(3).plusMillis(1))).isFalse();
    assertThat(addAcceptedEvent(untimed, RETENTION.multipliedBy(100))).isTrue();
  }

  @Test
  void pendingEventMakesADuplicateOnlyOfTheSameTime() {
    Event vote = new Vote("ann", "p").withId("x");
    assertThat(addEvent(vote.at(NOON), PENDING)).isFalse();
    assertThat(addEvent(vote.at(NOON), ACCEPTED)).isTrue();
    assertThat(addEvent(vote.at(NOON.minusSeconds(1)), PENDING)).isFalse();
  }

  @Test
  void copyOfAPendingEventThatWasRejectedDoesNotUseItsId() {
    Event vote = new Vote("ann", "p").withId("x");
    addEvent(vote.at(NOON), REJECTED);
    assertThat(addEvent(vote.at(NOON), ACCEPTED)).isFalse();
    assertThat(addEvent(vote.at(NOON.minusSeconds(1)), ACCEPTED)).isFalse();
    assertThat(addEvent(vote.at(NOON.minusSeconds(2)), ACCEPTED)).isTrue();
  }

  @Test
  void idOfAnErasedUsersEventMakesNoDuplicate() {
    finder.addUncertainEvent(decodeEvent(new Vote("erased", "p").withId("x"), NOON));
    assertThat(addEvent(new Vote("ann", "p").withId("x"), ACCEPTED)).isFalse();
    assertThat(addEvent(new Vote("bob", "p").withId("x"), ACCEPTED)).isFalse();
  }

  @Test
  void laterPostIsADuplicateUnlessItWasRejected() {
    assertThat(addEvent(new Post("ann", "p").withId("x"), ACCEPTED)).isFalse();
    assertThat(addEvent(new Post("bob", "p").event(), REJECTED)).isFalse();
    assertThat(addAcceptedEvent(new Post("ann", "p").event(), RETENTION.multipliedBy(100)))
        .isTrue();
  }

  @Test
  void severalPassesFindTheDuplicatesOfMoreIdsThanFitInOne() {
    int idCount = 500;
    DuplicateFinder slicedFinder =
        new DuplicateFinder(Settings.DEFAULTS, SECRET, 2L * idCount, 300);
    Supplier<List<Integer>> scanPartition =
        () ->
            IntStream.range(0, 2 * idCount)
                .filter(
                    offset ->
                        slicedFinder.addEvent(
                            offset,
                            decodeEvent(new Count("a").withId("id" + offset % idCount), NOON),
                            ACCEPTED))
                .boxed()
                .toList();
    assertThat(slicedFinder.isLastPass()).isFalse();
    for (; !slicedFinder.isLastPass(); slicedFinder.startNextPass()) {
      assertThat(scanPartition.get()).hasSizeLessThan(idCount);
    }
    assertThat(scanPartition.get())
        .isEqualTo(IntStream.range(idCount, 2 * idCount).boxed().toList());
  }
}
