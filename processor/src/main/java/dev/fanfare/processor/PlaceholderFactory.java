package dev.fanfare.processor;

import dev.fanfare.events.Action;
import dev.fanfare.events.Click;
import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.Vote;
import dev.fanfare.features.api.TimestampedEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;

/** Creates the anonymous events that stand in for the removed events of one partition. */
final class PlaceholderFactory {
  static final byte[] NO_EVENT = {};
  private static final String ANONYMOUS = "-";

  /** Every zone's days start at a multiple of this, so a rounded time is on the same day. */
  private static final long TIME_STEP_MILLIS = Duration.ofMinutes(15).toMillis();

  /** Only these boards can have a day whose retention a removed click extends. */
  private final Set<String> retainedBoards = new HashSet<>();

  void addRetainedEvent(Action action) {
    if (action instanceof Click click) {
      retainedBoards.add(click.board());
    }
  }

  /** Returns the JSON of an event that extends the same retention as {@code decoded}. */
  byte[] createPlaceholder(InputRecord.DecodedEvent decoded) {
    Action action = decoded.event().action();
    if (action instanceof Click click && retainedBoards.contains(click.board())) {
      return writeAnonymousEvent(new Click(ANONYMOUS, click.board(), 1), decoded);
    }
    return action instanceof Vote vote
        ? writeAnonymousEvent(new Vote(ANONYMOUS, vote.post(), 1), decoded)
        : createIdPlaceholder(decoded);
  }

  /** Returns the JSON of an event that extends only the retention of ids, as a duplicate does. */
  static byte[] createIdPlaceholder(InputRecord.DecodedEvent decoded) {
    return decoded.idHash() == 0 ? NO_EVENT : writeAnonymousEvent(new Count(ANONYMOUS), decoded);
  }

  private static byte[] writeAnonymousEvent(Action action, InputRecord.DecodedEvent decoded) {
    TimestampedEvent<Action> event = decoded.event();
    long timeMillis = Math.floorDiv(event.timeMillis(), TIME_STEP_MILLIS) * TIME_STEP_MILLIS;
    return EventJson.write(
        new Event(
            action,
            decoded.idHash() == 0 ? null : ANONYMOUS,
            event.hasExplicitTime() ? Instant.ofEpochMilli(timeMillis) : null));
  }

  static byte[] createTombstone(String post) {
    return EventJson.write(new PostDelete(post).event());
  }
}
