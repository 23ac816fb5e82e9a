package dev.fanfare.features.boards;

import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.SortedSetReader;

/** One shard's portion of a bucket, with its {@code state} at the start of the query. */
record BoardPartition(int shard, BoardBucket bucket, BoardSchema.BucketState state) {
  byte[] buildKey(GenerationReader reader) {
    return reader.getShardKeys(shard).getKey(bucket.unit().getCountsTable(), bucket.entityId());
  }

  SortedSetReader openCounts(GenerationReader reader) {
    return reader.openSortedSet(buildKey(reader));
  }

  /** Estimates when the counts last changed. An hour's state has no time, so its end is used. */
  long estimateChangeMillis() {
    return bucket.unit() == BucketUnit.HOUR
        ? (bucket.index() + 1) * BucketUnit.HOUR_MILLIS
        : state.lastClickAppendMillis();
  }
}
