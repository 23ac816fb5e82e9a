package dev.fanfare.store.status;

import dev.fanfare.events.Code;
import dev.fanfare.events.Json;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.ShardKeys;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Reads the outcomes of the events that a sender tagged with one correlation id. The result is
 * complete only after a sync.
 */
public final class RequestOutcomeReader {
  /** A request's totals, and at most the requested number of rejections, ordered by event index. */
  public record RequestOutcomes(OutcomeTotals totals, List<RejectionDetail> rejections) {}

  public record RejectionDetail(long index, Code code, String message) {}

  private final NamespaceStore store;

  public RequestOutcomeReader(NamespaceStore store) {
    this.store = store;
  }

  /** Returns the outcomes for {@code correlationId} and deletes them from Redis. */
  public CompletableFuture<RequestOutcomes> fetchAndDelete(long correlationId) {
    return store
        .fetchActiveGeneration()
        .thenCompose(
            generation ->
                Futures.invokeAll(
                    generation.settings().getShardCount(),
                    shard -> fetchAndDelete(new ShardKeys(generation, shard), correlationId)))
        .thenApply(
            shards ->
                new RequestOutcomes(
                    shards.stream()
                        .map(RequestOutcomes::totals)
                        .reduce(OutcomeTotals.NONE, OutcomeTotals::plus),
                    shards.stream()
                        .flatMap(shard -> shard.rejections().stream())
                        .sorted(Comparator.comparingLong(RejectionDetail::index))
                        .toList()));
  }

  private CompletableFuture<RequestOutcomes> fetchAndDelete(ShardKeys keys, long correlationId) {
    var redis = store.getConnection().getCommands();
    return redis
        .hgetall(keys.getOutcomesKey(correlationId))
        .thenCombine(
            redis.lrange(keys.getRejectionsKey(correlationId), 0, -1),
            (counts, rejections) -> {
              if (!counts.isEmpty()) {
                // Delete only after the read, which may be resent. If the UNLINK is lost, the TTL
                // applies.
                var unused =
                    redis.unlink(
                        keys.getOutcomesKey(correlationId), keys.getRejectionsKey(correlationId));
              }
              return new RequestOutcomes(
                  OutcomeCounter.parseTotals(counts),
                  rejections.stream().map(json -> Json.read(json, RejectionDetail.class)).toList());
            })
        .toCompletableFuture();
  }
}
