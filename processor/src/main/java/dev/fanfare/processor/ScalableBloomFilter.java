package dev.fanfare.processor;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.List;

/**
 * A Bloom filter of uniformly distributed 64-bit hashes that grows by adding layers. At its size
 * limit, it keeps accepting hashes, and its false positive rate rises.
 */
final class ScalableBloomFilter {
  private static final int INITIAL_WORD_COUNT = 1 << 10;
  private static final int MAX_WORD_COUNT = 1 << 28;
  private static final int GROWTH_FACTOR = 4;
  private static final int HASHES_PER_WORD = 3;
  private static final int BITS_PER_HASH = 6;

  private final List<long[]> layers = new ArrayList<>();
  private long availableWordCount;
  private long remainingCapacity;

  ScalableBloomFilter(long maxBytes) {
    availableWordCount = Math.max(1, Math.min(MAX_WORD_COUNT, maxBytes / Long.BYTES));
  }

  void addHash(long hash) {
    if (remainingCapacity <= 0 && availableWordCount > 0) {
      long preferredCount =
          layers.isEmpty() ? INITIAL_WORD_COUNT : (long) getLastLayer().length * GROWTH_FACTOR;
      // The last layer takes all remaining words, because it receives every later hash.
      long wordCount =
          availableWordCount < 2 * preferredCount ? availableWordCount : preferredCount;
      layers.add(new long[(int) wordCount]);
      availableWordCount -= wordCount;
      remainingCapacity = wordCount * HASHES_PER_WORD;
    }
    long[] layer = getLastLayer();
    layer[computeIndex(hash, layer)] |= computeMask(hash);
    remainingCapacity--;
  }

  boolean mightContain(long hash) {
    long mask = computeMask(hash);
    for (int i = 0; i < layers.size(); i++) {
      long[] layer = layers.get(i);
      if ((layer[computeIndex(hash, layer)] & mask) == mask) {
        return true;
      }
    }
    return false;
  }

  private long[] getLastLayer() {
    return layers.get(layers.size() - 1);
  }

  /** Uses the low bits, because hashes are added in the order of their high bits. */
  private static int computeIndex(long hash, long[] layer) {
    return (int) (((hash & 0xffff_ffffL) * layer.length) >>> Integer.SIZE);
  }

  private static long computeMask(long hash) {
    long bits = HashCommon.murmurHash3(hash);
    long mask = 0;
    for (int i = 0; i < BITS_PER_HASH; i++, bits >>>= 6) {
      mask |= 1L << (bits & 63);
    }
    return mask;
  }
}
