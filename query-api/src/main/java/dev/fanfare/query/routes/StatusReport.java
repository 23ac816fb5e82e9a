package dev.fanfare.query.routes;

import dev.fanfare.events.Generation;
import dev.fanfare.features.visibility.PendingErasures;
import dev.fanfare.store.status.StatusQuery;
import dev.fanfare.store.status.StatusQuery.PipelineStatus;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status} and {@code /metrics} report.
 *
 * @param erasures null if they cannot be read from Redis
 */
public record StatusReport(PipelineStatus pipeline, @Nullable PendingErasures erasures) {
  /** Fetches the report of the active generation. Never fails. */
  public static CompletableFuture<StatusReport> fetch(StatusQuery statusQuery) {
    return statusQuery
        .fetchStatus()
        .thenCompose(
            status -> {
              Generation generation = status.generation();
              return generation == null
                  ? CompletableFuture.completedFuture(new StatusReport(status, null))
                  : PendingErasures.fetch(statusQuery.getStore().getConnection(), generation)
                      .handle((erasures, failure) -> new StatusReport(status, erasures));
            });
  }
}
