package dev.fanfare.processor;

import dev.fanfare.events.Event;
import dev.fanfare.log.RecordOrigin;
import java.util.function.Supplier;

/** Observes the processing of a generation. Called concurrently, by one thread per shard. */
public interface ProcessingListener {
  /** The no-op listener, for a generation that queries will read. */
  ProcessingListener NONE = new ProcessingListener() {};

  /**
   * Returns false for a temporary generation, whose rejections must not reach the rejects topic.
   */
  default boolean shouldWriteDeadLetters() {
    return true;
  }

  /**
   * Reports an event that was applied or became pending, and was not a duplicate. Called before the
   * commit, so the call may be repeated after a failure.
   *
   * @param location the event's record in Kafka
   * @param event supplies the event with its time and seed resolved
   */
  default void onAccepted(RecordOrigin location, Supplier<Event> event) {}
}
