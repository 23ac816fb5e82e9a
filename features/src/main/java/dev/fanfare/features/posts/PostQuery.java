package dev.fanfare.features.posts;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.features.likes.LikeQuery;
import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.features.visibility.VisibilityFilter;
import dev.fanfare.features.voting.VoteSchema;
import dev.fanfare.store.read.ChunkedCalls;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.MemoryLimiter;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.ShardedHashReader;
import dev.fanfare.store.read.ShardedPackedReader;
import dev.fanfare.store.read.SortedSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Queries posts and post rankings. */
public final class PostQuery {
  private final GenerationReader reader;
  private final ShardedPackedReader<VoteSchema.Ballot> ballots;
  private final PostLoader.SharedResources resources;
  private final VisibilityFilter visibility;

  /** Creates a query that ignores bans and erasures. */
  public PostQuery(GenerationReader reader) {
    this(reader, new HiddenUsers(reader));
  }

  public PostQuery(GenerationReader reader, HiddenUsers hiddenUsers) {
    this(reader, hiddenUsers, reader.getPageLoadLimiter());
  }

  /** Creates a query whose loading pages share {@code pageLoadLimiter}. */
  PostQuery(GenerationReader reader, HiddenUsers hiddenUsers, MemoryLimiter pageLoadLimiter) {
    visibility = new VisibilityFilter(reader, hiddenUsers);
    this.reader = reader;
    ballots = new ShardedPackedReader<>(reader, VoteSchema.BALLOTS);
    resources =
        new PostLoader.SharedResources(
            reader.getSettings(),
            new ShardedHashReader(reader, PostSchema.STATES),
            new RenderedPostCache(reader, reader.getHeapBudget().getPostCacheBytes()),
            pageLoadLimiter,
            pageLoadLimiter.getMaxRequestBytes());
  }

  private PostQuery(PostQuery original, VisibilityFilter visibility) {
    reader = original.reader;
    ballots = original.ballots;
    resources = original.resources;
    this.visibility = visibility;
  }

  /**
   * Returns a copy, for a single query, that also applies the blocks and mutes of {@code viewer}.
   */
  public PostQuery withViewer(@Nullable String viewer) {
    return viewer == null ? this : new PostQuery(this, visibility.withViewer(viewer));
  }

  /** Creates a loader for a single query. */
  public PostLoader createLoader() {
    return new PostLoader(resources, visibility);
  }

  /**
   * Fetches a post, unless there is a block between its author and {@code viewer}. A mute is
   * ignored.
   */
  public CompletableFuture<Optional<RenderedPost>> findById(String id, @Nullable String viewer) {
    VisibilityFilter viewerFilter = visibility.withViewer(viewer);
    return findById(id)
        .thenCompose(
            post -> post.isEmpty() ? completedFuture(post) : applyBlocks(post.get(), viewerFilter));
  }

  /**
   * Returns {@code post} unless its author is blocked, and without its original if that post's
   * author is.
   */
  private static CompletableFuture<Optional<RenderedPost>> applyBlocks(
      RenderedPost post, VisibilityFilter viewerFilter) {
    Function<RenderedPost, CompletableFuture<Boolean>> checkBlocked =
        checked -> viewerFilter.isBlocked(Objects.requireNonNull(checked.getState().user()));
    RenderedPost original = post.getOriginal();
    return checkBlocked
        .apply(post)
        .thenCombine(
            original == null ? completedFuture(false) : checkBlocked.apply(original),
            (isBlocked, isOriginalBlocked) ->
                isBlocked
                    ? Optional.empty()
                    : Optional.of(isOriginalBlocked ? post.withOriginal(null) : post));
  }

  public CompletableFuture<Optional<RenderedPost>> findById(String id) {
    PostLoader loader = createLoader();
    return loader
        .filterLive(List.of(new ScoredMember(0, id)))
        .thenCompose(live -> loader.loadPage(new Page<>(live, null)))
        .thenApply(page -> page.items().stream().findFirst());
  }

  /** Lists the ranked posts that match {@code filter}, in {@code sort} order. */
  public CompletableFuture<Page<RenderedPost>> listRanked(
      PostSortOrder sort, RankingFilter filter, PageRequest pageRequest) {
    // A vote may commit between reading the ranking and the states, so sort by the states returned.
    Comparator<RenderedPost> order =
        Comparator.comparing(
            post ->
                new ScoredMember(
                    sort.computeScore(post.getState(), reader.getSettings()), post.getId()),
            ScoredMember.HIGHEST_FIRST);
    return listLive(FilteredRankingSource.open(reader, sort, filter), pageRequest)
        .thenApply(page -> page.withItems(page.items().stream().sorted(order).toList()));
  }

  /**
   * Lists the live and visible posts among {@code ids}, each at the index of its first occurrence.
   */
  public CompletableFuture<Page<RenderedPost>> listByIds(
      List<String> ids, PageRequest pageRequest) {
    List<ScoredMember> entries =
        ids.stream().distinct().map(id -> new ScoredMember(-ids.indexOf(id), id)).toList();
    SortedSource source =
        (position, count) ->
            completedFuture(ScoredMember.selectAfter(new ArrayList<>(entries), position, count));
    PostLoader loader = createLoader();
    return pageRequest.fetchPage(loader.filterSource(source)).thenCompose(loader::loadPage);
  }

  /** Lists the live posts among {@code ids}, which are all by {@code author}. */
  public CompletableFuture<Page<RenderedPost>> listByAuthor(
      String author, SortedSource ids, PageRequest pageRequest) {
    // If the author is hidden, the filter would scan all their posts; so stop at the first chunk.
    CompletableFuture<List<String>> visibleAuthors =
        visibility.filterByUser(List.of(author), Function.identity());
    return listLive(
        (position, count) ->
            ids.fetchAfter(position, count)
                .thenCombine(
                    visibleAuthors, (entries, authors) -> authors.isEmpty() ? List.of() : entries),
        pageRequest);
  }

  /** Lists the live and visible posts among {@code ids}. */
  public CompletableFuture<Page<RenderedPost>> listLive(SortedSource ids, PageRequest pageRequest) {
    PostLoader loader = createLoader();
    // Hidden posts stay in the index, so they must not count as skipped entries.
    return (visibility.acceptsAll()
            ? pageRequest.fetchPage(ids, loader::filterLive)
            : pageRequest.fetchPage(loader.filterSource(ids)))
        .thenCompose(loader::loadPage);
  }

  /**
   * Returns {@code posts} with the vote and like of {@code viewer}, or unchanged if it is null. An
   * erased viewer has neither.
   */
  public CompletableFuture<List<RenderedPost>> attachViewerState(
      @Nullable String viewer, List<RenderedPost> posts) {
    if (viewer == null) {
      return completedFuture(posts);
    }
    List<RenderedPost> withNested = new ArrayList<>(posts.size());
    posts.forEach(post -> post.collectPosts(withNested));
    CompletableFuture<List<RenderedPost>> viewed = fetchViewerStates(viewer, withNested);
    return withNested.size() == posts.size()
        ? viewed
        : viewed.thenApply(viewedPosts -> copyViewerStates(viewedPosts, posts));
  }

  private static List<RenderedPost> copyViewerStates(
      List<RenderedPost> viewedPosts, List<RenderedPost> posts) {
    Map<String, RenderedPost> viewedById = new HashMap<>();
    viewedPosts.forEach(post -> viewedById.put(post.getId(), post));
    return posts.stream().map(post -> post.withViewerFrom(viewedById)).toList();
  }

  private CompletableFuture<List<RenderedPost>> fetchViewerStates(
      String viewer, List<RenderedPost> posts) {
    if (visibility.getHiddenUsers().isErased(viewer)) {
      return completedFuture(
          posts.stream()
              .map(post -> post.withViewer(post.getState().votersPurged() ? null : 0L, false))
              .toList());
    }
    var viewerBallots =
        ballots.fetchMembers(
            viewer,
            posts.stream()
                .filter(post -> post.getState().ballotCount() > 0)
                .map(RenderedPost::getId)
                .toList());
    return ChunkedCalls.map(posts, post -> fetchViewerState(viewer, post, viewerBallots));
  }

  private CompletableFuture<RenderedPost> fetchViewerState(
      String viewer,
      RenderedPost post,
      CompletableFuture<Map<String, VoteSchema.Ballot>> viewerBallots) {
    PostState state = post.getState();
    CompletableFuture<Boolean> likedFuture =
        state.likes() == 0
            ? completedFuture(false)
            : new LikeQuery(reader).isLikedBy(post.getId(), viewer);
    return viewerBallots.thenCombine(
        likedFuture,
        (ballotsByPost, liked) -> {
          VoteSchema.Ballot ballot = ballotsByPost.get(post.getId());
          long vote = ballot == null ? state.initialVoteOf(viewer) : ballot.value();
          return post.withViewer(state.votersPurged() ? null : vote, liked);
        });
  }
}
