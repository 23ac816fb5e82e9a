package dev.fanfare.processor.repair;

import dev.fanfare.events.Namespace;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.CopyTarget;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.LogCopier;
import dev.fanfare.log.Manifest;
import dev.fanfare.log.NamespaceTopics;
import dev.fanfare.log.Removals;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.schema.Codec;
import io.lettuce.core.CopyArgs;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/**
 * Copies a namespace's log, settings, secret, filters, erasures, draws and toolkit data to a new
 * namespace. It may be repeated after an interruption.
 */
public final class NamespaceCopyOperation {
  private NamespaceCopyOperation() {}

  /** Returns the number of copied records. The source's results do not change. */
  public static long copyNamespace(
      NamespaceClients clients,
      Namespace targetNamespace,
      Map<Setting, String> settingChanges,
      RecomputationListener progressListener)
      throws InterruptedException {
    EventLog log = clients.log();
    if (targetNamespace.equals(log.getNamespace())) {
      throw createExistingTargetError(targetNamespace);
    }
    try (RepairLock lock = RepairLock.acquire(clients.store(), "namespace copy");
        NamespaceStore targetStore = new NamespaceStore(clients.redis(), targetNamespace);
        RepairLock targetLock = RepairLock.acquire(targetStore, "namespace copy");
        EventLog target = EventLog.open(log.getKafkaAccess(), targetNamespace)) {
      Manifest manifest = log.fetchManifest();
      Settings settings = manifest.active().settings().withOverrides(settingChanges);
      var commands = targetStore.getConnection().getCommands();
      // Exists while the target is an incomplete copy, and names its source.
      byte[] markerKey = Codec.TEXT.encode(targetNamespace + ":copy-source");
      byte[] sourceName = Codec.TEXT.encode(log.getNamespace().name());
      boolean wasInterrupted =
          Arrays.equals(commands.get(markerKey).toCompletableFuture().join(), sourceName);
      CopyTarget copyTarget = new CopyTarget(target);
      if (!new NamespaceTopics(target).listTopics().isEmpty()
          && (!wasInterrupted || copyTarget.isActivated())) {
        throw createExistingTargetError(targetNamespace);
      }
      clients.checkLogIsComplete(manifest);
      Map<Topic, long[]> endOffsets = log.listEndOffsets(manifest.active(), Topic.INPUTS).join();
      clients.awaitProcessors();
      Removals removals = DrawArchiver.storePublishedDraws(clients, manifest);
      targetLock.checkHeld();
      if (wasInterrupted) {
        deletePartialCopy(target, targetStore);
      }
      commands.set(markerKey, sourceName).toCompletableFuture().join();
      copyToolkitKeys(clients.store(), targetNamespace);
      long recordCount =
          new LogCopier(log, target, manifest, settings)
              .copyLog(
                  endOffsets,
                  log.listEndOffsets(manifest.active(), Topic.INPUTS).join(),
                  removals,
                  (done, total) -> progressListener.onScanProgress("Copying", done, total));
      lock.checkHeld();
      targetLock.checkHeld();
      copyTarget.activateTopics();
      commands.del(markerKey).toCompletableFuture().join();
      return recordCount;
    }
  }

  private static Unusable createExistingTargetError(Namespace target) {
    return new Unusable(
        "the namespace %s exists; copy to another name, or see `fanfare namespace delete --namespace %s`"
            .formatted(target, target));
  }

  /**
   * The next copy starts over, so that it has the source's current end and the requested settings.
   */
  private static void deletePartialCopy(EventLog target, NamespaceStore targetStore) {
    NamespaceTopics topics = new NamespaceTopics(target);
    topics.deleteTopics(topics.listTopics());
    var commands = targetStore.getConnection().getCommands();
    targetStore.scanKeys(
        targetStore.getNamespace() + ":kit:*",
        keys -> Futures.invokeAll(keys.size(), i -> commands.unlink(keys.get(i))).join());
  }

  private static void copyToolkitKeys(NamespaceStore store, Namespace targetNamespace) {
    store.scanKeys(
        store.getNamespace() + ":kit:*",
        keys ->
            Futures.invokeAll(keys.size(), i -> copyKey(store, keys.get(i), targetNamespace))
                .join());
  }

  /**
   * COPY keeps the TTL, but in a cluster it requires a shared hash tag. The only key without one is
   * the format version, a string with no TTL.
   */
  private static CompletionStage<Boolean> copyKey(
      NamespaceStore store, byte[] key, Namespace targetNamespace) {
    var commands = store.getConnection().getCommands();
    String suffix = Codec.TEXT.decode(key).substring(store.getNamespace().name().length());
    byte[] targetKey = Codec.TEXT.encode(targetNamespace + suffix);
    return suffix.startsWith(":kit:{")
        ? commands.copy(key, targetKey, CopyArgs.Builder.replace(true))
        : commands
            .get(key)
            .thenCompose(value -> commands.set(targetKey, value))
            .thenApply("OK"::equals);
  }
}
