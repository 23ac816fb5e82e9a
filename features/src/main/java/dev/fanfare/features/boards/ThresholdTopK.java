package dev.fanfare.features.boards;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.fanfare.redis.Futures;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSetReader;
import dev.fanfare.store.read.SortedSource;
import dev.fanfare.store.read.TopKCollector;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The sum of several sorted sets of counts, highest first, computed without storing it.
 *
 * <p>This is the threshold algorithm. Each round reads the next chunk of every set, and looks up
 * each of those topics in all sets. The sum of the scores at the cursors is an upper bound for
 * every unseen topic, so the scan stops as soon as that bound cannot change the result.
 */
record ThresholdTopK(
    GenerationReader reader, DeepScanScheduler scheduler, List<CountsReader> sets, int maxRounds)
    implements SortedSource {
  static final int MIN_CHUNK_SIZE = 16;
  private static final int MAX_LOOKUPS_PER_ROUND = 16_000;

  /** The calls of later rounds run on {@code scheduler}. A top page rarely needs them. */
  private static final int MAX_PIPELINED_ROUNDS = 2;

  /** Thrown if a scan needs more than {@code maxRounds} rounds. */
  static final class RoundLimitExceededException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private RoundLimitExceededException() {
      super(null, null, false, false);
    }
  }

  /**
   * The topics of one sum around a position, in no order.
   *
   * @param throughCount the number of topics in the sum at or before the position
   */
  record Neighborhood(long throughCount, List<ScoredMember> above, List<ScoredMember> below) {}

  private interface TopicVisitor {
    /**
     * Receives {@code topic}, scored by its sum, once per round that reads it. {@code seenBefore}
     * is true if an earlier round also read it.
     */
    void accept(ScoredMember topic, boolean seenBefore);
  }

  @Override
  public CompletableFuture<List<ScoredMember>> fetchAfter(
      @Nullable ScoredMember position, int count) {
    if (sets.size() == 1) {
      return sets.get(0).fetchAfter(position, count);
    }
    TopKCollector collector = new TopKCollector(ScoredMember.HIGHEST_FIRST, position, count);
    return new ThresholdScan(
            (topic, seenBefore) -> collector.offer(topic), collector::isCompleteAt, maxRounds)
        .runRound(count, 1)
        .thenApply(done -> collector.toList());
  }

  /**
   * Fetches the last {@code count} topics at or before {@code position}, and the first {@code
   * count} after it, in one scan.
   */
  CompletableFuture<Neighborhood> fetchAround(ScoredMember position, int count) {
    if (sets.size() == 1) {
      return fetchAround(sets.get(0).openSet(), position, count);
    }
    TopKCollector above = new TopKCollector(ScoredMember.HIGHEST_FIRST.reversed(), null, count);
    TopKCollector below = new TopKCollector(ScoredMember.HIGHEST_FIRST, position, count);
    long[] throughCount = {0};
    TopicVisitor visitor =
        (topic, seenBefore) -> {
          if (isAtOrBefore(topic, position)) {
            throughCount[0] += seenBefore ? 0 : 1;
            above.offer(topic);
          } else {
            below.offer(topic);
          }
        };
    return new ThresholdScan(visitor, below::isCompleteAt, maxRounds)
        .runRound(count, 1)
        .thenApply(done -> new Neighborhood(throughCount[0], above.toList(), below.toList()));
  }

  private static CompletableFuture<Neighborhood> fetchAround(
      SortedSetReader set, ScoredMember position, int count) {
    return set.countThrough(position)
        .thenCompose(
            throughCount -> {
              int aboveCount = (int) Math.min(throughCount, count);
              return set.fetchRange(throughCount - aboveCount, aboveCount + count)
                  .thenApply(
                      entries -> {
                        int splitIndex = Math.min(aboveCount, entries.size());
                        return new Neighborhood(
                            throughCount,
                            entries.subList(0, splitIndex),
                            entries.subList(splitIndex, entries.size()));
                      });
            });
  }

  /** Counts the topics at or before {@code position}. */
  CompletableFuture<Long> countThrough(ScoredMember position) {
    if (sets.size() == 1) {
      return sets.get(0).openSet().countThrough(position);
    }
    // The lookup of a high rank does not wait for a shared deep scan.
    return countThroughEach(List.of(position), MAX_PIPELINED_ROUNDS)
        .<Long>thenApply(counts -> Objects.requireNonNull(counts.get(position)))
        .exceptionallyCompose(
            failure ->
                Futures.unwrapCause(failure) instanceof RoundLimitExceededException
                    ? scheduler.countThrough(this, position)
                    : failedFuture(failure));
  }

  /** Counts the topics at or before each of {@code positions}, in one scan. */
  CompletableFuture<Map<ScoredMember, Long>> countThroughEach(List<ScoredMember> positions) {
    return countThroughEach(positions, maxRounds);
  }

  private CompletableFuture<Map<ScoredMember, Long>> countThroughEach(
      List<ScoredMember> positions, int roundLimit) {
    List<ScoredMember> sorted =
        positions.stream().distinct().sorted(ScoredMember.HIGHEST_FIRST).toList();
    // Element i counts the topics after position i - 1 and at or before position i.
    long[] intervalCounts = new long[sorted.size() + 1];
    TopicVisitor counter =
        (topic, seenBefore) -> {
          if (!seenBefore) {
            int index = Collections.binarySearch(sorted, topic, ScoredMember.HIGHEST_FIRST);
            intervalCounts[index < 0 ? -index - 1 : index]++;
          }
        };
    return new ThresholdScan(
            counter, bound -> isAtOrBefore(ScoredMember.getLast(sorted), bound), roundLimit)
        .runRound(2 * MIN_CHUNK_SIZE, 1)
        .thenApply(
            done -> {
              Map<ScoredMember, Long> counts = new HashMap<>();
              long count = 0;
              for (int i = 0; i < sorted.size(); i++) {
                count += intervalCounts[i];
                counts.put(sorted.get(i), count);
              }
              return counts;
            });
  }

  private static boolean isAtOrBefore(ScoredMember entry, ScoredMember position) {
    return ScoredMember.HIGHEST_FIRST.compare(entry, position) <= 0;
  }

  private final class ThresholdScan {
    private final TopicVisitor visitor;
    private final Predicate<ScoredMember> isCompleteAt;
    private final @Nullable ScoredMember[] cursors = new ScoredMember[sets.size()];
    private final boolean[] exhausted = new boolean[sets.size()];
    private final int roundLimit;
    private boolean serialized;

    /**
     * Creates a scan that stops when {@code isCompleteAt} returns true. Its argument is a position
     * that precedes every unseen topic.
     */
    ThresholdScan(TopicVisitor visitor, Predicate<ScoredMember> isCompleteAt, int roundLimit) {
      this.roundLimit = roundLimit;
      this.visitor = visitor;
      this.isCompleteAt = isCompleteAt;
    }

    CompletableFuture<Void> runRound(int requestedChunkSize, int roundNumber) {
      if (roundNumber > roundLimit) {
        return failedFuture(new RoundLimitExceededException());
      }
      int maxChunkSize =
          Math.min(MAX_CHUNK_SIZE, MAX_LOOKUPS_PER_ROUND / sets.size() / sets.size());
      int chunkSize = Math.max(MIN_CHUNK_SIZE, Math.min(requestedChunkSize, maxChunkSize));
      serialized = roundNumber > MAX_PIPELINED_ROUNDS;
      return callEachSet(i -> fetchNextChunk(i, chunkSize))
          .thenComposeAsync(
              chunks -> visitTopics(chunks).thenApply(ignored -> advanceCursors(chunks, chunkSize)),
              reader.selectExecutor((long) chunkSize * sets.size() * sets.size() * Long.SIZE))
          .thenCompose(
              complete ->
                  complete ? completedFuture(null) : runRound(2 * chunkSize, roundNumber + 1));
    }

    private <T> CompletableFuture<List<T>> callEachSet(IntFunction<CompletableFuture<T>> call) {
      return Futures.invokeAll(
          sets.size(),
          set -> serialized ? scheduler.submitCall(() -> call.apply(set)) : call.apply(set));
    }

    private CompletableFuture<List<ScoredMember>> fetchNextChunk(int set, int chunkSize) {
      return exhausted[set]
          ? completedFuture(List.of())
          : sets.get(set).fetchAfter(cursors[set], chunkSize);
    }

    private CompletableFuture<Void> visitTopics(List<List<ScoredMember>> chunks) {
      List<String> names =
          chunks.stream().flatMap(List::stream).map(ScoredMember::member).distinct().toList();
      return callEachSet(i -> fetchScores(i, chunks.get(i), names))
          .thenAccept(
              counts -> {
                for (int n = 0; n < names.size(); n++) {
                  long sum = 0;
                  boolean seenBefore = false;
                  for (int set = 0; set < cursors.length; set++) {
                    long count = counts.get(set).getLong(names.get(n));
                    ScoredMember last = cursors[set];
                    sum += count;
                    seenBefore |=
                        last != null && isAtOrBefore(new ScoredMember(count, names.get(n)), last);
                  }
                  if (sum > 0) {
                    visitor.accept(new ScoredMember(sum, names.get(n)), seenBefore);
                  }
                }
              });
    }

    /**
     * Returns the scores of {@code names} in a set, and fetches only those that {@code chunk}
     * lacks.
     */
    private CompletableFuture<Object2LongOpenHashMap<String>> fetchScores(
        int set, List<ScoredMember> chunk, List<String> names) {
      Object2LongOpenHashMap<String> scores = new Object2LongOpenHashMap<>(names.size());
      chunk.forEach(entry -> scores.put(entry.member(), entry.score()));
      List<String> missingNames = names.stream().filter(name -> !scores.containsKey(name)).toList();
      return sets.get(set)
          .fetchScores(missingNames)
          .thenApply(
              fetched -> {
                for (int i = 0; i < fetched.length; i++) {
                  scores.put(missingNames.get(i), fetched[i]);
                }
                return scores;
              });
    }

    /** Advances each cursor past its chunk, and returns true if the scan is complete. */
    private boolean advanceCursors(List<List<ScoredMember>> chunks, int chunkSize) {
      long thresholdCount = 0;
      String thresholdMember = null;
      for (int set = 0; set < cursors.length; set++) {
        List<ScoredMember> entries = chunks.get(set);
        exhausted[set] = entries.size() < chunkSize;
        if (!entries.isEmpty()) {
          cursors[set] = ScoredMember.getLast(entries);
        }
        if (!exhausted[set]) {
          // An unseen topic that ties with the threshold ties in every set, so its name is lower.
          ScoredMember last = ScoredMember.getLast(entries);
          thresholdCount += last.score();
          if (thresholdMember == null
              || ScoredMember.compareUtf8(last.member(), thresholdMember) < 0) {
            thresholdMember = last.member();
          }
        }
      }
      return thresholdMember == null
          || isCompleteAt.test(new ScoredMember(thresholdCount, thresholdMember));
    }
  }
}
