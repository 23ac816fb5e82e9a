package dev.fanfare.processor.repair;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.Manifest;
import dev.fanfare.processor.GenerationConsumer;
import dev.fanfare.processor.ProcessingListener;
import dev.fanfare.processor.Processor;
import dev.fanfare.processor.StartOffsetResolver;
import dev.fanfare.processor.Switchover;
import dev.fanfare.processor.ViewBinding;
import dev.fanfare.store.status.StatusQuery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;

/**
 * Computes a new generation from the log in this process. Closing deletes the generation unless it
 * was activated.
 */
final class GenerationBuilder implements AutoCloseable {
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(1);
  private static final Duration NO_TIMEOUT = Duration.ofDays(365);

  /**
   * The time allowed for a generation that another command has just created to get its first
   * consumer group member.
   */
  private static final Duration ABANDONED_GRACE_PERIOD = Duration.ofSeconds(5);

  /** Disables dead-letter writes, for a temporary generation that is never activated. */
  static class NoDeadLetterListener implements ProcessingListener {
    @Override
    public boolean shouldWriteDeadLetters() {
      return false;
    }
  }

  private final NamespaceClients clients;
  private final ProcessingListener processingListener;
  private final RecomputationListener progressListener;
  private final Thread shutdownHook = new Thread(this::stop);
  private final CompletableFuture<Void> stopSignal = new CompletableFuture<>();
  private Manifest manifest;
  private GenerationConsumer consumer;
  private boolean retained;
  private boolean stopped;

  static GenerationBuilder start(
      NamespaceClients clients,
      Map<Setting, String> settingChanges,
      boolean acceptLoss,
      ProcessingListener processingListener,
      RecomputationListener progressListener)
      throws InterruptedException {
    return start(
        clients,
        clients.log().fetchManifest(),
        settingChanges,
        acceptLoss,
        processingListener,
        progressListener);
  }

  /** Starts the generation that follows {@code current}, which may be in format 1. */
  static GenerationBuilder start(
      NamespaceClients clients,
      Manifest current,
      Map<Setting, String> settingChanges,
      boolean acceptLoss,
      ProcessingListener processingListener,
      RecomputationListener progressListener)
      throws InterruptedException {
    return start(
        clients,
        current,
        settingChanges,
        acceptLoss,
        UnaryOperator.identity(),
        processingListener,
        progressListener);
  }

  /**
   * Starts the generation that follows {@code current}, with the manifest that {@code reviser}
   * returns.
   */
  static GenerationBuilder start(
      NamespaceClients clients,
      Manifest current,
      Map<Setting, String> settingChanges,
      boolean acceptLoss,
      UnaryOperator<Manifest> reviser,
      ProcessingListener processingListener,
      RecomputationListener progressListener)
      throws InterruptedException {
    clients.store().checkServers();
    Settings settings = current.active().settings().withOverrides(settingChanges);
    if (settings.getShardCount() != current.active().settings().getShardCount()) {
      throw new IllegalArgumentException(
          "--shards is fixed at %d for this namespace; run `fanfare namespace copy NEW --shards N`"
              .formatted(current.active().settings().getShardCount()));
    }
    deleteAbandonedGenerations(clients, settings);
    Manifest next = clients.log().prepareNextManifest(current, settings);
    try {
      return new GenerationBuilder(
          clients,
          StartOffsetResolver.resolveStartOffsets(
              reviser.apply(next), current, clients.log(), clients.store(), acceptLoss),
          false,
          processingListener,
          progressListener);
    } catch (RuntimeException e) {
      clients.log().deleteGenerationResources(next.active());
      throw e;
    }
  }

  /** Continues the generation of the active manifest, for {@link #switchReaders}. */
  static GenerationBuilder resume(
      NamespaceClients clients, RecomputationListener progressListener) {
    return new GenerationBuilder(
        clients, clients.log().fetchManifest(), true, ProcessingListener.NONE, progressListener);
  }

  /**
   * Deletes the generations left by killed commands. Where topics cannot be deleted, every earlier
   * generation has left its relay topic, so only one with keys in Redis starts a cleanup.
   */
  static void deleteAbandonedGenerations(NamespaceClients clients, Settings settings)
      throws InterruptedException {
    Set<String> abandonedIds = listIdleGenerationIds(clients, settings);
    if (abandonedIds.isEmpty()) {
      return;
    }
    Namespace namespace = clients.log().getNamespace();
    Set<String> storedIds = clients.listStoredGenerationIds();
    storedIds.retainAll(abandonedIds);
    if (storedIds.isEmpty()) {
      return;
    }
    Thread.sleep(ABANDONED_GRACE_PERIOD.toMillis());
    abandonedIds.retainAll(listIdleGenerationIds(clients, settings));
    for (String id : abandonedIds) {
      Generation generation = new Generation(namespace, id, settings);
      if (storedIds.contains(id)) {
        clients.store().deleteGeneration(generation);
      }
      clients.log().deleteGenerationResources(generation);
    }
  }

  private static Set<String> listIdleGenerationIds(NamespaceClients clients, Settings settings) {
    Set<String> idleIds = clients.log().listIdleGenerations(settings);
    List<String> activatedIds = clients.log().listGenerationIds();
    idleIds.remove(activatedIds.get(activatedIds.size() - 1));
    clients
        .store()
        .fetchPublishedGeneration()
        .join()
        .ifPresent(published -> idleIds.remove(published.generation().id()));
    return idleIds;
  }

  private GenerationBuilder(
      NamespaceClients clients,
      Manifest manifest,
      boolean retained,
      ProcessingListener processingListener,
      RecomputationListener progressListener) {
    this.clients = clients;
    this.manifest = manifest;
    this.progressListener = progressListener;
    this.retained = retained;
    this.processingListener = processingListener;
    consumer = startConsumer(clients, manifest, processingListener);
    Runtime.getRuntime().addShutdownHook(shutdownHook);
  }

  private static GenerationConsumer startConsumer(
      NamespaceClients clients, Manifest manifest, ProcessingListener listener) {
    return GenerationConsumer.start(
        clients.log().getKafkaAccess(),
        clients.store(),
        manifest,
        Processor.Options.DEFAULT,
        listener);
  }

  Generation getGeneration() {
    return manifest.active();
  }

  /** Blocks until the generation has applied the log up to its current end offsets. */
  void awaitCatchUp() {
    CompletableFuture<?> done =
        CompletableFuture.anyOf(
            clients.createSync().await(getGeneration(), NO_TIMEOUT), stopSignal);
    while (!done.thenApply(finished -> true)
        .completeOnTimeout(false, PROGRESS_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)
        .join()) {
      var status =
          new StatusQuery(clients.store())
              .fetchStatus(getGeneration())
              .exceptionally(failure -> null)
              .join();
      if (status == null) {
        progressListener.onStatusUnavailable();
      } else {
        progressListener.onProgress(status);
      }
    }
  }

  /** Makes this generation the active one, and blocks until readers have switched to it. */
  void activateGeneration() throws InterruptedException {
    checkViewAndPropose();
    switchReaders();
  }

  /**
   * Like {@link #activateGeneration}, but leaves the previous generation for the caller to delete.
   */
  void activateWithoutCleanup() throws InterruptedException {
    checkViewAndPropose();
    retryAfterCatchUp(
        () -> {
          var unused = Switchover.publishGeneration(clients.log(), clients.store(), manifest);
        });
  }

  private void checkViewAndPropose() {
    var unused = new ViewBinding(clients.log(), clients.store()).fetchOwnGeneration();
    proposeManifest();
  }

  /**
   * Stops the consumer, activates the manifest that {@code reviser} returns, and consumes with it.
   * A shutdown signal takes effect before or after all of this.
   */
  synchronized void proposeRevisedManifest(UnaryOperator<Manifest> reviser) {
    checkNotStopped();
    consumer.close();
    manifest = reviser.apply(manifest);
    proposeManifest();
    consumer = startConsumer(clients, manifest, processingListener);
  }

  private void proposeManifest() {
    // Retain first: if the proposal fails with an unknown result, the manifest may have been
    // written, and only the next rebuild can determine whether the generation is abandoned.
    setRetained(true);
    if (!clients.log().proposeManifest(manifest).equals(manifest)) {
      setRetained(false);
      throw new Unusable(
          "a concurrent rebuild finished first, so this one changed nothing; run it again");
    }
  }

  /** Blocks until readers have switched to this generation, whose manifest must be active. */
  void switchReaders() throws InterruptedException {
    retryAfterCatchUp(() -> Switchover.switchReaders(clients.log(), clients.store(), manifest));
  }

  /** A step that times out if this generation is behind the log. */
  private interface SwitchStep {
    void run() throws InterruptedException;
  }

  private void retryAfterCatchUp(SwitchStep step) throws InterruptedException {
    while (true) {
      try {
        step.run();
        return;
      } catch (CompletionException e) {
        if (!(e.getCause() instanceof TimeoutException)) {
          throw e;
        }
        awaitCatchUp();
      }
    }
  }

  private synchronized void setRetained(boolean retain) {
    checkNotStopped();
    retained = retain;
  }

  private void checkNotStopped() {
    if (stopped) {
      throw new Unusable("interrupted; nothing was changed");
    }
  }

  private synchronized void stop() {
    if (!stopped) {
      stopped = true;
      consumer.close();
      if (!retained) {
        clients.deleteGeneration(getGeneration());
      }
      stopSignal.completeExceptionally(new Unusable("interrupted; run the command again"));
    }
  }

  @Override
  public void close() {
    stop();
    Runtime.getRuntime().removeShutdownHook(shutdownHook);
  }
}
