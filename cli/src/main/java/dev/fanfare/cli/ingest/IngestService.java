package dev.fanfare.cli.ingest;

import dev.fanfare.events.Settings;
import dev.fanfare.events.Unusable;
import dev.fanfare.gateway.metrics.Scrape;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.IngestOffsetStore;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one instance of a job on its own thread, and starts a new session after a Kafka failure. */
public final class IngestService implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(IngestService.class);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

  /** Bounds the transactions in progress, and so the memory of their batches. */
  private static final int COPIER_THREAD_COUNT = 8;

  private final IngestJob job;
  private final Duration sessionTimeout;
  private final SourceTopic source;
  private final IngestTarget target;
  private final IngestMetrics metrics;
  private final ExecutorService executor = Executors.newFixedThreadPool(COPIER_THREAD_COUNT);
  private final CompletableFuture<Void> termination = new CompletableFuture<>();
  private volatile boolean stopRequested;

  /** The failure that ended the last session; null once a later session has polled. */
  private volatile @Nullable String lastError;

  /** Throws {@link Unusable} if the source topic is unavailable. */
  public IngestService(IngestJob job, EventLog log, Settings settings, Duration sessionTimeout) {
    this.job = job;
    this.sessionTimeout = sessionTimeout;
    source = new SourceTopic(job);
    try {
      if (log.fetchManifest().topicIds().containsValue(source.fetchTopicId())
          || (job.topic().equals(log.getNamespace().rejectsTopic())
              && job.source().bootstrap().equals(log.getKafkaAccess().bootstrap()))) {
        throw new IllegalArgumentException(
            "--topic "
                + job.topic()
                + " belongs to this namespace, so its events would be copied forever");
      }
      target = new IngestTarget(log, settings, new IngestOffsetStore(log));
      metrics = new IngestMetrics(source);
    } catch (RuntimeException e) {
      source.close();
      throw e;
    }
  }

  /** Starts copying. {@code failureHandler} receives a failure that a retry cannot resolve. */
  public void startCopying(Consumer<Throwable> failureHandler) {
    new Thread(
            () -> {
              try {
                runSessions();
              } catch (RuntimeException | Error e) {
                failureHandler.accept(e);
              } finally {
                termination.complete(null);
              }
            },
            "ingest")
        .start();
  }

  public Scrape collectMetrics() {
    return metrics.collectMetrics();
  }

  /**
   * Returns the failure that is being retried, if any. Throws {@link Unusable} if a cluster is
   * unavailable.
   */
  public Optional<String> findNotReadyReason() {
    // A poll does not fail while brokers are down, so both clusters are queried.
    source.fetchTopicId();
    target.log().fetchClusterId();
    return Optional.ofNullable(lastError);
  }

  private void runSessions() {
    while (!stopRequested) {
      try (IngestSession session =
          new IngestSession(job, source, target, metrics, executor, sessionTimeout)) {
        while (!stopRequested) {
          session.copyNextRecords();
          lastError = null;
        }
      } catch (KafkaException | Unusable | CompletionException e) {
        handleFailure(e);
        LockSupport.parkNanos(RETRY_DELAY.toNanos());
      }
    }
  }

  /** Logs {@code failure}, or throws if it is permanent. */
  private void handleFailure(RuntimeException failure) {
    Throwable cause =
        failure instanceof CompletionException
            ? Objects.requireNonNull(failure.getCause())
            : failure;
    if (!(cause instanceof KafkaException || cause instanceof Unusable)) {
      throw failure;
    }
    // Only the copiers run asynchronously, and they use only the namespace's cluster.
    Unusable translated =
        cause instanceof Unusable unusable
            ? unusable
            : failure instanceof CompletionException
                ? EventLog.translateException(target.log().getKafkaAccess(), cause)
                : source.translateException(failure);
    for (; cause != null; cause = cause.getCause()) {
      if (cause instanceof AuthenticationException
          || cause instanceof AuthorizationException
          || cause instanceof InvalidSessionTimeoutException) {
        throw translated;
      }
    }
    metrics.countFailure();
    lastError = translated.getMessage();
    LOG.warn("{}; retrying", translated.getMessage());
  }

  /** Stops after the transactions in progress. Requires {@link #startCopying}. */
  @Override
  public void close() {
    stopRequested = true;
    termination.join();
    executor.shutdown();

    source.close();
  }
}
