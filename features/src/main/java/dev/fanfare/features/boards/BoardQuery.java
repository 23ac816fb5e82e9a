package dev.fanfare.features.boards;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fanfare.features.text.HashtagExtractor;
import dev.fanfare.store.read.ChunkedCalls;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.MergedSource;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.RankedMember;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.ShardedRanking;
import dev.fanfare.store.read.SortedSource;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Queries boards. An expired day or hour is excluded from every result. */
public final class BoardQuery {
  private static final int MAX_CONCURRENT_BOARD_READS = 32;
  private static final ZoneId UTC = ZoneId.of("UTC");

  /** A topic and its count. {@code rank} is 1-based, and null if {@code count} is 0. */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record TopicRank(@Nullable Long rank, String topic, long count) {}

  /** The buckets of a result, and the indexes of those among them that have expired. */
  public record CoveredRange(BucketRange range, ZoneId zone, List<Long> expired) {}

  /** A page of a board's ranking. */
  public record BoardPage(Page<TopicRank> page, CoveredRange covered) {}

  /** A topic's rank and its distinct users, which are null for a range of hours. */
  public record TopicSummary(TopicRank rank, @Nullable Long userCount, CoveredRange covered) {}

  /** A board's total count and its distinct users. */
  public record BoardSummary(long count, long userCount, CoveredRange covered) {}

  /** A topic's count in one bucket, or the board's total if {@code topic} is null. */
  public record BucketCount(long index, @Nullable String topic, long count) {}

  /** Counts, ordered by bucket and then by the order of the requested topics. */
  public record BoardSeries(List<BucketCount> points, CoveredRange covered) {}

  /** A board, with the first and last date on which it has counts. */
  public record BoardDateRange(String board, LocalDate first, LocalDate last) {}

  private final GenerationReader reader;
  private final RollupPlanner rollupPlanner;
  private final DistinctUserCounter userCounter;

  public BoardQuery(GenerationReader reader) {
    this.reader = reader;
    rollupPlanner = new RollupPlanner(reader);
    userCounter = new DistinctUserCounter(reader);
  }

  /** Returns the stored form of a parameter that names a topic of {@code board}. */
  public static String normalizeTopic(String board, String topic) {
    return board.equals(BoardSchema.HASHTAGS) ? HashtagExtractor.normalizeHashtag(topic) : topic;
  }

  /** Returns the indexes of the current day and hour, on which the results of queries depend. */
  public List<Long> listCurrentIndexes() {
    return List.of(getCurrentIndex(BucketUnit.DAY), getCurrentIndex(BucketUnit.HOUR));
  }

  private long getCurrentIndex(BucketUnit unit) {
    return unit.toIndex(System.currentTimeMillis(), reader.getSettings().getZone());
  }

  /**
   * Returns the range that ends with {@code lastIndex}, or with the current bucket if it is null.
   */
  public BucketRange resolveRange(BucketUnit unit, @Nullable Long lastIndex, int bucketCount) {
    return new BucketRange(
        unit, lastIndex == null ? getCurrentIndex(unit) : lastIndex, bucketCount);
  }

  private CoveredRange toCoveredRange(BucketRange range, BoardPartitions buckets) {
    return new CoveredRange(
        range,
        range.unit() == BucketUnit.DAY ? reader.getSettings().getZone() : UTC,
        buckets.expired());
  }

  public CompletableFuture<BoardPage> fetchTopPage(
      String board, BucketRange range, PageRequest pageRequest) {
    return BoardPartitions.fetch(reader, board, range)
        .thenCompose(
            buckets -> {
              ScoredMember after = pageRequest.after();
              return pageRequest
                  .fetchPage(
                      new MergedSource(
                          buckets.groupByShard().stream().map(this::createSummedSource).toList(),
                          ScoredMember.HIGHEST_FIRST))
                  .thenCombine(
                      after == null ? completedFuture(0L) : countThrough(buckets, after),
                      (page, precedingCount) ->
                          assignRanks(page, precedingCount + pageRequest.skip()))
                  .thenApply(page -> new BoardPage(page, toCoveredRange(range, buckets)));
            });
  }

  /** Fetches the page centered on {@code topic}; empty if its count is 0. */
  public CompletableFuture<Optional<BoardPage>> fetchPageAround(
      String board, BucketRange range, String topic, int limit) {
    return BoardPartitions.fetch(reader, board, range)
        .thenCompose(
            buckets ->
                fetchPageAround(buckets, topic, limit)
                    .thenApply(
                        found ->
                            found.map(
                                page ->
                                    new BoardPage(
                                        page.map(BoardQuery::toTopicRank),
                                        toCoveredRange(range, buckets)))));
  }

  private CompletableFuture<Optional<Page<RankedMember>>> fetchPageAround(
      BoardPartitions buckets, String topic, int limit) {
    List<BoardBucket> countedBuckets =
        buckets.partitions().stream().map(BoardPartition::bucket).distinct().limit(2).toList();
    if (countedBuckets.size() == 1) {
      BoardBucket bucket = countedBuckets.get(0);
      return new ShardedRanking(
              reader, bucket.unit().getCountsTable(), bucket.entityId(), name -> true)
          .fetchPageAroundWithDistinctRanks(topic, limit);
    }
    return fetchTopicCount(buckets, topic)
        .thenCompose(
            count -> {
              if (count == 0) {
                return completedFuture(Optional.empty());
              }
              ScoredMember position = new ScoredMember(count, topic);
              return ChunkedCalls.map(
                      buckets.groupByShard(),
                      partitions ->
                          rollupPlanner.querySum(
                              partitions, sum -> sum.fetchAround(position, limit)))
                  .thenApply(shards -> mergeNeighborhoods(shards, position, limit));
            });
  }

  private static Optional<Page<RankedMember>> mergeNeighborhoods(
      List<ThresholdTopK.Neighborhood> shards, ScoredMember position, int limit) {
    long throughCount = 0;
    List<ScoredMember> candidates = new ArrayList<>();
    for (ThresholdTopK.Neighborhood shard : shards) {
      throughCount += shard.throughCount();
      candidates.addAll(shard.above());
      candidates.addAll(shard.below());
    }
    // A count may change during the scan. Each topic is listed once, and the requested one at
    // position.
    Set<String> seenTopics = new HashSet<>(Set.of(position.member()));
    candidates.removeIf(entry -> !seenTopics.add(entry.member()));
    candidates.add(position);
    candidates.sort(ScoredMember.HIGHEST_FIRST);
    // Only the candidates within limit of position are consecutive, and the page has no others.
    long startIndex = Math.max(0, throughCount - 1 - candidates.indexOf(position));
    return RankedMember.slicePageAround(
        RankedMember.assignDistinctRanks(candidates, startIndex), position.member(), limit);
  }

  private static TopicRank toTopicRank(RankedMember item) {
    return new TopicRank(item.rank(), item.entry().member(), item.entry().score());
  }

  private SortedSource createSummedSource(List<BoardPartition> partitions) {
    return (position, count) ->
        rollupPlanner.querySum(partitions, sum -> sum.fetchAfter(position, count));
  }

  private CompletableFuture<Long> countThrough(BoardPartitions buckets, ScoredMember position) {
    return ChunkedCalls.map(
            buckets.groupByShard(),
            partitions -> rollupPlanner.querySum(partitions, sum -> sum.countThrough(position)))
        .thenApply(counts -> counts.stream().mapToLong(count -> count).sum());
  }

  private static Page<TopicRank> assignRanks(Page<ScoredMember> page, long precedingCount) {
    return page.withItems(RankedMember.assignDistinctRanks(page.items(), precedingCount))
        .map(BoardQuery::toTopicRank);
  }

  public CompletableFuture<TopicSummary> fetchTopicSummary(
      String board, String topic, BucketRange range) {
    return BoardPartitions.fetch(reader, board, range)
        .thenCompose(
            buckets -> {
              CoveredRange covered = toCoveredRange(range, buckets);
              CompletableFuture<TopicRank> rank = fetchTopicRank(buckets, topic);
              return range.unit() == BucketUnit.HOUR
                  ? rank.thenApply(found -> new TopicSummary(found, null, covered))
                  : rank.thenCombine(
                      userCounter.countTopicUsers(buckets, topic),
                      (found, userCount) -> new TopicSummary(found, userCount, covered));
            });
  }

  private CompletableFuture<TopicRank> fetchTopicRank(BoardPartitions buckets, String topic) {
    return fetchTopicCount(buckets, topic)
        .thenCompose(
            count ->
                count == 0
                    ? completedFuture(new TopicRank(null, topic, 0))
                    : countThrough(buckets, new ScoredMember(count, topic))
                        .thenApply(rank -> new TopicRank(Math.max(1, rank), topic, count)));
  }

  private CompletableFuture<Long> fetchTopicCount(BoardPartitions buckets, String topic) {
    return fetchBucketCounts(buckets, List.of(topic))
        .thenApply(points -> points.stream().mapToLong(BucketCount::count).sum());
  }

  /** Fetches the total and the distinct users of {@code board} over a range of days. */
  public CompletableFuture<BoardSummary> fetchBoardSummary(String board, BucketRange range) {
    return BoardPartitions.fetch(reader, board, range)
        .thenCompose(
            days -> {
              long count = toBucketTotals(days).stream().mapToLong(BucketCount::count).sum();
              return userCounter
                  .countBoardUsers(days)
                  .thenApply(
                      userCount -> new BoardSummary(count, userCount, toCoveredRange(range, days)));
            });
  }

  /**
   * Fetches the count of each of {@code topics} in each bucket, including zeros, or the board's
   * totals if {@code topics} is empty.
   */
  public CompletableFuture<BoardSeries> fetchSeries(
      String board, List<String> topics, BucketRange range) {
    return BoardPartitions.fetch(reader, board, range)
        .thenCompose(
            buckets ->
                (topics.isEmpty()
                        ? completedFuture(toBucketTotals(buckets))
                        : fetchBucketCounts(buckets, topics))
                    .thenApply(
                        points ->
                            new BoardSeries(
                                sumAndFillZeros(points, topics, range),
                                toCoveredRange(range, buckets))));
  }

  private static List<BucketCount> toBucketTotals(BoardPartitions buckets) {
    return buckets.partitions().stream()
        .map(p -> new BucketCount(p.bucket().index(), null, p.state().total()))
        .toList();
  }

  private CompletableFuture<List<BucketCount>> fetchBucketCounts(
      BoardPartitions buckets, List<String> topics) {
    Map<Integer, List<String>> byShard =
        topics.stream().collect(Collectors.groupingBy(reader.getSettings()::computeShard));
    return ChunkedCalls.map(
            buckets.partitions(),
            partition ->
                fetchBucketCounts(partition, byShard.getOrDefault(partition.shard(), List.of())))
        .thenApply(partitions -> partitions.stream().flatMap(List::stream).toList());
  }

  private CompletableFuture<List<BucketCount>> fetchBucketCounts(
      BoardPartition partition, List<String> topics) {
    return partition
        .openCounts(reader)
        .fetchScores(topics)
        .thenApply(
            counts ->
                IntStream.range(0, counts.length)
                    .mapToObj(
                        i -> new BucketCount(partition.bucket().index(), topics.get(i), counts[i]))
                    .toList());
  }

  /** Sums {@code partitionCounts} into one count per bucket and topic, with 0 for missing pairs. */
  private static List<BucketCount> sumAndFillZeros(
      List<BucketCount> partitionCounts, List<String> topics, BucketRange range) {
    Map<BucketCount, Long> counts = new LinkedHashMap<>();
    for (long index : range.listIndexes()) {
      if (topics.isEmpty()) {
        counts.put(new BucketCount(index, null, 0), 0L);
      }
      topics.forEach(topic -> counts.put(new BucketCount(index, topic, 0), 0L));
    }
    partitionCounts.forEach(
        p -> counts.merge(new BucketCount(p.index(), p.topic(), 0), p.count(), Long::sum));
    return counts.entrySet().stream()
        .map(p -> new BucketCount(p.getKey().index(), p.getKey().topic(), p.getValue()))
        .toList();
  }

  /**
   * Lists the boards that have counts, ordered by name. {@link BoardSchema#LINKS} is listed only if
   * {@code includeLinks} is true.
   */
  public CompletableFuture<Page<BoardDateRange>> listBoards(
      PageRequest pageRequest, boolean includeLinks) {
    Map<String, BoardDateRange> dateRanges = new ConcurrentHashMap<>();
    SortedSource.BatchFilter hasCounts =
        names ->
            ChunkedCalls.map(
                    ScoredMember.toMembers(names).stream()
                        .filter(board -> includeLinks || !board.equals(BoardSchema.LINKS))
                        .toList(),
                    MAX_CONCURRENT_BOARD_READS,
                    board ->
                        BoardPartitions.fetchAllDays(reader, board)
                            .thenAccept(days -> recordDateRange(days, dateRanges)))
                .thenApply(
                    done ->
                        names.stream()
                            .filter(name -> dateRanges.containsKey(name.member()))
                            .toList());
    return pageRequest
        .fetchPage(reader.mergeByMember(BoardSchema.NAMES).filter(hasCounts))
        .thenApply(page -> page.map(name -> requireNonNull(dateRanges.get(name.member()))));
  }

  private static void recordDateRange(
      BoardPartitions days, Map<String, BoardDateRange> dateRanges) {
    List<LocalDate> dates =
        days.partitions().stream().map(p -> LocalDate.ofEpochDay(p.bucket().index())).toList();
    if (!dates.isEmpty()) {
      String board = days.partitions().get(0).bucket().board();
      dateRanges.put(
          board, new BoardDateRange(board, Collections.min(dates), Collections.max(dates)));
    }
  }
}
