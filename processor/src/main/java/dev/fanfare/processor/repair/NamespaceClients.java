package dev.fanfare.processor.repair;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Unusable;
import dev.fanfare.features.Features;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.Manifest;
import dev.fanfare.processor.StartOffsetResolver;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.status.StatusQuery;
import dev.fanfare.store.status.SyncBarrier;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletionException;

/** The Kafka and Redis clients of one namespace. Closing closes all three. */
public record NamespaceClients(EventLog log, Redis redis, NamespaceStore store)
    implements AutoCloseable {
  private static final Duration PROCESSOR_TIMEOUT = Duration.ofMinutes(2);

  SyncBarrier createSync() {
    return Features.createSyncBarrier(store, log::listEndOffsets);
  }

  /** Throws {@link Unusable} if the log has lost records that {@code manifest} requires. */
  void checkLogIsComplete(Manifest manifest) {
    var unused = StartOffsetResolver.resolveStartOffsets(manifest, manifest, log, store, false);
  }

  /** Blocks until the running processors have applied the log up to its current end offsets. */
  void awaitProcessors() {
    try {
      createSync().await(PROCESSOR_TIMEOUT).join();
    } catch (CompletionException e) {
      String reason = new StatusQuery(store).fetchStatus().join().reason();
      throw new Unusable(
          reason != null
              ? reason
              : "the processors did not catch up with the log within %d s; retry later"
                  .formatted(PROCESSOR_TIMEOUT.toSeconds()),
          e);
    }
  }

  /**
   * Deletes the Redis keys and Kafka resources of {@code generation}, which must have no readers or
   * consumers.
   */
  void deleteGeneration(Generation generation) {
    store.deleteGeneration(generation);
    log.deleteGenerationResources(generation);
  }

  @Override
  public void close() {
    store.close();
    redis.close();
    log.close();
  }

  /** Returns the ids of the generations that have keys in Redis. */
  Set<String> listStoredGenerationIds() {
    Set<String> ids = new HashSet<>();
    store.scanKeys(
        ShardKeys.getScanPattern(new Generation(log.getNamespace(), "*", Settings.DEFAULTS)),
        keys -> keys.forEach(key -> ids.add(Codec.TEXT.decode(key).split(":", 3)[1])));
    // The pattern also matches the keys of the toolkit.
    ids.removeIf(id -> !id.matches("\\p{XDigit}+"));
    return ids;
  }
}
