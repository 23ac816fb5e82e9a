package dev.fanfare.processor;

import dev.fanfare.events.Topic;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.store.EffectProgress;
import dev.fanfare.store.write.ShardState;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;

/**
 * Admits each effect for one shard exactly once. It halts the shard if effects are missing, or if a
 * sender that reprocesses its partition sends other effects than those already applied.
 */
final class EffectReceiver {
  private static final class SourceProgress {
    final RecordOrigin source;
    long count;
    long checksum;
    boolean changed;

    SourceProgress(RecordOrigin source, EffectProgress stored) {
      this.source = source;
      count = stored.count();
      checksum = stored.checksum();
    }
  }

  private final ShardState state;
  private final String relayTopic;

  /** Keyed by source partition and topic. */
  private final Long2ObjectMap<SourceProgress> sources = new Long2ObjectOpenHashMap<>();

  EffectReceiver(ShardState state, ShardAssignment assignment) {
    this.state = state;
    relayTopic = assignment.getGeneration().topicName(Topic.RELAY);
  }

  /** Records an effect as applied. Returns false if it is a duplicate. */
  boolean markApplied(EffectBatch.EffectEnvelope envelope) {
    SourceProgress progress = getProgress(envelope.batchOrigin());
    long sequence = envelope.sequence();
    if (sequence > progress.count) {
      throw new ShardHaltedException(
          "the topic %s has lost records from %s: expected sequence number %d, received %d; run `fanfare rebuild`"
              .formatted(
                  relayTopic, progress.source.formatSourcePartition(), progress.count, sequence));
    }
    // The checksums are running, so comparing them at the last applied effect covers all before it.
    if (sequence < progress.count - 1) {
      return false;
    }
    boolean duplicate = sequence < progress.count;
    if ((duplicate ? envelope.checksum() : envelope.previousChecksum()) != progress.checksum) {
      throw new ShardHaltedException(
          "the first %d effects from %s differ from those already applied, because the sender reprocessed its partition with another result; run `fanfare rebuild`"
              .formatted(progress.count, progress.source.formatSourcePartition()));
    }
    if (!duplicate) {
      progress.count++;
      progress.checksum = envelope.checksum();
      progress.changed = true;
    }
    return !duplicate;
  }

  private SourceProgress getProgress(RecordOrigin source) {
    long key = (long) source.partition() * Topic.ALL.size() + source.topic().ordinal();
    SourceProgress progress = sources.get(key);
    if (progress == null) {
      progress =
          new SourceProgress(
              source,
              state.getOrDefault(
                  EffectProgress.APPLIED,
                  source.topic().toString(),
                  Integer.toString(source.partition()),
                  EffectProgress.START));
      sources.put(key, progress);
    }
    return progress;
  }

  /** Writes the progress for the next commit. */
  void stageChanges() {
    for (SourceProgress progress : sources.values()) {
      if (progress.changed) {
        progress.changed = false;
        state.put(
            EffectProgress.APPLIED,
            progress.source.topic().toString(),
            Integer.toString(progress.source.partition()),
            new EffectProgress(progress.count, progress.checksum));
      }
    }
  }
}
