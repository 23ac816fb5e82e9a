package dev.fanfare.features.api;

import com.fasterxml.jackson.annotation.JsonFormat;

/**
 * A change that one shard requests of another, as a record that travels through the relay topic.
 * The processor applies each effect exactly once, and the effects of one source partition in order.
 *
 * <p>Two constraints apply to whatever sends an effect.
 *
 * <ul>
 *   <li>Which effects are sent, and to which shards, may depend only on the records of the
 *       partition being read, and not on state that another topic wrote. Receivers detect
 *       duplicates by sequence number, so a shard that reprocesses a partition after a crash must
 *       send the same sequence. Always send, and decide in the receiver or on read. A receiver
 *       whose running checksum differs from the sender's halts, and {@code EffectConstraintsTest}
 *       checks this for every feature.
 *   <li>An effect may send only effects of a greater {@link EffectType#depth}, from which {@code
 *       sync} derives its hop count. A violation throws.
 * </ul>
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public interface Effect {
  /** Prefetches what {@link #apply} reads. */
  default void prefetch(RuleContext context) {}

  void apply(RuleContext context);
}
