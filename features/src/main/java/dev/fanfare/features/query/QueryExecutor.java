package dev.fanfare.features.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.events.Generation;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.NotReadyException;
import dev.fanfare.store.RefillMarker;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.RequestCoalescer;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Executes queries on the active generation. A query sees every commit that completed before it was
 * submitted: each batch of queries first validates the generation and, if any is cacheable, the
 * shards' commit tokens. Create one executor per store and reuse it, because it owns the caches. It
 * does not need to be closed.
 */
public final class QueryExecutor {
  /**
   * A query that takes longer rechecks its generation. This is well below the delay before a
   * rebuild deletes the previous generation's keys.
   */
  private static final long MAX_UNCONFIRMED_READ_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private static final byte[] COMMIT_TOKEN_FIELD = "stamp".getBytes(UTF_8);

  /** A query result that can be cached because it reports its size. */
  public interface CacheableResult {
    long bytes();
  }

  /**
   * One submitted query. It runs again only if the generation or its hidden users have changed
   * since it started.
   */
  private static final class QueryExecution<T> {
    /** The cache key; null if the result is not cached. */
    final @Nullable Object key;

    private final Function<QueryResultCache, CompletableFuture<T>> query;
    private @Nullable FeatureQueries startedWith;
    private long startedAtRevision;
    private @Nullable CompletableFuture<T> result;

    QueryExecution(@Nullable Object key, Function<QueryResultCache, CompletableFuture<T>> query) {
      this.key = key;
      this.query = query;
    }

    CompletableFuture<T> executeWith(QueryResultCache cache) {
      long revision = cache.getQueries().hiddenUsers().getRevision();
      if (result == null
          || !cache.getQueries().equals(startedWith)
          || revision != startedAtRevision) {
        startedAtRevision = revision;
        startedWith = cache.getQueries();
        result = completedFuture(cache).thenCompose(query);
      }
      return result;
    }
  }

  private final NamespaceStore store;
  private final RefillMarker refillMarker;
  private final HeapBudget heapBudget;
  private final Executor workers = new ForkJoinPool();
  private final CacheBypass bypass = new CacheBypass();
  private final RequestCoalescer<QueryExecution<?>, QueryResultCache> validations =
      new RequestCoalescer<>(this::validateCache);

  /** The cache of the latest known version. Only the one validation in progress writes it. */
  private volatile @Nullable QueryResultCache latestCache;

  /** Creates an executor for a process in which nothing else needs a share of the heap. */
  public QueryExecutor(NamespaceStore store) {
    this(store, HeapBudget.ofMaxHeap());
  }

  public QueryExecutor(NamespaceStore store, HeapBudget heapBudget) {
    this.store = store;
    refillMarker = new RefillMarker(store);
    this.heapBudget = heapBudget;
  }

  /**
   * Executes {@code query}. The future fails with {@link NotReadyException} if no processor has
   * run, or while Redis is being refilled.
   */
  public <T> CompletableFuture<T> execute(Query<T> query) {
    return submit(null, cache -> query.execute(cache.getQueries()));
  }

  /**
   * Executes {@code query} like {@link #execute}, but queries with an equal {@code key} share one
   * result until a shard commits.
   */
  public <T extends CacheableResult> CompletableFuture<T> executeCached(
      Object key, Query<T> query) {
    return submit(key, cache -> cache.getOrCompute(key, query));
  }

  private <T> CompletableFuture<T> submit(
      @Nullable Object key, Function<QueryResultCache, CompletableFuture<T>> query) {
    long startNanos = System.nanoTime();
    QueryExecution<T> execution = new QueryExecution<>(key, query);
    return validations
        .submit(execution)
        .thenCompose(
            cache ->
                execution
                    .executeWith(cache)
                    .thenCompose(
                        result ->
                            System.nanoTime() - startNanos < MAX_UNCONFIRMED_READ_NANOS
                                ? completedFuture(result)
                                : confirmGeneration(cache, result, () -> submit(key, query))));
  }

  /**
   * Returns {@code result} if the generation of {@code cache} is still active, or calls {@code
   * retry}, because a rebuild may have deleted the keys during a slow query.
   */
  private <T> CompletableFuture<T> confirmGeneration(
      QueryResultCache cache, T result, Supplier<CompletableFuture<T>> retry) {
    return refillMarker
        .fetchReadableGeneration()
        .thenCompose(
            generation ->
                generation.equals(cache.getQueries().reader().getGeneration())
                    ? completedFuture(result)
                    : retry.get());
  }

  /**
   * Returns the cache that is valid for {@code executions}. The active generation, its refill
   * marker, and the commit tokens and hidden users of the last known generation are fetched in one
   * round trip.
   */
  private CompletableFuture<QueryResultCache> validateCache(List<QueryExecution<?>> executions) {
    CompletableFuture<Generation> activeGeneration = refillMarker.fetchReadableGeneration();
    QueryResultCache previous = latestCache;
    return (previous == null
            ? activeGeneration.thenCompose(this::createInitialCache)
            : revalidateCache(previous, activeGeneration, executions))
        .whenComplete(
            (cache, failure) -> {
              if (failure == null) {
                latestCache = cache;
              } else {
                store.getConnection().reconnectIfStale(Futures.unwrapCause(failure));
              }
            });
  }

  /** Creates a cache without commit tokens, which is thus replaced by the next token check. */
  private CompletableFuture<QueryResultCache> createInitialCache(Generation generation) {
    FeatureQueries queries =
        FeatureQueries.of(
            new GenerationReader(store.getConnection(), generation, workers, heapBudget));
    return queries
        .hiddenUsers()
        .refresh()
        .thenApply(done -> new QueryResultCache(queries, List.of()));
  }

  /**
   * Returns {@code previous} if its version is still current, or else a new cache.
   *
   * <p>Queries start during the validation, which saves a round trip, unless they can use a cache
   * that the commit tokens may confirm.
   */
  private CompletableFuture<QueryResultCache> revalidateCache(
      QueryResultCache previous,
      CompletableFuture<Generation> activeGeneration,
      List<QueryExecution<?>> executions) {
    FeatureQueries queries = previous.getQueries();
    boolean anyCacheable = executions.stream().anyMatch(execution -> execution.key != null);
    boolean checksTokens = anyCacheable && !bypass.isActive();
    QueryResultCache cache =
        anyCacheable && !checksTokens ? new QueryResultCache(queries, List.of()) : previous;
    CompletableFuture<QueryResultCache> tokenCheck =
        checksTokens
            ? fetchCommitTokens(queries)
                .thenApply(current -> selectCache(cache, current, executions))
            : completedFuture(cache);
    CompletableFuture<?> hiddenUsersRefresh = queries.hiddenUsers().refresh();
    for (QueryExecution<?> execution : executions) {
      if (execution.key == null || !checksTokens) {
        var unused = execution.executeWith(cache);
      }
    }
    return activeGeneration
        .thenCombine(hiddenUsersRefresh, (generation, done) -> generation)
        .thenCompose(
            generation ->
                generation.equals(queries.reader().getGeneration())
                    ? tokenCheck.thenApply(QueryResultCache::withCurrentHiddenUsers)
                    : createInitialCache(generation));
  }

  /** Returns {@code cache} with its results if it has the version of {@code current}. */
  private QueryResultCache selectCache(
      QueryResultCache cache, QueryResultCache current, List<QueryExecution<?>> executions) {
    if (!current.hasSameVersionAs(cache)) {
      bypass.recordInvalidation();
      return current;
    }
    if (executions.stream().anyMatch(it -> it.key != null && cache.containsKey(it.key))) {
      bypass.recordHit();
    }
    return cache;
  }

  private CompletableFuture<QueryResultCache> fetchCommitTokens(FeatureQueries queries) {
    GenerationReader reader = queries.reader();
    return Futures.invokeAll(
            reader.getShardCount(),
            shard ->
                store
                    .getConnection()
                    .getCommands()
                    .hget(reader.getShardKeys(shard).getMetadataKey(), COMMIT_TOKEN_FIELD)
                    .handle(QueryExecutor::decodeCommitToken))
        .thenApply(tokens -> new QueryResultCache(queries, tokens));
  }

  /**
   * Decodes a shard's commit token. After a {@code failure} it returns a random token, because the
   * shard may have committed; queries that read only other shards can still succeed.
   */
  private static String decodeCommitToken(byte @Nullable [] token, @Nullable Throwable failure) {
    if (failure != null) {
      return UUID.randomUUID().toString();
    }
    return token == null ? "" : new String(token, UTF_8);
  }
}
