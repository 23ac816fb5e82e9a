package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Topic;
import dev.fanfare.features.Features;
import dev.fanfare.log.CompactedLog;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.LogTruncator;
import dev.fanfare.log.Manifest;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.RefillMarker;
import java.time.Duration;
import java.util.Optional;

/**
 * Switches queries to the manifest's active generation. Idempotent, and safe to run concurrently.
 */
public final class Switchover {
  private static final Duration CATCH_UP_TIMEOUT = Duration.ofSeconds(5);

  /**
   * How long queries that started on the previous generation have to finish. A query that takes
   * more than half of this rechecks its generation.
   */
  public static final Duration READ_GRACE_PERIOD = Duration.ofSeconds(1);

  private Switchover() {}

  /** Runs {@link #publishGeneration}, then deletes the generation that it has replaced. */
  public static void switchReaders(EventLog log, NamespaceStore store, Manifest manifest)
      throws InterruptedException {
    NamespaceStore.ActiveGeneration replaced = publishGeneration(log, store, manifest).orElse(null);
    if (replaced != null) {
      Thread.sleep(READ_GRACE_PERIOD.toMillis());
      if (replaced.requiresUpgrade()) {
        store.deleteGenerationExceptFences(replaced.generation());
      } else {
        store.deleteGeneration(replaced.generation());
      }
      log.deleteGenerationResources(replaced.generation());
    }
  }

  /**
   * Publishes the generation of {@code manifest} once it has caught up with the previous one, and
   * returns the one that this call replaced. Requires a running consumer. Throws if it does not
   * catch up within {@link #CATCH_UP_TIMEOUT}.
   */
  public static Optional<NamespaceStore.ActiveGeneration> publishGeneration(
      EventLog log, NamespaceStore store, Manifest manifest) {
    Generation next = manifest.active();
    Optional<NamespaceStore.ActiveGeneration> published = store.fetchPublishedGeneration().join();
    if (published.isEmpty()) {
      DataLossDetector.checkAgainstLog(log, store, manifest);
    } else {
      Generation previous = published.get().generation();
      if (previous.equals(next) || !log.fetchManifest().equals(manifest)) {
        return Optional.empty();
      }
      new ViewBinding(log, store).checkGeneration(previous);
      blockViewFromBeforeCompaction(log, store, manifest);
      // Retire the previous generation first, so that reads are monotonic across the switch.
      store.retireGeneration(previous);
      Features.createSyncBarrier(store, log::listEndOffsets).await(next, CATCH_UP_TIMEOUT).join();
    }
    store.publishGeneration(manifest.revision(), next, log.listObsoleteGenerationIds(manifest));
    return published;
  }

  /**
   * Makes reads answer 503 if Redis was restored from before the last compaction, because its view
   * has removed data. During the compaction's own switch, the view's relay topic still exists.
   */
  static void blockViewFromBeforeCompaction(EventLog log, NamespaceStore store, Manifest manifest) {
    CompactedLog compacted = manifest.compacted();
    if (compacted != null) {
      store
          .fetchPublishedGeneration()
          .join()
          .filter(published -> published.revision() < compacted.revision())
          .map(NamespaceStore.ActiveGeneration::generation)
          .filter(generation -> !new LogTruncator(log).hasTopic(generation.topicName(Topic.RELAY)))
          .ifPresent(generation -> new RefillMarker(store).markGeneration(generation).join());
    }
  }
}
