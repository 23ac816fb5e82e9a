package dev.fanfare.features.posts;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.RequestCoalescer;
import dev.fanfare.store.read.ShardedHashReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Renders posts from their bodies, and caches each until it is edited. Loads are coalesced, so only
 * one batch of unrendered bodies is on the heap regardless of the number of queries.
 */
final class RenderedPostCache {
  private static final int MAX_BODIES_PER_BATCH = 128;

  /** A request for the body of post {@code id}. {@code renderedState} was read before the body. */
  record BodyRequest(String id, RenderedPostState renderedState) {}

  private final GenerationReader reader;
  private final ShardedHashReader bodies;
  private final Cache<String, RenderedPost> cache;
  private final RequestCoalescer<List<BodyRequest>, Map<String, RenderedPost>> coalescer =
      new RequestCoalescer<>(this::fetchBatch, List::size, MAX_BODIES_PER_BATCH);

  RenderedPostCache(GenerationReader reader, long cacheBytes) {
    this.reader = reader;
    bodies = new ShardedHashReader(reader, PostSchema.BODIES);
    cache =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(cacheBytes)
            .weigher((String id, RenderedPost post) -> post.estimateHeapBytes())
            .build();
  }

  /** Returns the cached post, which may be stale, or null on a cache miss. */
  @Nullable RenderedPost getIfPresent(String id) {
    return cache.getIfPresent(id);
  }

  /**
   * Caches and returns {@code cached} with {@code renderedState}. Returns null if {@code cached} is
   * null or has a different body version.
   */
  @Nullable RenderedPost updateState(
      @Nullable RenderedPost cached, RenderedPostState renderedState) {
    if (cached == null || cached.getState().bodyVersion() != renderedState.state().bodyVersion()) {
      return null;
    }
    return cachePost(cached.withState(renderedState));
  }

  /**
   * Loads and renders {@code posts}. The result maps post ids to posts, omits those that no longer
   * have a body, and may contain the posts of coalesced queries.
   */
  CompletableFuture<Map<String, RenderedPost>> loadPosts(List<BodyRequest> posts) {
    return posts.isEmpty() ? completedFuture(Map.of()) : coalescer.submit(posts);
  }

  private CompletableFuture<Map<String, RenderedPost>> fetchBatch(
      List<List<BodyRequest>> requestLists) {
    Map<String, RenderedPostState> statesById = new HashMap<>();
    requestLists.forEach(
        posts -> posts.forEach(post -> statesById.put(post.id(), post.renderedState())));
    return bodies
        .fetchValues(List.copyOf(statesById.keySet()))
        .thenCompose(
            stored -> {
              long bytes = stored.values().stream().mapToLong(body -> body.length).sum();
              return CompletableFuture.supplyAsync(
                  () -> renderPosts(statesById, stored), reader.selectExecutor(bytes));
            });
  }

  /**
   * Renders and caches the {@code stored} bodies. Each state was read before its body, so a body is
   * never older than the version under which it is cached.
   */
  private Map<String, RenderedPost> renderPosts(
      Map<String, RenderedPostState> statesById, Map<String, byte[]> stored) {
    Map<String, RenderedPost> posts = new HashMap<>();
    statesById.forEach(
        (id, renderedState) -> {
          byte[] body = stored.get(id);
          if (body != null) {
            posts.put(
                id,
                cachePost(
                    RenderedPost.of(id, PostSchema.BODIES.getCodec().decode(body), renderedState)));
          }
        });
    return posts;
  }

  private RenderedPost cachePost(RenderedPost post) {
    cache.put(post.getId(), post);
    return post;
  }
}
