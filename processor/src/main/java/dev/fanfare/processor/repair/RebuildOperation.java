package dev.fanfare.processor.repair;

import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.log.Manifest;
import dev.fanfare.processor.ProcessingListener;
import dev.fanfare.processor.Processor;
import dev.fanfare.processor.ViewBinding;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.status.StatusQuery;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Recomputes the Redis view from the log and switches readers to it. */
public final class RebuildOperation {
  private RebuildOperation() {}

  /**
   * Builds and activates a new generation, and returns its outcome totals.
   *
   * @param settingChanges the settings to change; the others keep their stored values
   * @param acceptLoss whether to continue if the log has lost records
   */
  public static OutcomeTotals rebuildView(
      NamespaceClients clients,
      Map<Setting, String> settingChanges,
      boolean acceptLoss,
      RecomputationListener progressListener)
      throws InterruptedException {
    try (RepairLock lock = RepairLock.acquire(clients.store(), "rebuild")) {
      Manifest current = clients.log().fetchManifest();
      checkViewBinding(clients, current);
      return rebuildView(
          clients,
          current,
          settingChanges,
          acceptLoss,
          UnaryOperator.identity(),
          lock,
          progressListener);
    }
  }

  /** Throws unless the view and the running processors belong to this log and this Redis. */
  static void checkViewBinding(NamespaceClients clients, Manifest current)
      throws InterruptedException {
    ViewBinding binding = new ViewBinding(clients.log(), clients.store());
    var unused = binding.fetchOwnGeneration();
    binding.checkProcessors(current.active(), Processor.Options.DEFAULT);
  }

  /**
   * Builds and activates the generation after {@code current}, with the manifest that {@code
   * reviser} returns.
   */
  static OutcomeTotals rebuildView(
      NamespaceClients clients,
      Manifest current,
      Map<Setting, String> settingChanges,
      boolean acceptLoss,
      UnaryOperator<Manifest> reviser,
      RepairLock lock,
      RecomputationListener progressListener)
      throws InterruptedException {
    try (GenerationBuilder builder =
        GenerationBuilder.start(
            clients,
            current,
            settingChanges,
            acceptLoss,
            reviser,
            ProcessingListener.NONE,
            progressListener)) {
      builder.awaitCatchUp();
      lock.checkHeld();
      builder.activateGeneration();
      return Objects.requireNonNull(
          new StatusQuery(clients.store()).fetchStatus(builder.getGeneration()).join().totals());
    }
  }

  /** Deletes the published view if it was computed from another log, or from a lost manifest. */
  public static void deleteForeignView(NamespaceClients clients) {
    // Fails if this Kafka does not have the namespace, since nothing could then replace the view.
    var unused = clients.log().fetchManifest();
    ViewBinding binding = new ViewBinding(clients.log(), clients.store());
    clients
        .store()
        .fetchPublishedGeneration()
        .join()
        .map(NamespaceStore.ActiveGeneration::generation)
        .filter(binding::isForeign)
        .ifPresent(
            generation -> {
              clients.store().retireGeneration(generation);
              clients.store().unpublishGeneration();
              clients.store().deleteGeneration(generation);
            });
  }

  /**
   * Replaces a lost manifest, if there is one, with a new secret and the settings of the published
   * view. Nothing then proves that the view belongs to this log, so {@link #deleteForeignView} must
   * follow.
   */
  public static void replaceLostManifest(
      NamespaceClients clients, Map<Setting, String> settingChanges) {
    if (clients.log().isManifestLost()) {
      var published = clients.store().fetchPublishedGeneration().join();
      Settings settings =
          published.map(active -> active.generation().settings()).orElse(Settings.DEFAULTS);
      // Running processors accept only the revision after the one that they last read.
      int revision = published.map(NamespaceStore.ActiveGeneration::revision).orElse(1) + 1;
      clients.log().createNamespace(revision, settings.withOverrides(settingChanges));
    }
  }
}
