package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.log.Manifest;
import dev.fanfare.store.HeapBudget;
import org.jspecify.annotations.Nullable;

/**
 * One shard that the consumer group has assigned to this process, with its dependencies.
 *
 * @param heapBudget the shard's share of the processor's budget
 * @param drawLookup null if no event was ever retracted from the namespace
 */
record ShardAssignment(
    Manifest manifest,
    int shard,
    FeatureRegistry registry,
    ProcessingListener listener,
    HeapBudget heapBudget,
    ErasedUsers erasedUsers,
    @Nullable PublishedDrawLookup drawLookup,
    @Nullable DedupLogLoader dedupLogLoader) {

  /** Creates an assignment with no erased users. */
  ShardAssignment(
      Manifest manifest,
      int shard,
      FeatureRegistry registry,
      ProcessingListener listener,
      HeapBudget heapBudget) {
    this(manifest, shard, registry, listener, heapBudget, new ErasedUsers(manifest), null, null);
  }

  Generation getGeneration() {
    return manifest.active();
  }
}
