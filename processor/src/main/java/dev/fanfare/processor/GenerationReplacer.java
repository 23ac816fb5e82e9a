package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.Manifest;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.RefillMarker;
import dev.fanfare.store.ShardMetadata;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a new generation when the active one cannot continue, because Redis has reverted to a
 * checkpoint whose relay records were trimmed. Any number of processors may run it: the first
 * proposal wins.
 */
final class GenerationReplacer {
  private static final Logger LOG = LoggerFactory.getLogger(GenerationReplacer.class);

  private GenerationReplacer() {}

  /**
   * Proposes the successor of {@code current} if a checkpoint precedes the start of the relay.
   * Halts that shard instead if the log has lost records, which only an operator may accept.
   */
  static void replaceIfBehindRelay(EventLog log, NamespaceStore store, Manifest current) {
    Generation generation = current.active();
    OptionalInt shard = findShardBehindRelay(log, store, generation);
    // A concurrent switch deletes the keys of the previous generation.
    if (shard.isEmpty() || !log.fetchManifest().equals(current)) {
      return;
    }
    new RefillMarker(store).markGeneration(generation).join();
    Manifest next = log.prepareNextManifest(current, generation.settings());
    try {
      next = StartOffsetResolver.resolveStartOffsets(next, current, log, store, false);
    } catch (RuntimeException e) {
      // An Unusable with a cause is a failed request, which the next call retries.
      if (e instanceof Unusable && e.getCause() == null) {
        store.haltShard(generation, shard.getAsInt(), String.valueOf(e.getMessage())).join();
      }
      log.deleteGenerationResources(next.active());
      throw e;
    }
    if (log.proposeManifest(next).equals(next)) {
      LOG.warn(
          "Redis is older than the start of {}, so generation {} recomputes the view from the log",
          generation.topicName(Topic.RELAY),
          next.active().id());
    } else {
      log.deleteGenerationResources(next.active());
    }
  }

  private static OptionalInt findShardBehindRelay(
      EventLog log, NamespaceStore store, Generation generation) {
    // Read these first: the relay is trimmed only up to a checkpoint that was read earlier.
    long[] startOffsets =
        Objects.requireNonNull(
            log.listOffsets(generation, List.of(Topic.RELAY), OffsetSpec.earliest())
                .join()
                .get(Topic.RELAY));
    List<ShardMetadata> shards = ShardMetadata.fetchAll(store.getConnection(), generation).join();
    if (shards.stream().anyMatch(shard -> shard.haltReason() != null)) {
      return OptionalInt.empty();
    }
    return IntStream.range(0, shards.size())
        .filter(
            shard -> shards.get(shard).checkpoint().getOffset(Topic.RELAY) < startOffsets[shard])
        .findFirst();
  }
}
