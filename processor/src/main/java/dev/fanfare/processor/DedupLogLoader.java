package dev.fanfare.processor;

import dev.fanfare.log.DedupLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.log.Manifest;
import dev.fanfare.store.Checkpoint;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads one shard's part of a {@link DedupLog}, before the shard applies its first record. */
record DedupLogLoader(KafkaAccess access, DedupLog dedupLog, int shard) {
  /** The key in {@link Checkpoint#addedOffsets} of the offset of the next entry. */
  private static final String OFFSET_KEY = "dedup-log";

  /** Returns null if {@code manifest} has no dedup log. */
  static @Nullable DedupLogLoader forShard(KafkaAccess access, Manifest manifest, int shard) {
    DedupLog dedupLog = manifest.findDedupLog();
    return dedupLog == null ? null : new DedupLogLoader(access, dedupLog, shard);
  }

  /**
   * Loads the remaining entries. After each, it advances its offset in {@code offsets} and runs
   * {@code commit}.
   */
  void loadEntries(
      DedupIndex dedupIndex, ShardRelay relay, Map<String, Long> offsets, Runnable commit) {
    dedupLog.readEntries(
        access,
        shard,
        offsets.getOrDefault(OFFSET_KEY, 0L),
        entry -> {
          DedupLog.IdBlock ids = entry.ids();
          if (ids != null) {
            dedupIndex.addConvertedIds(entry.input(), ids);
          }
          entry.lastForwarded().forEach(origin -> relay.restoreWatermark(entry.input(), origin));
          offsets.merge(OFFSET_KEY, 1L, Long::sum);
          commit.run();
        });
  }
}
