package dev.fanfare.cli.replay;

import dev.fanfare.cli.replay.row.RowPosition;
import dev.fanfare.events.Event;

/** The destination of replayed events. */
interface EventSink {
  /**
   * Accepts {@code event}, or throws a Refusal.
   *
   * @param index the source row's {@link RowPosition#toIndex encoded position}
   */
  void accept(Event event, long index);

  /** Ensures that accepted events reach the destination soon, even if no more input arrives. */
  default void publishBuffered() {}

  /** Blocks until every accepted event is written to the destination. */
  void flush();
}
