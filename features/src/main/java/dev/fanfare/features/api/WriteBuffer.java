package dev.fanfare.features.api;

/**
 * Accumulates the writes of many events, and passes their net result to the context once per
 * commit. The result must not depend on where commits fall, and no rule may read it before then.
 */
public interface WriteBuffer {
  /** Identifies a buffer by {@code equals}. Reusing one instance saves the lookup. */
  interface BufferKey<B extends WriteBuffer> {
    B createBuffer();
  }

  /** Prefetches what {@link #flush} reads. */
  void prefetch(RuleContext context);

  /** Called once, directly before the commit. */
  void flush(RuleContext context);
}
