package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.Manifest;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.status.ReplicationReport;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies a namespace's log to Redis, sharing the shards with any other processors. It switches to
 * the manifest's new generation after a rebuild, and retries after transient failures.
 */
public final class Processor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Processor.class);
  private static final Duration MANIFEST_POLL_INTERVAL = Duration.ofSeconds(1);

  /**
   * Runtime options. None affects query results.
   *
   * @param instanceId the static member id in the consumer group, with which a restarted processor
   *     regains its shards immediately; must be unique among running processors
   * @param sessionTimeout how long an unresponsive processor retains its shards
   * @param heapBudget determines the sizes of the caches and buffers
   */
  public record Options(
      @Nullable String instanceId, Duration sessionTimeout, HeapBudget heapBudget) {
    public static final Options DEFAULT =
        new Options(null, Duration.ofSeconds(10), HeapBudget.ofMaxHeap());

    public Options withInstanceId(String id) {
      return new Options(id, sessionTimeout, heapBudget);
    }

    public Options withSessionTimeout(Duration timeout) {
      return new Options(instanceId, timeout, heapBudget);
    }

    public Options withHeapBudget(HeapBudget budget) {
      return new Options(instanceId, sessionTimeout, budget);
    }
  }

  private final EventLog log;
  private final NamespaceStore store;
  private final Options options;
  private final Thread watcher = new Thread(this::watchManifest, "fanfare-watcher");
  private final RefillMonitor refillMonitor;
  private final KafkaProbe kafkaProbe;
  private final ViewBinding binding;
  private volatile Manifest manifest;
  private final RelayTrimmer relayTrimmer;

  /** The id of the view that {@code consumer} announces to its group. */
  private @Nullable String viewId;

  private volatile @Nullable GenerationConsumer consumer;
  private volatile @Nullable String lastWarning;
  private boolean closed;

  /**
   * Starts a processor. Throws {@link Unusable} if the namespace is missing, or if Redis is
   * unsuitable or belongs to another deployment.
   */
  public static Processor start(EventLog log, NamespaceStore store, Options options) {
    store.checkServers();
    Processor processor = new Processor(log, store, options);
    try {
      boolean isPublished = processor.binding.fetchOwnGeneration().isPresent();
      processor.binding.checkProcessors(processor.manifest.active(), options);
      Switchover.blockViewFromBeforeCompaction(log, store, processor.manifest);
      // After a rebuild the new generation must catch up first, so the watcher thread switches.
      if (!isPublished) {
        Switchover.switchReaders(log, store, processor.manifest);
      }
      DataLossDetector.checkAgainstLog(log, store, processor.manifest);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (CompletionException e) {
      throw e.getCause() instanceof Unusable unusable ? unusable : e;
    }
    processor.applyManifest(processor.manifest);
    processor.watcher.setDaemon(true);
    processor.watcher.start();
    processor.kafkaProbe.start(() -> processor.manifest.active());
    return processor;
  }

  private Processor(EventLog log, NamespaceStore store, Options options) {
    this.log = log;
    this.store = store;
    this.options = options;
    relayTrimmer = new RelayTrimmer(log, store);
    refillMonitor = new RefillMonitor(log, store);
    kafkaProbe = new KafkaProbe(log, store);
    binding = new ViewBinding(log, store);
    manifest = log.fetchManifest();
  }

  /**
   * Returns why this processor does not consume, or empty if it does, even with no shard assigned.
   * Queries Redis and Kafka, and throws if either is unavailable.
   */
  public Optional<String> findNotReadyReason() {
    store.fetchPublishedGeneration().join();
    log.fetchClusterId();
    return consumer != null
        ? Optional.empty()
        : Optional.of(Objects.requireNonNullElse(lastWarning, "the consumer is not running"));
  }

  private void watchManifest() {
    try {
      while (true) {
        Thread.sleep(MANIFEST_POLL_INTERVAL.toMillis());
        try {
          Manifest latest = log.fetchManifest();
          applyManifest(latest);
          refillMonitor.pollMarker(latest.active());
          if (isBehindRelay()) {
            GenerationReplacer.replaceIfBehindRelay(log, store, latest);
          }
          Switchover.switchReaders(log, store, latest);
          log.describeReplication(latest.active())
              .ifPresent(new ReplicationReport(store)::writeReplication);
          relayTrimmer.trimPeriodically(latest);
        } catch (RuntimeException e) {
          warnIfChanged(String.valueOf(Futures.unwrapCause(e)));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Consumes for the generation of {@code latest}, or halts all its shards if a topic was
   * recreated.
   */
  private void applyManifest(Manifest latest) {
    Optional<String> change = log.detectTopicChange(latest);
    updateConsumer(latest, change.isEmpty() && mayJoinGroup(latest));
    if (change.isPresent()) {
      Generation generation = latest.active();
      Futures.invokeAll(
              generation.settings().getShardCount(),
              shard -> store.haltShard(generation, shard, change.get()))
          .join();
      warnIfChanged("Every shard has halted: " + change.get());
    }
  }

  /**
   * Returns false while processors that write to another Redis consume for {@code latest}. Restores
   * the view id in an emptied Redis, or adopts the one that another process stored first.
   */
  private boolean mayJoinGroup(Manifest latest) {
    String storedViewId = store.ensureViewId(viewId);
    if (!storedViewId.equals(viewId)) {
      updateConsumer(latest, false);
      viewId = storedViewId;
    }
    if (isConsuming(latest)) {
      return true;
    }
    Optional<String> error =
        binding.detectForeignProcessor(latest.active(), storedViewId, options.instanceId());
    error.ifPresent(this::warnIfChanged);
    return error.isEmpty();
  }

  private synchronized boolean isConsuming(Manifest latest) {
    return consumer != null && latest.equals(manifest);
  }

  private synchronized void updateConsumer(Manifest latest, boolean shouldRun) {
    if (consumer != null && !(shouldRun && latest.equals(manifest))) {
      consumer.close();
      consumer = null;
    }
    manifest = latest;
    if (consumer == null && shouldRun && !closed) {
      consumer =
          GenerationConsumer.start(
              log.getKafkaAccess(), store, latest, options, ProcessingListener.NONE);
    }
  }

  private synchronized boolean isBehindRelay() {
    return consumer != null && consumer.isBehindRelay();
  }

  private void warnIfChanged(String message) {
    if (!message.equals(lastWarning) && !Thread.currentThread().isInterrupted()) {
      LOG.warn("{}", message);
    }
    lastWarning = message;
  }

  @Override
  public synchronized void close() {
    closed = true;
    watcher.interrupt();
    refillMonitor.close();
    kafkaProbe.close();
    updateConsumer(manifest, false);
  }
}
