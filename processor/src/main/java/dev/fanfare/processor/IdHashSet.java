package dev.fanfare.processor;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;

/**
 * A set of id hashes that is too large for the CPU cache, and can load a batch of its slots into
 * it.
 */
final class IdHashSet extends LongOpenHashSet {
  private static final long serialVersionUID = 1;

  /** Consumes the loads of {@link #preloadSlots}, so that the compiler cannot remove them. */
  @SuppressWarnings("unused")
  private long slotChecksum;

  IdHashSet(int expectedSize, float loadFactor) {
    super(expectedSize, loadFactor);
  }

  /**
   * Reads the first slot of each id. No branch depends on these reads, so their cache misses
   * overlap, whereas those of the lookups that follow would each stall the thread.
   */
  void preloadSlots(long[] ids) {
    long checksum = 0;
    for (long id : ids) {
      checksum += key[(int) HashCommon.mix(id) & mask];
    }
    slotChecksum = checksum;
  }
}
