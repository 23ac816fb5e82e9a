package dev.fanfare.store.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A sorted list that can be read asynchronously from any position. */
public interface SortedSource {
  /** The maximum number of entries that a scan fetches per call. */
  int MAX_CHUNK_SIZE = 1000;

  /** Selects a subset of a batch of entries, preserving their order. */
  interface BatchFilter {
    CompletableFuture<List<ScoredMember>> filterBatch(List<ScoredMember> entries);
  }

  /**
   * Fetches the {@code count} entries after {@code position}; fewer only at the end of the list.
   *
   * @param position the exclusive start position; null for the start of the list
   */
  CompletableFuture<List<ScoredMember>> fetchAfter(@Nullable ScoredMember position, int count);

  /** Returns a source of the entries that {@code filter} accepts. */
  default SortedSource filter(BatchFilter filter) {
    return (position, count) ->
        fetchFiltered(
            filter, position, Math.min(count, MAX_CHUNK_SIZE), count, new ArrayList<>(count));
  }

  /**
   * Like {@link #filter}, but fetches an eighth more, so that a few rejections need no second
   * round.
   */
  default SortedSource filterWithOverfetch(BatchFilter filter) {
    return (position, count) ->
        fetchFiltered(
            filter,
            position,
            Math.min(count + count / 8 + 2, MAX_CHUNK_SIZE),
            count,
            new ArrayList<>(count));
  }

  private CompletableFuture<List<ScoredMember>> fetchFiltered(
      BatchFilter filter,
      @Nullable ScoredMember position,
      int chunkSize,
      int count,
      List<ScoredMember> result) {
    return fetchAfter(position, chunkSize)
        .thenCompose(
            entries ->
                filter
                    .filterBatch(entries)
                    .thenCompose(
                        accepted -> {
                          result.addAll(
                              accepted.subList(
                                  0, Math.min(accepted.size(), count - result.size())));
                          if (result.size() == count || entries.size() < chunkSize) {
                            return completedFuture(result);
                          }
                          // Extrapolate from this chunk's acceptance rate, doubled for margin.
                          int nextChunkSize =
                              2 * (count - result.size()) * chunkSize / (accepted.size() + 1);
                          return fetchFiltered(
                              filter,
                              ScoredMember.getLast(entries),
                              Math.min(nextChunkSize + 1, MAX_CHUNK_SIZE),
                              count,
                              result);
                        }));
  }

  /** Passes all entries to {@code chunkHandler}, one chunk at a time, in order. */
  default CompletableFuture<Void> forEachChunk(
      Function<List<ScoredMember>, CompletableFuture<?>> chunkHandler) {
    return forEachChunk(null, chunkHandler);
  }

  private CompletableFuture<Void> forEachChunk(
      @Nullable ScoredMember position,
      Function<List<ScoredMember>, CompletableFuture<?>> chunkHandler) {
    return fetchAfter(position, MAX_CHUNK_SIZE)
        .thenCompose(
            entries ->
                chunkHandler
                    .apply(entries)
                    .thenCompose(
                        done ->
                            entries.size() < MAX_CHUNK_SIZE
                                ? completedFuture(null)
                                : forEachChunk(ScoredMember.getLast(entries), chunkHandler)));
  }

  default CompletableFuture<List<ScoredMember>> fetchAll() {
    List<ScoredMember> all = new ArrayList<>();
    return forEachChunk(entries -> completedFuture(all.addAll(entries))).thenApply(done -> all);
  }
}
