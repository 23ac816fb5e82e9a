package dev.fanfare.features.boards;

import java.util.List;
import java.util.stream.LongStream;

/** {@code bucketCount} consecutive days or hours that end with {@code lastIndex}, inclusive. */
public record BucketRange(BucketUnit unit, long lastIndex, int bucketCount) {
  public long getFirstIndex() {
    return lastIndex - bucketCount + 1;
  }

  /** Lists the indexes of the range, oldest first. */
  public List<Long> listIndexes() {
    return LongStream.rangeClosed(getFirstIndex(), lastIndex).boxed().toList();
  }
}
