package dev.fanfare.processor.repair;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.LogTruncator;
import dev.fanfare.log.Manifest;
import dev.fanfare.log.UpgradeBoundary;
import dev.fanfare.processor.ProcessingListener;
import dev.fanfare.processor.Processor;
import dev.fanfare.processor.ViewBinding;
import dev.fanfare.processor.formatone.ViewConverter;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.status.StatusQuery;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;

/**
 * Moves a namespace that 0.1 wrote to the current formats by a rebuild. If the log has lost
 * records, the rebuild starts from a conversion of 0.1's view.
 *
 * <p>0.1's processors run until the switch, so the new generation parses every record in format 1
 * until then. The boundary is read once both generations have stopped, so neither has applied a
 * record above it.
 */
public final class UpgradeOperation {
  private UpgradeOperation() {}

  /**
   * Upgrades the namespace, or completes an upgrade that was interrupted during its switch. Returns
   * the outcome totals, or empty if it was already in the current formats.
   */
  public static Optional<OutcomeTotals> upgradeNamespace(
      NamespaceClients clients, RecomputationListener progressListener)
      throws InterruptedException {
    Optional<Manifest> formatOneManifest = clients.log().findFormatOneManifest();
    boolean switched = true;
    if (formatOneManifest.isPresent()) {
      rebuildFormatOneView(clients, formatOneManifest.get(), progressListener);
    } else {
      switched = resumeSwitch(clients, progressListener);
    }
    Manifest manifest = clients.log().ensureNamespace(Map.of());
    deleteFormatOneView(clients, manifest);
    // An interrupted conversion leaves its topics.
    new LogTruncator(clients.log()).deleteUnusedCompactedTopics(manifest);
    if (!switched) {
      return Optional.empty();
    }
    GenerationBuilder.deleteAbandonedGenerations(clients, manifest.active().settings());
    return Optional.ofNullable(
        new StatusQuery(clients.store()).fetchStatus(manifest.active()).join().totals());
  }

  private static void rebuildFormatOneView(
      NamespaceClients clients, Manifest current, RecomputationListener progressListener)
      throws InterruptedException {
    new ViewBinding(clients.log(), clients.store()).checkFormatOneView(current.active());
    if (clients.log().detectTopicChange(current).isPresent()) {
      throw new Unusable(
          "nothing was changed: a topic of namespace %s was recreated; repair it with Fanfare 0.1, then upgrade"
              .formatted(clients.log().getNamespace()));
    }
    try (GenerationBuilder builder = startBuilder(clients, current, progressListener)) {
      builder.awaitCatchUp();
      // Applies what arrived during the first pass, because reads are stale once 0.1 is fenced.
      builder.awaitCatchUp();
      builder.proposeRevisedManifest(next -> fenceFormatOneView(clients, current, next));
      builder.switchReaders();
    } catch (Unusable e) {
      if (String.valueOf(e.getMessage()).endsWith(EventLog.RECOVERY_HINT)) {
        throw new Unusable(e.getMessage() + " with Fanfare 0.1, then upgrade", e);
      }
      throw e;
    }
  }

  private static GenerationBuilder startBuilder(
      NamespaceClients clients, Manifest current, RecomputationListener progressListener)
      throws InterruptedException {
    if (!isLogShortened(clients.log(), current)) {
      return GenerationBuilder.start(
          clients, current, Map.of(), false, ProcessingListener.NONE, progressListener);
    }
    ViewConverter converter = ViewConverter.open(clients.log(), clients.store(), current);
    return GenerationBuilder.start(
        clients,
        converter.skipConvertedRecords(),
        Map.of(),
        false,
        next ->
            converter.convertView(
                next, recordCount -> progressListener.onScanProgress("Converting", recordCount, 0)),
        ProcessingListener.NONE,
        progressListener);
  }

  /** Returns true if retention has deleted records that a rebuild of {@code current} requires. */
  private static boolean isLogShortened(EventLog log, Manifest current) {
    return log
        .listOffsets(current.active(), Topic.INPUTS, OffsetSpec.earliest())
        .join()
        .entrySet()
        .stream()
        .anyMatch(
            earliest ->
                IntStream.range(0, earliest.getValue().length)
                    .anyMatch(
                        partition ->
                            earliest.getValue()[partition]
                                > current.getStartOffset(earliest.getKey(), partition)));
  }

  /** Stops 0.1's commits, and returns {@code next} with the log's end offsets as its boundary. */
  private static Manifest fenceFormatOneView(
      NamespaceClients clients, Manifest current, Manifest next) {
    if (!clients.log().findFormatOneManifest().equals(Optional.of(current))) {
      throw new Unusable(
          "a concurrent rebuild or upgrade finished first, so this one changed nothing; run it again");
    }
    clients.store().retireGeneration(current.active());
    Map<Topic, long[]> endOffsets =
        clients.log().listEndOffsets(next.active(), Topic.INPUTS).join();
    return next.withUpgrade(Objects.requireNonNull(next.upgrade()).limitTo(endOffsets));
  }

  /** Switches readers if the log was upgraded but Redis was not. Returns false if Redis was. */
  private static boolean resumeSwitch(
      NamespaceClients clients, RecomputationListener progressListener)
      throws InterruptedException {
    Generation active = clients.log().fetchManifest().active();
    ViewBinding binding = new ViewBinding(clients.log(), clients.store());
    if (binding
        .fetchOwnGeneration()
        .filter(NamespaceStore.ActiveGeneration::requiresUpgrade)
        .isEmpty()) {
      return false;
    }
    binding.checkProcessors(active, Processor.Options.DEFAULT);
    try (GenerationBuilder builder = GenerationBuilder.resume(clients, progressListener)) {
      builder.switchReaders();
    }
    return true;
  }

  /**
   * Deletes 0.1's last generation, which remains if the switch was interrupted or found no view.
   */
  private static void deleteFormatOneView(NamespaceClients clients, Manifest manifest) {
    UpgradeBoundary boundary = manifest.upgrade();
    if (boundary != null) {
      String lastId = boundary.generationIds().get(boundary.generationIds().size() - 1);
      Generation generation =
          new Generation(clients.log().getNamespace(), lastId, manifest.active().settings());
      clients.store().deleteGenerationExceptFences(generation);
      clients.log().deleteGenerationResources(generation);
    }
  }
}
