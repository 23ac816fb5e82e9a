package dev.fanfare.features.posts;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.events.Settings;
import dev.fanfare.features.visibility.VisibilityFilter;
import dev.fanfare.store.read.MemoryLimiter;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.ShardedHashReader;
import dev.fanfare.store.read.SortedSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves post ids for one query, in two steps: {@link #filterLive} reads the post states, then
 * {@link #loadPage} loads the bodies of the posts on the page. States are always read from Redis; a
 * body is served from the cache until it is edited.
 */
public final class PostLoader {
  private static final int POSTS_PER_CHUNK = 64;

  /**
   * The resources that all loaders share. One page may acquire at most {@code maxPageBytes} from
   * {@code memoryLimiter}.
   */
  record SharedResources(
      Settings settings,
      ShardedHashReader states,
      RenderedPostCache cache,
      MemoryLimiter memoryLimiter,
      long maxPageBytes) {}

  /** A live post's state, and the rendered {@code post} if its current body is cached. */
  private record LookupResult(RenderedPostState renderedState, @Nullable RenderedPost post) {}

  private final SharedResources resources;
  private final Map<String, LookupResult> lookupResults = new HashMap<>(64);
  private final VisibilityFilter visibility;
  private long acquiredBytes;

  /** True once a repost has been looked up. Other pages skip all work for originals. */
  private boolean hasReposts;

  PostLoader(SharedResources resources, VisibilityFilter visibility) {
    this.visibility = visibility;
    this.resources = resources;
  }

  /** Returns the entries of {@code ids} that are live and visible posts. */
  public SortedSource filterSource(SortedSource ids) {
    return visibility.getHiddenUsers().isEmpty()
        ? ids.filter(this::filterLive)
        : ids.filterWithOverfetch(this::filterLive);
  }

  /** Returns the {@code entries} that are live and visible posts. Calls must not overlap. */
  public CompletableFuture<List<ScoredMember>> filterLive(List<ScoredMember> entries) {
    return resources
        .states()
        .fetchValues(ScoredMember.toMembers(entries))
        .thenCompose(
            stored -> {
              List<ScoredMember> live = new ArrayList<>(entries.size());
              for (ScoredMember entry : entries) {
                byte[] storedState = stored.get(entry.member());
                if (storedState != null && recordIfLive(entry.member(), storedState)) {
                  live.add(entry);
                }
              }
              CompletableFuture<List<ScoredMember>> visible =
                  visibility.filterByUser(live, this::getAuthor);
              return hasReposts && visibility.hasViewer()
                  ? visible.thenCompose(this::removeExcludedReposts)
                  : visible;
            });
  }

  /** Removes the reposts of posts whose author a block or a mute hides from the viewer. */
  private CompletableFuture<List<ScoredMember>> removeExcludedReposts(List<ScoredMember> entries) {
    List<String> originalIds = listOriginalIds(entries);
    return resources
        .states()
        .fetchValues(originalIds)
        .thenCompose(stored -> findExcludedPosts(originalIds, stored))
        .thenApply(
            excludedIds ->
                entries.stream()
                    .filter(entry -> !excludedIds.contains(getState(entry).relations().repostOf()))
                    .toList());
  }

  /** Returns the {@code ids} that are live in {@code storedStates} and whose author is excluded. */
  private CompletableFuture<Set<String>> findExcludedPosts(
      List<String> ids, Map<String, byte[]> storedStates) {
    List<Map.Entry<String, String>> authorsById = new ArrayList<>();
    Set<String> excludedIds = new HashSet<>();
    for (String id : ids) {
      byte[] stored = storedStates.get(id);
      String author = stored == null ? null : PostSchema.STATES.getCodec().decode(stored).user();
      if (author != null) {
        authorsById.add(Map.entry(id, author));
        excludedIds.add(id);
      }
    }
    return visibility
        .filterExcluded(authorsById, Map.Entry::getValue)
        .thenApply(
            visible -> {
              visible.forEach(entry -> excludedIds.remove(entry.getKey()));
              return excludedIds;
            });
  }

  /** Lists the distinct posts that {@code entries} repost. */
  private List<String> listOriginalIds(List<ScoredMember> entries) {
    return entries.stream()
        .flatMap(entry -> Stream.ofNullable(getState(entry).relations().repostOf()))
        .distinct()
        .toList();
  }

  private boolean recordIfLive(String id, byte[] stored) {
    RenderedPost cached = resources.cache().getIfPresent(id);
    if (cached != null && Arrays.equals(cached.getRenderedState().stored(), stored)) {
      recordLookup(id, new LookupResult(cached.getRenderedState(), cached));
      return true;
    }
    RenderedPostState renderedState = RenderedPostState.of(stored, resources.settings());
    if (renderedState.state().live()) {
      recordLookup(
          id,
          new LookupResult(renderedState, resources.cache().updateState(cached, renderedState)));
    }
    return renderedState.state().live();
  }

  private void recordLookup(String id, LookupResult lookup) {
    lookupResults.put(id, lookup);
    hasReposts |= lookup.renderedState().state().relations().repostOf() != null;
  }

  /** Returns the state of {@code entry}, which {@link #filterLive} must have returned. */
  public PostState getState(ScoredMember entry) {
    return getLookupResult(entry.member()).renderedState().state();
  }

  /** Returns the author of {@code entry}, which {@link #filterLive} must have returned. */
  public String getAuthor(ScoredMember entry) {
    return requireNonNull(getState(entry).user());
  }

  /**
   * Loads the posts of {@code page}, whose entries {@link #filterLive} must have returned. Posts
   * deleted since then are omitted, and a repost gets its original. The future fails with {@link
   * PageTooLargeException} or {@link MemoryLimiter.MemoryLimitExceededException} instead of
   * exhausting the heap.
   */
  public CompletableFuture<Page<RenderedPost>> loadPage(Page<ScoredMember> page) {
    return findVisibleOriginals(page.items())
        .thenCompose(
            originalIds ->
                loadRemaining(
                    ScoredMember.toMembers(page.items()),
                    originalIds,
                    new ArrayList<>(page.items().size())))
        .whenComplete((posts, failure) -> resources.memoryLimiter().release(acquiredBytes))
        .thenApply(page::withItems);
  }

  /**
   * Returns the id of the original of each of {@code entries} that reposts a live and visible post,
   * by the repost's id.
   */
  private CompletableFuture<Map<String, String>> findVisibleOriginals(List<ScoredMember> entries) {
    if (!hasReposts) {
      return completedFuture(Map.of());
    }
    return filterLive(listOriginalIds(entries).stream().map(id -> new ScoredMember(0, id)).toList())
        .thenApply(
            visible -> {
              Set<String> visibleIds = new HashSet<>(ScoredMember.toMembers(visible));
              Map<String, String> originalIds = new HashMap<>();
              for (ScoredMember entry : entries) {
                String originalId = getState(entry).relations().repostOf();
                if (originalId != null && visibleIds.contains(originalId)) {
                  originalIds.put(entry.member(), originalId);
                }
              }
              return originalIds;
            });
  }

  private CompletableFuture<List<RenderedPost>> loadRemaining(
      List<String> remainingIds, Map<String, String> originalIds, List<RenderedPost> posts) {
    List<String> ids = remainingIds.subList(0, Math.min(POSTS_PER_CHUNK, remainingIds.size()));
    List<RenderedPostCache.BodyRequest> cacheMisses = new ArrayList<>();
    for (String id : ids) {
      addIfUncached(id, cacheMisses);
      String originalId = originalIds.get(id);
      if (originalId != null) {
        addIfUncached(originalId, cacheMisses);
      }
    }
    return resources
        .cache()
        .loadPosts(cacheMisses)
        .thenCompose(
            fetched -> {
              appendPosts(ids, originalIds, fetched, posts);
              return ids.size() == remainingIds.size()
                  ? completedFuture(posts)
                  : loadRemaining(
                      remainingIds.subList(ids.size(), remainingIds.size()), originalIds, posts);
            });
  }

  private void addIfUncached(String id, List<RenderedPostCache.BodyRequest> cacheMisses) {
    LookupResult lookup = getLookupResult(id);
    if (lookup.post() == null) {
      cacheMisses.add(new RenderedPostCache.BodyRequest(id, lookup.renderedState()));
    }
  }

  private void appendPosts(
      List<String> ids,
      Map<String, String> originalIds,
      Map<String, RenderedPost> fetched,
      List<RenderedPost> posts) {
    long bytes = acquiredBytes;
    for (String id : ids) {
      RenderedPost post = findPost(id, fetched);
      if (post != null) {
        if (post.getState().relations().repostOf() != null) {
          String originalId = originalIds.get(id);
          post = post.withOriginal(originalId == null ? null : findPost(originalId, fetched));
        }
        bytes += post.getJsonSize(true);
        if (bytes > resources.maxPageBytes()) {
          throw new PageTooLargeException(posts.size());
        }
        posts.add(post);
      }
    }
    resources.memoryLimiter().acquire(bytes - acquiredBytes);
    acquiredBytes = bytes;
  }

  /**
   * Returns the cached or {@code fetched} post, or null if it has been deleted since its lookup.
   */
  private @Nullable RenderedPost findPost(String id, Map<String, RenderedPost> fetched) {
    LookupResult lookup = getLookupResult(id);
    if (lookup.post() != null) {
      return lookup.post();
    }
    RenderedPost post = fetched.get(id);
    // A coalesced query may have rendered the post with an older state.
    return post == null ? null : post.withState(lookup.renderedState());
  }

  private LookupResult getLookupResult(String id) {
    return requireNonNull(lookupResults.get(id));
  }
}
