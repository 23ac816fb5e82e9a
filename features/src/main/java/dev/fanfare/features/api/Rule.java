package dev.fanfare.features.api;

import dev.fanfare.events.Action;
import dev.fanfare.events.Event;
import dev.fanfare.store.Outcome;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Defines how one event type changes the state of its shard. */
public interface Rule<A extends Action> {
  /** Prefetches what {@link #apply} reads, so that a whole batch loads in one Redis call. */
  default void prefetch(TimestampedEvent<A> event, RuleContext context) {}

  /**
   * Applies the event, or throws a {@code Refusal} before writing anything. Returning {@code
   * WAITING} buffers the event until {@link RuleContext#replayPending} is called with its key.
   */
  Outcome apply(TimestampedEvent<A> event, RuleContext context);

  /**
   * Returns true if applying the event twice would count it twice. Such an event is rejected as
   * {@code too_late} once the ids of its day have expired.
   */
  default boolean requiresDeduplication(A action) {
    return false;
  }

  /**
   * Returns the id that identifies duplicates among events of this type and key, or null to disable
   * deduplication for the event.
   */
  default @Nullable String getDedupId(TimestampedEvent<A> event) {
    return event.id();
  }

  /**
   * Returns the event with every value that the rule chose filled in, so that it has the same
   * result in any namespace.
   */
  default Event resolveEvent(TimestampedEvent<A> event, RuleContext context) {
    return new Event(event.action(), event.id(), Instant.ofEpochMilli(event.timeMillis()));
  }

  /**
   * Restores the state that must outlast a compacted event, from the anonymous {@code placeholder}
   * that replaced it.
   */
  default void applyTombstone(TimestampedEvent<A> placeholder, RuleContext context) {}

  /**
   * Extends the retention that {@code event} would have, without applying it, because it was
   * removed.
   */
  default void extendRetention(TimestampedEvent<A> event, RuleContext context) {}

  /**
   * Expires the state of {@code event} at once, because it had expired in the view that the event
   * was converted from. The event was just applied, or is a placeholder.
   */
  default void applyExpiry(TimestampedEvent<A> event, RuleContext context) {}
}
