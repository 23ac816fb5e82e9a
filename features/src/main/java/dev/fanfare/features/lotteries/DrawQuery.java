package dev.fanfare.features.lotteries;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.store.NotReadyException;
import dev.fanfare.store.read.ChunkedCalls;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.MemoryLimiter;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.schema.Table;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Queries the draws of one lottery and their winners. */
public record DrawQuery(GenerationReader reader, HiddenUsers hiddenUsers, String lottery) {
  private static final int DRAWS_PER_FETCH = 256;

  /** The estimated heap of a loaded draw without its winners, and of a winner without its name. */
  private static final int DRAW_OVERHEAD_BYTES = 512;

  private static final int WINNER_OVERHEAD_BYTES = 64;

  /** A draw with its event id. */
  public record IdentifiedDraw(String id, LotterySchema.StoredDraw draw) {}

  /**
   * A draw with all its winners. {@code entrants} is the number of entrants at the time of the
   * draw.
   */
  public record DrawSummary(
      String id, String seed, long entrants, List<@Nullable String> winners) {}

  /** A winner. {@code rank} is 1 for the lowest hash, and {@code user} is null if erased. */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record RankedWinner(int rank, @Nullable String user) {}

  public CompletableFuture<Long> countDraws() {
    return reader.openSortedSet(LotterySchema.DRAW_ORDER, lottery).countMembers();
  }

  public CompletableFuture<Optional<LotterySchema.StoredDraw>> findById(String id) {
    return reader.openHash(LotterySchema.DRAWS, lottery).fetch(id);
  }

  /** Lists the draws, newest first. */
  public CompletableFuture<Page<IdentifiedDraw>> listDraws(PageRequest pageRequest) {
    return pageRequest
        .fetchPage(reader.openSortedSet(LotterySchema.DRAW_ORDER, lottery))
        .thenCompose(
            page -> fetchDraws(ScoredMember.toMembers(page.items())).thenApply(page::withItems));
  }

  private CompletableFuture<List<IdentifiedDraw>> fetchDraws(List<String> ids) {
    return fetchRequired(LotterySchema.DRAWS, ids)
        .thenApply(
            draws ->
                IntStream.range(0, ids.size())
                    .mapToObj(i -> new IdentifiedDraw(ids.get(i), draws.get(i)))
                    .toList());
  }

  /** Lists the winners of {@code draw} by rank. */
  public CompletableFuture<Page<RankedWinner>> listWinners(
      LotterySchema.StoredDraw draw, PageRequest pageRequest) {
    Page<Integer> indexes =
        pageRequest.sliceList(IntStream.range(0, draw.winnerCount()).boxed().toList());
    int start = indexes.items().isEmpty() ? 0 : indexes.items().get(0);
    return fetchWinners(draw, start, start + indexes.items().size())
        .thenApply(
            users -> indexes.map(index -> new RankedWinner(index + 1, users.get(index - start))));
  }

  /**
   * Fetches the winners with the indexes in [{@code start}, {@code end}), with null for an erased
   * user.
   */
  private CompletableFuture<List<@Nullable String>> fetchWinners(
      LotterySchema.StoredDraw draw, int start, int end) {
    int offsetInChunk = start % LotterySchema.WINNERS_PER_CHUNK;
    List<String> fields =
        IntStream.iterate(
                start - offsetInChunk,
                index -> index < end,
                index -> index + LotterySchema.WINNERS_PER_CHUNK)
            .mapToObj(draw::formatChunkField)
            .toList();
    return fetchRequired(LotterySchema.DRAW_WINNERS, fields)
        .thenApply(
            chunks ->
                chunks.stream()
                    .flatMap(chunk -> chunk.users().stream())
                    .skip(offsetInChunk)
                    .limit(end - start)
                    .<@Nullable String>map(
                        user -> user == null || hiddenUsers.isErased(user) ? null : user)
                    .toList());
  }

  /**
   * Loads every draw with its winners, oldest first. The future fails with {@link
   * LotteryTooLargeException}, before any winner is loaded, if they exceed the memory limit of one
   * page.
   */
  CompletableFuture<List<DrawSummary>> loadAll() {
    MemoryLimiter limiter = reader.getPageLoadLimiter();
    AtomicLong acquiredBytes = new AtomicLong();
    return listRemaining(null, new ArrayDeque<>(), acquiredBytes)
        .thenCompose(draws -> ChunkedCalls.map(draws, this::loadSummary))
        .whenComplete((draws, failure) -> limiter.release(acquiredBytes.get()));
  }

  /**
   * Prepends the draws after {@code position} to {@code draws}, and acquires memory for their
   * winners.
   */
  private CompletableFuture<List<IdentifiedDraw>> listRemaining(
      @Nullable ScoredMember position, Deque<IdentifiedDraw> draws, AtomicLong acquiredBytes) {
    return listDraws(new PageRequest(position, 0, DRAWS_PER_FETCH))
        .thenCompose(
            page -> {
              MemoryLimiter limiter = reader.getPageLoadLimiter();
              long bytes =
                  page.items().stream().mapToLong(item -> estimateHeapBytes(item.draw())).sum();
              if (acquiredBytes.get() + bytes > limiter.getMaxRequestBytes()) {
                throw new LotteryTooLargeException(limiter.getMaxRequestBytes());
              }
              limiter.acquire(bytes);
              acquiredBytes.addAndGet(bytes);
              page.items().forEach(draws::addFirst);
              return page.next() == null
                  ? CompletableFuture.completedFuture(List.copyOf(draws))
                  : listRemaining(page.next(), draws, acquiredBytes);
            });
  }

  private static long estimateHeapBytes(LotterySchema.StoredDraw draw) {
    return DRAW_OVERHEAD_BYTES
        + draw.seed().length()
        + draw.winnerBytes()
        + (long) WINNER_OVERHEAD_BYTES * draw.winnerCount();
  }

  private CompletableFuture<DrawSummary> loadSummary(IdentifiedDraw item) {
    LotterySchema.StoredDraw draw = item.draw();
    return fetchWinners(draw, 0, draw.winnerCount())
        .thenApply(winners -> new DrawSummary(item.id(), draw.seed(), draw.entrants(), winners));
  }

  /** Fetches {@code fields}, which were committed with the value that refers to them. */
  private <V> CompletableFuture<List<V>> fetchRequired(Table<V> table, List<String> fields) {
    if (fields.isEmpty()) {
      return CompletableFuture.completedFuture(List.of());
    }
    return reader
        .openHash(table, lottery)
        .fetch(fields)
        .thenApply(
            values ->
                values.stream()
                    .map(
                        value ->
                            value.orElseThrow(
                                () ->
                                    new NotReadyException(
                                        "a draw was removed from Redis during the read; retry",
                                        false)))
                    .toList());
  }
}
