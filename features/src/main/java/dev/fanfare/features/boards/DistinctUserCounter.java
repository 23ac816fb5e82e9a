package dev.fanfare.features.boards;

import dev.fanfare.store.read.ChunkedCalls;
import dev.fanfare.store.read.GenerationReader;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Estimates the number of distinct users who clicked, from the sketches of board days. */
record DistinctUserCounter(GenerationReader reader) {
  /** Bounds the slots that one query holds on the heap. */
  private static final int MAX_CONCURRENT_READS = 32;

  CompletableFuture<Long> countTopicUsers(BoardPartitions days, String topic) {
    return countUsers(
        days.selectShard(reader.getSettings().computeShard(topic)),
        UserSketchCodec.hashTopic(topic));
  }

  CompletableFuture<Long> countBoardUsers(BoardPartitions days) {
    return countUsers(days.partitions(), UserSketchCodec.BOARD_HASH);
  }

  private CompletableFuture<Long> countUsers(List<BoardPartition> partitions, long topicHash) {
    UserSketch union = new UserSketch();
    return ChunkedCalls.map(
            partitions,
            MAX_CONCURRENT_READS,
            partition ->
                fetchSlot(partition, topicHash)
                    .thenCompose(content -> mergeSlot(content, topicHash, union)))
        .thenApply(done -> union.estimateUserCount());
  }

  private CompletableFuture<byte[]> fetchSlot(BoardPartition partition, long topicHash) {
    String entityId =
        UserSketchCodec.buildEntityId(partition.bucket(), UserSketchCodec.computeSlot(topicHash));
    return reader
        .getConnection()
        .getCommands()
        .get(reader.getShardKeys(partition.shard()).getKey(BoardSchema.USER_SKETCHES, entityId))
        .toCompletableFuture()
        .thenApply(content -> Objects.requireNonNullElse(content, new byte[0]));
  }

  private CompletableFuture<Void> mergeSlot(byte[] content, long topicHash, UserSketch union) {
    return CompletableFuture.runAsync(
        () -> {
          synchronized (union) {
            UserSketchCodec.mergeBlocks(content, topicHash, union);
          }
        },
        reader.selectExecutor(content.length));
  }
}
