package dev.fanfare.features.boards;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSetReader;
import dev.fanfare.store.read.SortedSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads one sorted set of counts. For a rollup, which is immutable, it can keep the highest entries
 * on the heap, so that a top page reads only the buckets that still change.
 */
final class CountsReader implements SortedSource {
  private static final int HEAD_SIZE = 128;

  /** The first entries of the set. If there are fewer than {@link #HEAD_SIZE}, they are all. */
  private record CachedHead(List<ScoredMember> entries, Map<String, Long> scores) {
    boolean isComplete() {
      return entries.size() < HEAD_SIZE;
    }
  }

  private final SortedSetReader set;
  private final AtomicLong redisReadCount = new AtomicLong();
  private volatile @Nullable CachedHead head;

  CountsReader(SortedSetReader set) {
    this.set = set;
  }

  /** Caches the highest entries, unless they are cached or the key does not exist. */
  CompletableFuture<Void> cacheHead() {
    if (head != null) {
      return completedFuture(null);
    }
    return set.fetchAfter(null, HEAD_SIZE)
        .thenAccept(
            entries -> {
              if (!entries.isEmpty()) {
                head =
                    new CachedHead(
                        entries,
                        entries.stream()
                            .collect(Collectors.toMap(ScoredMember::member, ScoredMember::score)));
              }
            });
  }

  /** Returns the number of reads that the cached entries could not serve. */
  long getRedisReadCount() {
    return redisReadCount.get();
  }

  /** Returns the reader of the Redis key, and counts one read. */
  SortedSetReader openSet() {
    redisReadCount.incrementAndGet();
    return set;
  }

  @Override
  public CompletableFuture<List<ScoredMember>> fetchAfter(
      @Nullable ScoredMember position, int count) {
    CachedHead cached = head;
    if (cached != null) {
      List<ScoredMember> entries = cached.entries();
      int index =
          position == null
              ? -1
              : Collections.binarySearch(entries, position, ScoredMember.HIGHEST_FIRST);
      int start = index < 0 ? -index - 1 : index + 1;
      if (cached.isComplete() || start + count <= entries.size()) {
        return completedFuture(entries.subList(start, Math.min(entries.size(), start + count)));
      }
    }
    return openSet().fetchAfter(position, count);
  }

  /** Fetches the score of each of {@code names}, with 0 for one that is not in the set. */
  CompletableFuture<long[]> fetchScores(List<String> names) {
    CachedHead cached = head;
    return cached != null && (cached.isComplete() || cached.scores().keySet().containsAll(names))
        ? completedFuture(
            names.stream().mapToLong(name -> cached.scores().getOrDefault(name, 0L)).toArray())
        : openSet().fetchScores(names);
  }

  /** Returns true if {@code other} reads the same key. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CountsReader reader && set.equals(reader.set);
  }

  @Override
  public int hashCode() {
    return set.hashCode();
  }
}
