package dev.fanfare.log;

import dev.fanfare.events.Action;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventType;
import dev.fanfare.events.Field;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The conditions of a retraction, all of which an event must meet. The component names are stored
 * as JSON.
 *
 * @param types the event types, any of which matches; empty for every type that is not protected
 * @param fields the expected values, as text. A list matches if one of its elements does
 * @param arrivedFromMillis the inclusive lower bound of the log append time
 * @param arrivedUntilMillis the exclusive upper bound of the log append time
 * @param pendingTypesByPost for {@code --pending}, the types of the events that waited for each
 *     post; otherwise null
 */
public record RetractionConditions(
    List<EventType> types,
    Map<Field, String> fields,
    @Nullable Long arrivedFromMillis,
    @Nullable Long arrivedUntilMillis,
    @Nullable Map<String, Set<EventType>> pendingTypesByPost) {

  private static final Set<String> FINAL_TYPES = Set.of("user.erase", "lottery.draw");

  /**
   * Retracting these would reveal what was hidden, so they match only if {@link #types} names them.
   */
  private static final Set<String> PROTECTED_TYPES =
      Set.of("user.ban", "user.unban", "post.delete", "block", "mute");

  public RetractionConditions {
    for (EventType type : types) {
      if (FINAL_TYPES.contains(type.toString())) {
        throw new IllegalArgumentException("--type " + type + " is final and cannot be retracted");
      }
    }
    if (arrivedFromMillis != null
        && arrivedUntilMillis != null
        && arrivedFromMillis >= arrivedUntilMillis) {
      throw new IllegalArgumentException(
          "--arrived-from %s must be before --arrived-until %s"
              .formatted(
                  Instant.ofEpochMilli(arrivedFromMillis),
                  Instant.ofEpochMilli(arrivedUntilMillis)));
    }
  }

  public RetractionConditions withPendingEvents(Map<String, Set<EventType>> typesByPost) {
    return new RetractionConditions(
        types, fields, arrivedFromMillis, arrivedUntilMillis, typesByPost);
  }

  /**
   * Returns true if {@code event}, whose log append time is {@code arrivalMillis}, meets every
   * condition.
   */
  public boolean matchesEvent(Event event, long arrivalMillis) {
    Action action = event.action();
    return (arrivedFromMillis == null || arrivalMillis >= arrivedFromMillis)
        && (arrivedUntilMillis == null || arrivalMillis < arrivedUntilMillis)
        && matchesType(action.type())
        && (pendingTypesByPost == null
            || pendingTypesByPost.getOrDefault(action.key(), Set.of()).contains(action.type()))
        && matchesFields(event);
  }

  private boolean matchesType(EventType type) {
    return types.isEmpty()
        ? !FINAL_TYPES.contains(type.toString()) && !PROTECTED_TYPES.contains(type.toString())
        : types.contains(type);
  }

  private boolean matchesFields(Event event) {
    int[] matchCount = {matchesValue(Field.ID, event.id()) ? 1 : 0};
    event.action().fields((field, value) -> matchCount[0] += matchesValue(field, value) ? 1 : 0);
    return matchCount[0] == fields.size();
  }

  private boolean matchesValue(Field field, @Nullable Object value) {
    String expected = fields.get(field);
    return expected != null
        && value != null
        && (value instanceof List<?> list
            ? list.contains(expected)
            : expected.equals(value.toString()));
  }

  /** Returns the conditions as the flags of {@code fanfare retract}. */
  public String formatFlags() {
    List<String> flags = new ArrayList<>();
    types.forEach(type -> flags.add("--type " + type));
    new TreeMap<>(fields)
        .forEach(
            (field, value) ->
                flags.add(
                    field == Field.USER ? "--user " + value : "--where " + field + "=" + value));
    if (arrivedFromMillis != null) {
      flags.add("--arrived-from " + Instant.ofEpochMilli(arrivedFromMillis));
    }
    if (arrivedUntilMillis != null) {
      flags.add("--arrived-until " + Instant.ofEpochMilli(arrivedUntilMillis));
    }
    if (pendingTypesByPost != null) {
      flags.add("--pending");
    }
    return String.join(" ", flags);
  }
}
