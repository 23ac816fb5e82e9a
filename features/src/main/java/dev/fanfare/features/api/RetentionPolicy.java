package dev.fanfare.features.api;

import dev.fanfare.events.Topic;
import dev.fanfare.store.schema.Table;

/**
 * Purges state once the stream time of a partition passes its expiry time. A purge may run late, so
 * a rule must decide that an event is too late from the stream time, never from the absence of
 * state.
 */
public interface RetentionPolicy {
  /** Returns the topic whose stream time drives this policy. */
  Topic getStreamTimeTopic();

  /**
   * Returns the members to purge, each scored by a lower bound of its expiry time. A new member's
   * score must be more than an hour after the stream time.
   */
  Table<Long> getExpiryQueue();

  /** Prefetches what {@link #computeExpiryMillis} and {@link #purge} read. */
  void prefetch(String member, RuleContext context);

  /**
   * Returns the current expiry time of {@code member}, which events may have extended since it was
   * queued.
   */
  long computeExpiryMillis(String member, RuleContext context);

  void purge(String member, RuleContext context);
}
