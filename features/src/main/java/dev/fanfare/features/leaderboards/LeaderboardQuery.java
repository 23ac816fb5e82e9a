package dev.fanfare.features.leaderboards;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.store.read.ChunkedCalls;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.RankedMember;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.ShardedRanking;
import dev.fanfare.store.read.SortedSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Queries leaderboards. A hidden user is not listed, but still occupies a rank. */
public record LeaderboardQuery(GenerationReader reader, HiddenUsers hiddenUsers) {
  private static final int MAX_CONCURRENT_COUNTS = 32;

  /** The approximate heap size of one entry. */
  private static final int ENTRY_BYTES = 64;

  public record LeaderboardSummary(String leaderboard, String keep, long users) {}

  public record LeaderboardEntry(long rank, String user, long value) {}

  /** Lists all leaderboards, ordered by name and then by keep. */
  public CompletableFuture<Page<LeaderboardSummary>> listLeaderboards(PageRequest request) {
    SortedSource names = reader.mergeByMember(LeaderboardSchema.NAMES);
    SortedSource positions =
        (position, count) ->
            names
                .fetchAfter(
                    position == null
                        ? null
                        : new ScoredMember(0, LeaderboardId.fromPosition(position).toMember()),
                    count)
                .thenApply(
                    entries ->
                        entries.stream()
                            .map(entry -> LeaderboardId.fromMember(entry.member()).toPosition())
                            .toList());
    return request
        .fetchPage(positions)
        .thenCompose(
            page ->
                ChunkedCalls.map(
                        page.map(LeaderboardId::fromPosition).items(),
                        MAX_CONCURRENT_COUNTS,
                        this::fetchSummary)
                    .thenApply(page::withItems));
  }

  private CompletableFuture<LeaderboardSummary> fetchSummary(LeaderboardId id) {
    return openRanking(id)
        .countMembers()
        .thenApply(userCount -> new LeaderboardSummary(id.name(), id.keep().toString(), userCount));
  }

  /** Fetches the entry of {@code user}; empty if they have no value or are hidden. */
  public CompletableFuture<Optional<LeaderboardEntry>> findEntry(LeaderboardId id, String user) {
    return openRanking(id).fetchRank(user).thenApply(found -> found.map(item -> toEntry(id, item)));
  }

  /**
   * Lists entries, best first.
   *
   * @param around if not null, the page is centered on this user, and is empty if they are not
   *     listed
   * @param followedBy if not null, only this user and their followees are ranked
   */
  public CompletableFuture<Optional<Page<LeaderboardEntry>>> listEntries(
      LeaderboardId id, @Nullable String around, @Nullable String followedBy, PageRequest request) {
    ShardedRanking ranking = openRanking(id);
    CompletableFuture<Optional<Page<RankedMember>>> page;
    if (followedBy != null) {
      page =
          rankFollowees(ranking, followedBy).thenApply(items -> selectPage(items, around, request));
    } else if (around != null) {
      page = ranking.fetchPageAround(around, request.limit());
    } else {
      page = ranking.fetchPage(request).thenApply(Optional::of);
    }
    return page.thenApply(found -> found.map(items -> items.map(item -> toEntry(id, item))));
  }

  /** Ranks {@code user} and their followees among themselves, and returns the visible ones. */
  private CompletableFuture<List<RankedMember>> rankFollowees(ShardedRanking ranking, String user) {
    if (hiddenUsers.isErased(user)) {
      return completedFuture(List.of());
    }
    // A followee who is followed again during the scan could be visited twice.
    Map<String, ScoredMember> entriesByUser = new HashMap<>();
    Function<List<String>, CompletableFuture<Void>> loadEntries =
        users ->
            ranking
                .fetchEntries(users)
                .thenAccept(
                    entries -> entries.forEach(entry -> entriesByUser.put(entry.member(), entry)));
    return loadEntries
        .apply(List.of(user))
        .thenCompose(
            done ->
                reader
                    .openSortedSet(FollowSchema.FOLLOWING, user)
                    .forEachChunk(
                        followees -> loadEntries.apply(ScoredMember.toMembers(followees))))
        .thenCompose(
            done ->
                CompletableFuture.supplyAsync(
                    () -> rankVisibleEntries(entriesByUser.values()),
                    reader.selectExecutor((long) entriesByUser.size() * ENTRY_BYTES)));
  }

  private List<RankedMember> rankVisibleEntries(Collection<ScoredMember> entries) {
    return RankedMember.assignRanks(entries.stream().sorted(ScoredMember.HIGHEST_FIRST).toList(), 0)
        .stream()
        .filter(item -> !hiddenUsers.isHidden(item.entry().member()))
        .toList();
  }

  private static Optional<Page<RankedMember>> selectPage(
      List<RankedMember> items, @Nullable String around, PageRequest request) {
    if (around != null) {
      return RankedMember.slicePageAround(items, around, request.limit());
    }
    ScoredMember after = request.after();
    int start = 0;
    while (after != null
        && start < items.size()
        && ScoredMember.HIGHEST_FIRST.compare(items.get(start).entry(), after) <= 0) {
      start++;
    }
    return Optional.of(RankedMember.slicePage(items, start + request.skip(), request.limit()));
  }

  private ShardedRanking openRanking(LeaderboardId id) {
    return new ShardedRanking(
        reader,
        LeaderboardSchema.getScores(id.keep()),
        id.name(),
        user -> !hiddenUsers.isHidden(user));
  }

  private static LeaderboardEntry toEntry(LeaderboardId id, RankedMember item) {
    return new LeaderboardEntry(
        item.rank(),
        item.entry().member(),
        LeaderboardSchema.toValue(id.keep(), item.entry().score()));
  }
}
