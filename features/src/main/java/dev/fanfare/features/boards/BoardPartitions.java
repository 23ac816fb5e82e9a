package dev.fanfare.features.boards;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.redis.Futures;
import dev.fanfare.store.read.GenerationReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * The partitions of a board over a set of buckets, across all shards.
 *
 * @param partitions the non-empty partitions, excluding those of {@code expired} buckets
 * @param expired the indexes of the days that have expired in at least one shard, or of the hours
 *     that have expired by the wall clock, oldest first
 */
record BoardPartitions(List<BoardPartition> partitions, List<Long> expired) {
  static CompletableFuture<BoardPartitions> fetch(
      GenerationReader reader, String board, BucketRange range) {
    long nowMillis = System.currentTimeMillis();
    List<Long> expiredHours = new ArrayList<>();
    List<BoardBucket> buckets = new ArrayList<>();
    for (long index : range.listIndexes()) {
      if (range.unit() == BucketUnit.HOUR
          && nowMillis >= BucketUnit.computeHourExpiryMillis(index)) {
        expiredHours.add(index);
      } else {
        buckets.add(BoardBucket.of(range.unit(), board, index));
      }
    }
    if (buckets.isEmpty()) {
      return completedFuture(new BoardPartitions(List.of(), expiredHours));
    }
    List<String> fields = buckets.stream().map(BoardBucket::field).toList();
    return Futures.invokeAll(
            reader.getShardCount(),
            shard ->
                reader
                    .openHash(shard, range.unit().getStatesTable(), board)
                    .fetch(fields)
                    .thenApply(states -> toPartitions(shard, buckets, states)))
        .thenApply(shards -> of(shards, expiredHours));
  }

  /** Fetches the partitions of every day on which {@code board} has had counts. */
  static CompletableFuture<BoardPartitions> fetchAllDays(GenerationReader reader, String board) {
    return Futures.invokeAll(
            reader.getShardCount(),
            shard ->
                reader
                    .openHash(shard, BoardSchema.DAYS, board)
                    .scanAll()
                    .thenApply(states -> toPartitions(shard, board, states)))
        .thenApply(shards -> of(shards, List.of()));
  }

  private static List<BoardPartition> toPartitions(
      int shard, List<BoardBucket> buckets, List<Optional<BoardSchema.BucketState>> states) {
    List<BoardPartition> partitions = new ArrayList<>();
    for (int i = 0; i < buckets.size(); i++) {
      BoardBucket bucket = buckets.get(i);
      states.get(i).ifPresent(state -> partitions.add(new BoardPartition(shard, bucket, state)));
    }
    return partitions;
  }

  private static List<BoardPartition> toPartitions(
      int shard, String board, Map<String, BoardSchema.BucketState> states) {
    List<BoardPartition> partitions = new ArrayList<>();
    states.forEach(
        (day, state) ->
            partitions.add(
                new BoardPartition(shard, BoardBucket.ofDay(board, Long.parseLong(day)), state)));
    return partitions;
  }

  private static BoardPartitions of(List<List<BoardPartition>> shards, List<Long> expiredHours) {
    List<BoardPartition> allPartitions = shards.stream().flatMap(List::stream).toList();
    Set<Long> expired = new TreeSet<>(expiredHours);
    allPartitions.stream()
        .filter(p -> p.state().expired())
        .forEach(p -> expired.add(p.bucket().index()));
    return new BoardPartitions(
        allPartitions.stream()
            .filter(p -> p.state().total() > 0 && !expired.contains(p.bucket().index()))
            .toList(),
        List.copyOf(expired));
  }

  List<BoardPartition> selectShard(int shard) {
    return partitions.stream().filter(partition -> partition.shard() == shard).toList();
  }

  /** Groups the partitions by shard, omitting shards that have none. */
  List<List<BoardPartition>> groupByShard() {
    return List.copyOf(
        partitions.stream().collect(Collectors.groupingBy(BoardPartition::shard)).values());
  }
}
