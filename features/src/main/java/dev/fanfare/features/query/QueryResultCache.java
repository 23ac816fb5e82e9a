package dev.fanfare.features.query;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Caches query results for one version of the data: one generation, one commit token per shard, and
 * one date and hour. A result whose query started at that version is valid until the version
 * changes.
 */
final class QueryResultCache {

  private static final int OVERHEAD_BYTES_PER_RESULT = 1024;

  private final FeatureQueries queries;
  private final List<String> commitTokens;
  private final List<Long> currentBuckets;
  private final long hiddenUsersRevision;
  private final Map<Object, CompletableFuture<?>> results = new ConcurrentHashMap<>();
  private final AtomicLong usedBytes = new AtomicLong();

  QueryResultCache(FeatureQueries queries, List<String> commitTokens) {
    this.queries = queries;
    this.commitTokens = commitTokens;
    currentBuckets = queries.boards().listCurrentIndexes();
    hiddenUsersRevision = queries.hiddenUsers().getRevision();
  }

  FeatureQueries getQueries() {
    return queries;
  }

  /** Returns this cache, or an empty one if the hidden users have changed since it was created. */
  QueryResultCache withCurrentHiddenUsers() {
    return hiddenUsersRevision == queries.hiddenUsers().getRevision()
        ? this
        : new QueryResultCache(queries, commitTokens);
  }

  boolean containsKey(Object key) {
    return results.containsKey(key);
  }

  boolean hasSameVersionAs(QueryResultCache previous) {
    return queries.equals(previous.queries)
        && commitTokens.equals(previous.commitTokens)
        && currentBuckets.equals(previous.currentBuckets);
  }

  @SuppressWarnings("unchecked") // Equal keys identify the same query, and thus the same type T.
  <T extends QueryExecutor.CacheableResult> CompletableFuture<T> getOrCompute(
      Object key, Query<T> query) {
    CompletableFuture<T> result = new CompletableFuture<>();
    CompletableFuture<?> existing = results.putIfAbsent(key, result);
    if (existing != null) {
      return (CompletableFuture<T>) existing;
    }
    var unused =
        completedFuture(queries)
            .thenCompose(query::execute)
            .whenComplete(
                (value, failure) -> {
                  if (failure == null) {
                    evictIfFull(value.bytes());
                    result.complete(value);
                  } else {
                    results.remove(key);
                    result.completeExceptionally(failure);
                  }
                });
    return result;
  }

  /**
   * Adds {@code resultBytes} to the size, and evicts all completed results if it then exceeds the
   * limit. Frequently requested results are soon cached again.
   */
  private void evictIfFull(long resultBytes) {
    long maxBytes = queries.reader().getHeapBudget().getResultCacheBytes();
    if (usedBytes.addAndGet(OVERHEAD_BYTES_PER_RESULT + resultBytes) > maxBytes) {
      usedBytes.set(0);
      results.values().removeIf(CompletableFuture::isDone);
    }
  }
}
