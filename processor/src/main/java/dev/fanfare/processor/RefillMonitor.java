package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.features.Features;
import dev.fanfare.log.EventLog;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.RefillMarker;
import dev.fanfare.store.status.SyncBarrier;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Clears a generation's {@link RefillMarker} once its view has reached the log's end as of some
 * time after the marker was set, which includes all that was served before.
 */
final class RefillMonitor implements AutoCloseable {
  private static final Duration NO_TIMEOUT = Duration.ofDays(365);

  private final NamespaceStore store;
  private final RefillMarker marker;
  private final SyncBarrier syncBarrier;
  private @Nullable String awaitedToken;
  private CompletableFuture<Void> sync = CompletableFuture.completedFuture(null);

  RefillMonitor(EventLog log, NamespaceStore store) {
    this.store = store;
    marker = new RefillMarker(store);
    syncBarrier = Features.createSyncBarrier(store, log::listEndOffsets);
  }

  /**
   * Starts waiting for the refill of {@code generation} if it is marked. Once it is published, also
   * clears the markers of other generations.
   */
  void pollMarker(Generation generation) {
    Map<String, String> tokens = new HashMap<>(marker.fetchTokens().join());
    awaitRefill(generation, tokens.remove(generation.id()));
    if (!tokens.isEmpty() && store.fetchActiveGeneration().join().equals(generation)) {
      tokens.forEach((id, token) -> marker.clearMarker(id, token).join());
    }
  }

  private synchronized void awaitRefill(Generation generation, @Nullable String token) {
    if (Objects.equals(token, awaitedToken) && !sync.isDone()) {
      return;
    }
    sync.cancel(false);
    awaitedToken = token;
    if (token != null) {
      sync = syncBarrier.await(generation, NO_TIMEOUT);
      // After a failure the marker remains, so the next poll waits again.
      var unused = sync.thenCompose(done -> marker.clearMarker(generation.id(), token));
    }
  }

  @Override
  public synchronized void close() {
    sync.cancel(false);
  }
}
