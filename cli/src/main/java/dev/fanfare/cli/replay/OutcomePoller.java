package dev.fanfare.cli.replay;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanfare.events.Unusable;
import dev.fanfare.features.Features;
import dev.fanfare.log.EventLog;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.Heartbeat;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.status.RequestOutcomeReader;
import dev.fanfare.store.status.StatusQuery;
import dev.fanfare.store.status.StatusQuery.PipelineStatus;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Waits until a replay's events are readable and fetches their outcomes. Fails if the processors
 * make no progress for {@code stallTimeout}.
 */
final class OutcomePoller {
  private static final Duration NO_TIMEOUT = Duration.ofDays(365);
  private static final long POLL_INTERVAL_MILLIS = 500;

  private final EventLog log;
  private final NamespaceStore store;
  private final Duration stallTimeout;

  OutcomePoller(EventLog log, NamespaceStore store, Duration stallTimeout) {
    this.log = log;
    this.store = store;
    this.stallTimeout = stallTimeout;
  }

  RequestOutcomeReader.RequestOutcomes awaitOutcomes(
      long correlationId, ProgressReporter progress) {
    CompletableFuture<Void> sync =
        Features.createSyncBarrier(store, log::listEndOffsets).await(NO_TIMEOUT);
    try {
      PipelineStatus previous = null;
      long lastProgressNanos = System.nanoTime();
      while (!pollCompletion(sync)) {
        PipelineStatus status = new StatusQuery(store).fetchStatus().join();
        progress.reportWaiting(Objects.requireNonNullElse(status.reason(), describeLag(status)));
        if (status.ready() && (previous == null || hasProgressed(previous, status))) {
          lastProgressNanos = System.nanoTime();
        } else if (System.nanoTime() - lastProgressNanos > stallTimeout.toNanos()) {
          throw createNotReadableException(
              Objects.requireNonNullElse(
                  status.reason(),
                  "the processors made no progress for "
                      + stallTimeout.toSeconds()
                      + " s (--timeout)"));
        }
        previous = status;
      }
      return new RequestOutcomeReader(store).fetchAndDelete(correlationId).join();
    } finally {
      sync.cancel(false);
    }
  }

  private static boolean pollCompletion(CompletableFuture<Void> sync) {
    try {
      return sync.thenApply(done -> true)
          .completeOnTimeout(false, POLL_INTERVAL_MILLIS, MILLISECONDS)
          .join();
    } catch (CompletionException e) {
      throw createNotReadableException(String.valueOf(Futures.unwrapCause(e).getMessage()));
    }
  }

  private static boolean hasProgressed(PipelineStatus previous, PipelineStatus current) {
    return !describeLag(previous).equals(describeLag(current))
        || !Objects.equals(previous.totals(), current.totals());
  }

  private static String describeLag(PipelineStatus status) {
    Heartbeat.Lag lag = status.lag();
    return (lag == null ? "events" : ReplaySummary.formatCount(lag.events(), "event"))
        + " to apply";
  }

  private static Unusable createNotReadableException(String reason) {
    return new Unusable("the events are safely in Kafka, but not readable yet: " + reason);
  }
}
