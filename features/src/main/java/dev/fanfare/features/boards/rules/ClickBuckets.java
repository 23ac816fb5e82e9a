package dev.fanfare.features.boards.rules;

import dev.fanfare.features.api.WriteBuffer;
import dev.fanfare.features.boards.BoardBucket;
import org.jspecify.annotations.Nullable;

/**
 * The buckets in which a click is counted.
 *
 * @param hour null if the click is not counted by hour through its {@link ClickBuffer}
 */
record ClickBuckets(BoardBucket day, @Nullable BoardBucket hour)
    implements WriteBuffer.BufferKey<ClickBuffer> {
  @Override
  public ClickBuffer createBuffer() {
    return new ClickBuffer(day, hour);
  }
}
