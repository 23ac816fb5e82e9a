package dev.fanfare.integration.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Event;
import dev.fanfare.events.Field;
import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.events.UserErase;
import dev.fanfare.events.Vote;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.audit.ApiVerifier;
import dev.fanfare.testkit.model.ReferenceModel;
import dev.fanfare.testkit.workload.Workload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Property test: after random users and a random batch are removed, responses match the reference
 * model of a log that never had them. For a longer search use {@code -Dseeds=100}; {@code -Dseed=N}
 * sets the first seed.
 */
class RemovalPropertyTest {
  private static final int EVENT_COUNT = 1200;
  private static final Set<String> PROTECTED_TYPES =
      Set.of("user.erase", "user.ban", "user.unban", "post.delete", "block", "mute");

  /** The log as if the removed events had never been sent. */
  private List<Event> expectedLog = new ArrayList<>();

  private Pipeline pipeline;

  static LongStream seeds() {
    long first = Long.getLong("seed", 1);
    return LongStream.range(first, first + Long.getLong("seeds", 1));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyResponseMatchesTheModelOfALogWithoutTheRemovedEvents(long seed)
      throws InterruptedException {
    SplittableRandom random = new SplittableRandom(seed);
    Settings settings =
        new Settings(
            Map.of(
                Setting.ZONE,
                Workload.ZONE.getId(),
                Setting.SHARDS,
                Integer.toString(random.nextInt(1, 4))));
    List<Event> events = addConflictingIds(Workload.generate(seed, EVENT_COUNT), random);
    int compactionIndex = events.size() * 3 / 4;
    // The model recomputes draws, which a removal leaves unchanged.
    List<Event> earlyEvents =
        events.subList(0, compactionIndex).stream()
            .filter(event -> !(event.action() instanceof LotteryDraw))
            .toList();
    try (Pipeline started = Pipeline.start(settings)) {
      pipeline = started;
      ApiVerifier verifier = new ApiVerifier(pipeline.getClient());
      sendAndRetractBatch(earlyEvents, random);
      retractUser(pickUser(random));
      verifier
          .verify(ReferenceModel.of(settings, expectedLog), 10)
          .assertNoMismatches("after retract, seed " + seed);

      sendEvents(
          List.of(
              new UserErase(pickUser(random)).at(Instant.EPOCH),
              new UserErase(pickUser(random)).at(Instant.EPOCH)));
      Set<String> erasedUsers =
          expectedLog.stream()
              .filter(event -> event.action() instanceof UserErase)
              .map(event -> event.action().key())
              .collect(Collectors.toSet());
      runCommand("compact");
      expectedLog = removeUsers(expectedLog, erasedUsers);
      verifier
          .verify(ReferenceModel.of(settings, expectedLog))
          .assertNoMismatches("after compact, seed " + seed);

      // A replay of the old log: retained ids are recognized, and retracted ones are unused.
      List<Event> lateEvents = new ArrayList<>(earlyEvents);
      lateEvents.addAll(events.subList(compactionIndex, events.size()));
      pipeline.getClient().sendEvents(lateEvents);
      lateEvents.stream()
          .filter(event -> !involvesAny(event, erasedUsers))
          .forEach(expectedLog::add);
      verifier
          .verify(ReferenceModel.of(settings, expectedLog), 10)
          .assertNoMismatches("after a replay, seed " + seed);
    }
  }

  /** Repeats the id of some events at another time, which makes duplicates with other bytes. */
  private static List<Event> addConflictingIds(List<Event> events, SplittableRandom random) {
    List<Event> extended = new ArrayList<>();
    for (Event event : events) {
      extended.add(event);
      Event earlier = extended.get(random.nextInt(extended.size()));
      // In the model, an event that waits for its post uses its id even if it is rejected later.
      boolean mayWait =
          earlier.action() instanceof Vote || earlier.action().type().getTopic() == Topic.POSTS;
      if (!mayWait && random.nextInt(10) == 0) {
        extended.add(new Event(earlier.action(), earlier.id(), event.time()));
      }
    }
    return extended;
  }

  private void sendEvents(List<Event> events) {
    pipeline.getClient().sendEvents(events);
    expectedLog.addAll(events);
  }

  private void runCommand(String... arguments) {
    var result = pipeline.runCommand(arguments);
    assertThat(result.exitCode()).as("%s", result).isZero();
  }

  private void sendAndRetractBatch(List<Event> events, SplittableRandom random)
      throws InterruptedException {
    int batchStart = random.nextInt(events.size() / 2);
    int batchEnd = batchStart + random.nextInt(20, events.size() / 4);
    sendEvents(events.subList(0, batchStart));
    String arrivedFrom = markArrivalBoundary();
    List<Event> batch = events.subList(batchStart, batchEnd);
    pipeline.getClient().sendEvents(batch);
    batch.stream().filter(RemovalPropertyTest::isProtected).forEach(expectedLog::add);
    String arrivedUntil = markArrivalBoundary();
    sendEvents(events.subList(batchEnd, events.size()));
    runCommand("retract", "--arrived-from", arrivedFrom, "--arrived-until", arrivedUntil, "--yes");
  }

  /** Returns a time after every earlier log append time, and not after any later one. */
  private static String markArrivalBoundary() throws InterruptedException {
    Thread.sleep(2);
    return Instant.ofEpochMilli(System.currentTimeMillis()).toString();
  }

  private void retractUser(String user) {
    runCommand("retract", "--user=" + user, "--yes");
    expectedLog.removeIf(event -> !isProtected(event) && user.equals(getField(event, Field.USER)));
  }

  private String pickUser(SplittableRandom random) {
    List<Object> users =
        expectedLog.stream()
            .map(event -> getField(event, Field.USER))
            .filter(Objects::nonNull)
            .toList();
    return users.get(random.nextInt(users.size())).toString();
  }

  /** Returns {@code events} without those of {@code users}, whose posts become tombstones. */
  private static List<Event> removeUsers(List<Event> events, Set<String> users) {
    List<Event> remaining = new ArrayList<>();
    Set<String> postIds = new HashSet<>();
    for (Event event : events) {
      String key = event.action().key();
      boolean createsPost = event.action() instanceof Post && postIds.add(key);
      if (!involvesAny(event, users)) {
        remaining.add(event);
      } else if (createsPost) {
        remaining.add(new Post("tombstone", key).at(event.time()));
        remaining.add(new PostDelete(key).at(event.time()));
      }
    }
    return remaining;
  }

  private static boolean involvesAny(Event event, Set<String> users) {
    return users.contains(getField(event, Field.USER))
        || users.contains(getField(event, Field.TARGET));
  }

  private static boolean isProtected(Event event) {
    return PROTECTED_TYPES.contains(event.action().type().toString());
  }

  private static Object getField(Event event, Field field) {
    Map<Field, Object> values = new HashMap<>();
    event.action().fields(values::put);
    return values.get(field);
  }
}
