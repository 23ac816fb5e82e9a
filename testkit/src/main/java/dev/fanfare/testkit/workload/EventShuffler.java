package dev.fanfare.testkit.workload;

import dev.fanfare.events.Action;
import dev.fanfare.events.Event;
import dev.fanfare.events.Field;
import dev.fanfare.events.Score;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * Reorders, duplicates and batches events in ways that must not affect any response. Apply it to
 * one chunk at a time.
 */
public final class EventShuffler {
  private record PositionedEvent(double position, Event event) {}

  private EventShuffler() {}

  /**
   * Shuffles {@code events}, which must have times, but preserves the relative order of events
   * whose log order matters.
   *
   * @param duplicateProbability the probability that an event with an id is repeated at a later
   *     position
   */
  public static List<Event> shuffle(
      List<Event> events, double duplicateProbability, RandomGenerator random) {
    Map<Object, List<Event>> eventsByOrderingKey = new LinkedHashMap<>();
    for (Event event : events) {
      eventsByOrderingKey
          .computeIfAbsent(getOrderingKey(event), group -> new ArrayList<>())
          .add(event);
    }
    List<PositionedEvent> positioned = new ArrayList<>();
    for (List<Event> group : eventsByOrderingKey.values()) {
      double[] positions = random.doubles(group.size()).sorted().toArray();
      for (int i = 0; i < positions.length; i++) {
        Event event = group.get(i);
        positioned.add(new PositionedEvent(positions[i], event));
        if (event.id() != null && random.nextDouble() < duplicateProbability) {
          positioned.add(new PositionedEvent(random.nextDouble(positions[i], 1), event));
        }
      }
    }
    return positioned.stream()
        .sorted(Comparator.comparingDouble(PositionedEvent::position))
        .map(PositionedEvent::event)
        .toList();
  }

  /** Splits {@code events} into batches of 1 to {@code maxBatchSize}, favoring small batches. */
  public static List<List<Event>> splitIntoBatches(
      List<Event> events, int maxBatchSize, RandomGenerator random) {
    List<List<Event>> batches = new ArrayList<>();
    for (int start = 0; start < events.size(); ) {
      int end =
          Math.min(events.size(), start + 1 + NameGenerator.nextZipfIndex(random, maxBatchSize));
      batches.add(events.subList(start, end));
      start = end;
    }
    return batches;
  }

  /** Returns a key such that events with equal keys must keep their relative order. */
  private static Object getOrderingKey(Event event) {
    Action action = event.action();
    return switch (action.type()) {
      case POST, COUNT -> List.of(action.type(), action.key());
      case POST_EDIT,
          VOTE,
          LIKE,
          UNLIKE,
          FOLLOW,
          UNFOLLOW,
          BLOCK,
          UNBLOCK,
          MUTE,
          UNMUTE,
          USER_BAN,
          USER_UNBAN ->
          getConflictKey(event);
      case SCORE ->
          switch (((Score) action).keep()) {
            case MAX, MIN -> event;
            case LATEST -> getConflictKey(event);
            // The order decides which addend would leave the exact range.
            case SUM -> List.of(action.type(), action.key());
          };
      case POST_DELETE, USER_ERASE, NOTIFICATIONS_READ, CLICK -> event;
      // Carts and lotteries follow the order of the log.
      default -> List.of(action.type().getTopic(), action.key());
    };
  }

  /** Returns a key that is equal for events on the same entities with the same event time. */
  private static Object getConflictKey(Event event) {
    List<Object> key =
        new ArrayList<>(Arrays.asList(event.action().type().getTopic(), event.time()));
    event
        .action()
        .fields(
            (field, value) -> {
              if (field == Field.USER || field == Field.POST || field == Field.TARGET) {
                key.add(value);
              }
            });
    return key;
  }
}
