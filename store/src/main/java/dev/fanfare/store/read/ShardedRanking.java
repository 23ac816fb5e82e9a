package dev.fanfare.store.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.redis.Futures;
import dev.fanfare.redis.LuaScript;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.KeyFamily;
import io.lettuce.core.ScriptOutputType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a ranking that has one sorted set per shard and is sharded by member. Equal scores share a
 * rank. A page at any depth usually takes one script call per shard, and no scan.
 */
public final class ShardedRanking {
  private static final LuaScript RANGE_AROUND_SCRIPT =
      new LuaScript(ShardedRanking.class, "position.lua", "range-around.lua");

  private static final byte[] EMPTY = {};

  /**
   * A shard's window.
   *
   * @param tiedCount the number of entries with the position's score, if the script looked it up
   */
  private record ShardReply(RankingWindow window, long tiedCount) {
    /**
     * Members are sharded by hash, so about this part of every shard's tie precedes the position.
     */
    double computePrecedingFraction() {
      return (window.throughCount() - window.higherCount() - 0.5) / tiedCount;
    }
  }

  private final GenerationReader reader;
  private final List<byte[]> keys;
  private final Predicate<String> isVisible;

  /**
   * Opens the sorted sets of {@code entityId}.
   *
   * @param isVisible selects the members that pages list. The others still occupy their ranks
   */
  public ShardedRanking(
      GenerationReader reader, KeyFamily family, String entityId, Predicate<String> isVisible) {
    this.reader = reader;
    this.isVisible = isVisible;
    keys =
        IntStream.range(0, reader.getShardCount())
            .mapToObj(shard -> reader.getShardKeys(shard).getKey(family, entityId))
            .toList();
  }

  /** Counts the members, hidden ones included. */
  public CompletableFuture<Long> countMembers() {
    return sumShards(shard -> reader.openSortedSet(keys.get(shard)).countMembers());
  }

  /** Fetches the entries of those {@code members} that are in the ranking, in no order. */
  public CompletableFuture<List<ScoredMember>> fetchEntries(List<String> members) {
    Map<Integer, List<String>> membersByShard =
        members.stream().collect(Collectors.groupingBy(reader.getSettings()::computeShard));
    return ChunkedCalls.map(
            List.copyOf(membersByShard.entrySet()),
            group -> reader.openSortedSet(keys.get(group.getKey())).fetchEntries(group.getValue()))
        .thenApply(groups -> groups.stream().flatMap(List::stream).toList());
  }

  /** Fetches the rank of {@code member}; empty if it is absent or hidden. */
  public CompletableFuture<Optional<RankedMember>> fetchRank(String member) {
    int memberShard = reader.getSettings().computeShard(member);
    return fetchMemberWindow(member, 0, 0)
        .thenApply(reply -> reply.map(ShardReply::window))
        .thenCompose(
            window -> {
              if (window.isEmpty()) {
                return completedFuture(Optional.empty());
              }
              ScoredMember entry = Objects.requireNonNull(window.get().position());
              return sumShards(
                      shard ->
                          shard == memberShard
                              ? completedFuture(window.get().higherCount())
                              : countHigher(shard, entry.score()))
                  .thenApply(count -> Optional.of(new RankedMember(count + 1, entry)));
            });
  }

  public CompletableFuture<Page<RankedMember>> fetchPage(PageRequest request) {
    int count = request.skip() + request.limit() + 1;
    return fetchWindow(request.after(), 0, count)
        .thenCompose(window -> extendDownward(window, count))
        .thenCompose(
            window ->
                completePage(
                    window,
                    RankedMember.slicePage(
                        window.rankVisibleEntries(isVisible, true),
                        request.skip(),
                        request.limit()),
                    true));
  }

  /** Fetches the page centered on {@code member}; empty if it is absent or hidden. */
  public CompletableFuture<Optional<Page<RankedMember>>> fetchPageAround(String member, int limit) {
    return fetchPageAround(member, limit, true);
  }

  /** Like {@link #fetchPageAround(String, int)}, but tied entries have different ranks. */
  public CompletableFuture<Optional<Page<RankedMember>>> fetchPageAroundWithDistinctRanks(
      String member, int limit) {
    return fetchPageAround(member, limit, false);
  }

  private CompletableFuture<Optional<Page<RankedMember>>> fetchPageAround(
      String member, int limit, boolean sharesRanks) {
    // The member counts as above. One more entry below detects whether there is a next page.
    int aboveCount = (limit + 1) / 2;
    int belowCount = limit - aboveCount + 1;
    int memberShard = reader.getSettings().computeShard(member);
    return fetchMemberWindow(member, aboveCount, belowCount)
        .thenCompose(
            memberWindow -> {
              if (memberWindow.isEmpty()) {
                return completedFuture(Optional.empty());
              }
              ScoredMember position = memberWindow.get().window().position();
              byte[] fraction =
                  Codec.TEXT.encode(Double.toString(memberWindow.get().computePrecedingFraction()));
              return Futures.invokeAll(
                      keys.size(),
                      shard ->
                          shard == memberShard
                              ? completedFuture(memberWindow.get().window())
                              : fetchShardWindow(shard, position, aboveCount, belowCount, fraction))
                  .thenApply(RankingWindow::merge)
                  .thenCompose(window -> extendUpward(window, aboveCount))
                  .thenCompose(
                      window ->
                          extendDownward(
                              window,
                              limit + 1 - Math.min(aboveCount, countVisible(window.above()))))
                  .thenCompose(window -> extendUpward(window, limit - countVisible(window.below())))
                  .thenCompose(
                      window ->
                          completePage(
                              window,
                              RankedMember.slicePageAround(
                                      window.rankVisibleEntries(isVisible, sharesRanks),
                                      member,
                                      limit)
                                  .orElse(new Page<>(List.of(), null)),
                              sharesRanks))
                  .thenApply(Optional::of);
            });
  }

  /** Corrects the rank of a tie that starts before {@code window}, and the next position. */
  private CompletableFuture<Page<RankedMember>> completePage(
      RankingWindow window, Page<RankedMember> page, boolean sharesRanks) {
    List<RankedMember> items = page.items();
    if (items.isEmpty()) {
      return completedFuture(page);
    }
    ScoredMember next = window.reachesEnd() ? page.next() : items.get(items.size() - 1).entry();
    ScoredMember position = window.position();
    long score = items.get(0).entry().score();
    if (!sharesRanks
        || position == null
        || window.reachesStart()
        || score < position.score()
        || score < window.getFirstEntry().score()) {
      return completedFuture(new Page<>(items, next));
    }
    return (score == position.score()
            ? completedFuture(window.higherCount())
            : sumShards(shard -> countHigher(shard, score)))
        .thenApply(
            higherCount ->
                new Page<>(items, next)
                    .map(
                        item ->
                            item.entry().score() == score && higherCount + 1 < item.rank()
                                ? new RankedMember(higherCount + 1, item.entry())
                                : item));
  }

  /**
   * Extends {@code window} until it has {@code count} visible entries at or before its position.
   */
  private CompletableFuture<RankingWindow> extendUpward(RankingWindow window, int count) {
    List<ScoredMember> above = window.above();
    return window.reachesStart() || countVisible(above) >= count
        ? completedFuture(window)
        : fetchWindow(above.get(0), Math.max(count, above.size()) + 1, 0)
            .thenCompose(previous -> extendUpward(window.prepend(previous), count));
  }

  /** Extends {@code window} until it has {@code count} visible entries after its position. */
  private CompletableFuture<RankingWindow> extendDownward(RankingWindow window, int count) {
    List<ScoredMember> below = window.below();
    return window.reachesEnd() || countVisible(below) >= count
        ? completedFuture(window)
        : fetchWindow(ScoredMember.getLast(below), 0, Math.max(count, below.size()))
            .thenCompose(next -> extendDownward(window.append(next), count));
  }

  private int countVisible(List<ScoredMember> entries) {
    return (int) entries.stream().filter(entry -> isVisible.test(entry.member())).count();
  }

  private CompletableFuture<RankingWindow> fetchWindow(
      @Nullable ScoredMember position, int aboveCount, int belowCount) {
    return Futures.invokeAll(
            keys.size(), shard -> fetchShardWindow(shard, position, aboveCount, belowCount, EMPTY))
        .thenApply(RankingWindow::merge);
  }

  /** Reads the score of {@code member} and its neighbors in its own shard atomically. */
  private CompletableFuture<Optional<ShardReply>> fetchMemberWindow(
      String member, int aboveCount, int belowCount) {
    return isVisible.test(member)
        ? runRangeScript(
            reader.getSettings().computeShard(member), EMPTY, member, aboveCount, belowCount, EMPTY)
        : completedFuture(Optional.empty());
  }

  private CompletableFuture<RankingWindow> fetchShardWindow(
      int shard, @Nullable ScoredMember position, int aboveCount, int belowCount, byte[] fraction) {
    return (position == null
            ? runRangeScript(shard, EMPTY, "", aboveCount, belowCount, fraction)
            : runRangeScript(
                shard,
                Codec.LONG.encode(position.score()),
                position.member(),
                aboveCount,
                belowCount,
                fraction))
        .thenApply(reply -> reply.orElseThrow().window());
  }

  /** Reads one shard's share of {@code aboveCount} and {@code belowCount} entries. */
  private CompletableFuture<Optional<ShardReply>> runRangeScript(
      int shard, byte[] score, String member, int aboveCount, int belowCount, byte[] fraction) {
    int aboveLimit = computeShardLimit(aboveCount);
    int belowLimit = computeShardLimit(belowCount);
    byte[][] arguments = {
      score,
      Codec.TEXT.encode(member),
      Codec.LONG.encode((long) aboveLimit),
      Codec.LONG.encode((long) belowLimit),
      fraction
    };
    CompletableFuture<byte @Nullable []> packed =
        RANGE_AROUND_SCRIPT.execute(
            reader.getConnection(),
            ScriptOutputType.VALUE,
            new byte[][] {keys.get(shard)},
            arguments);
    return packed.thenApply(
        bytes -> {
          if (bytes == null) {
            return Optional.empty();
          }
          PackedReply reply = new PackedReply(bytes);
          ScoredMember position = new ScoredMember(reply.readLongLine(), member);
          long higherCount = reply.readLongLine();
          long tiedCount = reply.readLongLine();
          long throughCount = reply.readLongLine();
          List<ScoredMember> entries = reply.readScoredLine();
          int splitIndex = (int) Math.min(throughCount, aboveLimit);
          RankingWindow window =
              new RankingWindow(
                  score.length == 0 && member.isEmpty() ? null : position,
                  higherCount,
                  throughCount,
                  entries.subList(0, splitIndex),
                  entries.subList(splitIndex, entries.size()),
                  splitIndex == throughCount,
                  entries.size() - splitIndex < belowLimit);
          return Optional.of(new ShardReply(window, tiedCount));
        });
  }

  private int computeShardLimit(int count) {
    return count == 0
        ? 0
        : Math.min(MergedSource.computeFetchCount(count, keys.size()), SortedSource.MAX_CHUNK_SIZE);
  }

  private CompletableFuture<Long> countHigher(int shard, long score) {
    return reader.openSortedSet(keys.get(shard)).countHigher(score);
  }

  private CompletableFuture<Long> sumShards(IntFunction<CompletableFuture<Long>> counter) {
    return Futures.invokeAll(keys.size(), counter)
        .thenApply(counts -> counts.stream().mapToLong(Long::longValue).sum());
  }
}
