package dev.fanfare.processor;

import dev.fanfare.events.Refusal;
import dev.fanfare.events.Topic;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.log.Manifest;
import dev.fanfare.log.PartitionScanner;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;

/** Reads the partitions of a log up to fixed offsets, and decodes records as a processor does. */
final class DecodingScanner {
  /** The number of shards that {@link #forEachShard} handles concurrently. */
  static final int THREAD_COUNT = Math.min(4, Runtime.getRuntime().availableProcessors());

  private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(250);

  private final KafkaAccess access;
  private final Manifest manifest;
  private final Map<Topic, long[]> endOffsets;
  private final ErasedUsers previouslyErasedUsers;

  DecodingScanner(KafkaAccess access, Manifest manifest, Map<Topic, long[]> endOffsets) {
    this.access = access;
    this.manifest = manifest;
    this.endOffsets = endOffsets;
    previouslyErasedUsers = ErasedUsers.fetchFromLog(access, manifest);
  }

  long getEndOffset(Topic topic, int shard) {
    return Objects.requireNonNull(endOffsets.get(topic))[shard];
  }

  /** Runs {@code task} for each shard, and {@code reportProgress} periodically in this thread. */
  void forEachShard(IntConsumer task, Runnable reportProgress) {
    ExecutorService executor = Executors.newFixedThreadPool(THREAD_COUNT);
    try {
      // Largest first, so that no thread is left with a long task at the end.
      var tasks =
          IntStream.range(0, manifest.active().settings().getShardCount())
              .boxed()
              .sorted(Comparator.comparingLong(this::sumEndOffsets).reversed())
              .map(shard -> CompletableFuture.runAsync(() -> task.accept(shard), executor))
              .toList();
      for (CompletableFuture<Void> done : tasks) {
        while (!done.thenApply(finished -> true)
            .completeOnTimeout(false, PROGRESS_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)
            .join()) {
          reportProgress.run();
        }
      }
    } finally {
      executor.shutdownNow();
    }
  }

  private long sumEndOffsets(int shard) {
    return endOffsets.values().stream().mapToLong(offsets -> offsets[shard]).sum();
  }

  /** Passes each decoded record of a partition, with its timestamp, to {@code handler}. */
  void scanPartition(Topic topic, int shard, ObjLongConsumer<InputRecord> handler) {
    RecordDecoder decoder =
        new RecordDecoder(ProcessorSchema.REGISTRY, manifest, previouslyErasedUsers);
    PartitionClock clock = new PartitionClock();
    PartitionScanner.scanPartition(
        access,
        manifest,
        topic,
        shard,
        getEndOffset(topic, shard),
        record -> {
          clock.observeTimestamp(record.timestamp());
          InputRecord input = new InputRecord(topic, record, clock.getArrivalMillis(), clock);
          try {
            decoder.decodeRecord(input);
          } catch (RuntimeException | StackOverflowError failure) {
            input.refusal = RecordQuarantine.toRejection(failure);
          }
          handler.accept(input, record.timestamp());
        });
  }

  static boolean isInTargetPartition(InputRecord input) {
    InputRecord.DecodedEvent decoded = input.decoded;
    return decoded != null
        && decoded.targetShard() == input.getLocation().partition()
        && decoded.targetTopic() == input.topic;
  }

  /** Returns false if processors reject the event because its time is in the future. */
  static boolean hasValidTime(InputRecord input, InputRecord.DecodedEvent decoded) {
    try {
      decoded.parsed().checkArrival(input.getAppendTimeMillis());
      return true;
    } catch (Refusal timeInFuture) {
      return false;
    }
  }
}
