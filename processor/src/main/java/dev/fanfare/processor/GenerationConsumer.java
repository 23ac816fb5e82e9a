package dev.fanfare.processor;

import dev.fanfare.events.Limits;
import dev.fanfare.events.Topic;
import dev.fanfare.log.CompactedLogReader;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.log.Manifest;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.write.CpuScheduler;
import dev.fanfare.store.write.CpuScheduler.CpuPermit;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One process's member of a generation's consumer group. It runs a {@link ShardWorker} for each
 * assigned shard.
 */
public final class GenerationConsumer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GenerationConsumer.class);
  private static final Duration IDLE_POLL_TIMEOUT = Duration.ofMillis(100);
  private static final Duration BUSY_POLL_TIMEOUT = Duration.ofMillis(2);

  /**
   * After this long without a record or a change of assignment, {@link IdleWaiter} does the
   * waiting.
   */
  private static final Duration IDLE_DELAY = Duration.ofSeconds(1);

  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  /** Short, because a fetch of idle partitions delays any partition resumed in the meantime. */
  private static final int FETCH_WAIT_MILLIS = 5;

  /** Bounds the time until an added partition is consumed. */
  private static final int METADATA_MAX_AGE_MILLIS = 2000;

  private static final int MAX_POLL_RECORDS = 2000;
  private static final int MIN_POLL_RECORDS = 50;
  private static final int MIN_BUFFER_BYTES = 48 << 10;
  private static final int MAX_QUEUE_BYTES = 2 << 20;
  private static final int MAX_FETCH_BYTES = 1 << 20;

  private final KafkaAccess kafka;
  private final NamespaceStore store;
  private final Manifest manifest;
  private final Processor.Options options;
  private final ProcessingListener listener;

  private final OutboxFactory outboxFactory;
  private final Thread thread = new Thread(this::run, "fanfare-consumer");
  private final CpuScheduler cpuScheduler =
      new CpuScheduler(Runtime.getRuntime().availableProcessors());
  private final Map<Integer, ShardFetcher> fetchers = new HashMap<>();
  private Map<TopicPartition, OffsetAndMetadata> reportedOffsets = Map.of();
  private final DataLossDetector dataLossDetector;

  /** The assigned shards whose claimed checkpoints have not been checked for data loss. */
  private final Set<Integer> uncheckedShards = new HashSet<>();

  private ErasedUsers erasedUsers;
  private boolean fenceChecked;
  private long lastActivityNanos = System.nanoTime();
  private volatile boolean behindRelay;
  private volatile boolean closed;

  /**
   * Starts consuming for the generation of {@code manifest}, which need not be the published one.
   */
  public static GenerationConsumer start(
      KafkaAccess kafka,
      NamespaceStore store,
      Manifest manifest,
      Processor.Options options,
      ProcessingListener listener) {
    GenerationConsumer generationConsumer =
        new GenerationConsumer(kafka, store, manifest, options, listener);
    generationConsumer.thread.start();
    return generationConsumer;
  }

  private GenerationConsumer(
      KafkaAccess kafka,
      NamespaceStore store,
      Manifest manifest,
      Processor.Options options,
      ProcessingListener listener) {
    this.kafka = kafka;
    this.store = store.withNewConnection();
    this.manifest = manifest;
    this.options = options;
    this.listener = listener;
    dataLossDetector = new DataLossDetector(this.store, manifest.active());
    outboxFactory = new OutboxFactory(kafka);
    erasedUsers = new ErasedUsers(manifest);
  }

  /** Returns true if a shard has stopped because its position precedes the start of the relay. */
  boolean isBehindRelay() {
    return behindRelay;
  }

  private void run() {
    while (!closed) {
      KafkaConsumer<byte[], byte[]> consumer = null;
      try (IdleWaiter idleWaiter = new IdleWaiter(kafka)) {
        erasedUsers = ErasedUsers.fetchFromLog(kafka, manifest);
        consumer = createConsumer();
        consume(consumer, idleWaiter);
      } catch (RuntimeException | OutOfMemoryError e) {
        LOG.error("The Kafka consumer failed and will be restarted: {}", e.toString());
        LockSupport.parkNanos(REPORT_INTERVAL.toNanos());
      } finally {
        releaseShards();
        if (consumer != null) {
          consumer.close(CloseOptions.timeout(CLOSE_TIMEOUT));
        }
      }
    }
  }

  private KafkaConsumer<byte[], byte[]> createConsumer() {
    int sessionMillis = (int) options.sessionTimeout().toMillis();
    Map<String, Object> overrides = new HashMap<>();
    overrides.put(ConsumerConfig.GROUP_ID_CONFIG, manifest.active().consumerGroupId());
    // Only the classic protocol has client-side assignors.
    overrides.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
    overrides.put(
        ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, ShardAssignor.class.getName());
    overrides.put(ShardAssignor.SHARD_COUNT_CONFIG, manifest.active().settings().getShardCount());
    if (options.instanceId() != null) {
      overrides.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, options.instanceId());
    }
    return kafka.createConsumer(
        Map.of(
            ConsumerConfig.CLIENT_ID_CONFIG,
            ViewBinding.createClientId(store.ensureViewId(null)),
            ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
            sessionMillis,
            ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
            sessionMillis / 10,
            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
            FETCH_WAIT_MILLIS,
            ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
            computeMaxPollRecords(),
            ConsumerConfig.METADATA_MAX_AGE_CONFIG,
            METADATA_MAX_AGE_MILLIS,
            ConsumerConfig.RECEIVE_BUFFER_CONFIG,
            -1,
            ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
            computeMaxFetchBytes()),
        overrides);
  }

  /** Returns the byte limit of one shard's queues. Together they have a quarter of the budget. */
  private long computeMaxQueueBytes() {
    return clampBufferBytes(computeBufferBytesPerShard() / 4, MAX_QUEUE_BYTES);
  }

  /** The consumer can hold one fetch of each partition, in the rest of the budget. */
  private int computeMaxFetchBytes() {
    return clampBufferBytes(
        computeBufferBytesPerShard() * 3 / 4 / Topic.ALL.size(), MAX_FETCH_BYTES);
  }

  private long computeBufferBytesPerShard() {
    return options.heapBudget().getRecordBufferBytes()
        / manifest.active().settings().getShardCount();
  }

  private static int clampBufferBytes(long bytes, int maxBytes) {
    return (int) Math.max(MIN_BUFFER_BYTES, Math.min(maxBytes, bytes));
  }

  /** Bounds the decompressed size of one poll, which the fetch limits in bytes do not. */
  private int computeMaxPollRecords() {
    long fittingCount = 2 * options.heapBudget().getRecordBufferBytes() / Limits.MAX_EVENT_BYTES;
    return (int) Math.max(MIN_POLL_RECORDS, Math.min(MAX_POLL_RECORDS, fittingCount));
  }

  private void consume(KafkaConsumer<byte[], byte[]> consumer, IdleWaiter idleWaiter) {
    consumer.subscribe(
        Topic.ALL.stream().map(manifest.active()::topicName).toList(),
        new RebalanceListener(consumer));
    FetchDemand demand = new FetchDemand();
    long polledNanos = System.nanoTime();
    for (long reportedNanos = System.nanoTime(); !closed; ) {
      boolean idle = System.nanoTime() - lastActivityNanos > IDLE_DELAY.toNanos();
      if (idle && !idleWaiter.awaitRecords(consumer, REPORT_INTERVAL)) {
        lastActivityNanos = System.nanoTime();
      }
      ConsumerRecords<byte[], byte[]> records = ConsumerRecords.empty();
      if (demand.shouldPostponePoll(System.nanoTime() - polledNanos)) {
        LockSupport.parkNanos(BUSY_POLL_TIMEOUT.toNanos());
      } else {
        records =
            poll(consumer, demand.isAnyPaused() || idle ? BUSY_POLL_TIMEOUT : IDLE_POLL_TIMEOUT);
        polledNanos = System.nanoTime();
      }
      demand = new FetchDemand();
      detectDataLoss();
      for (var entry : fetchers.entrySet()) {
        if (!uncheckedShards.contains(entry.getKey())) {
          entry.getValue().bufferRecords(records, demand);
        }
      }
      if (demand.isAnyPaused()
          || !records.isEmpty()
          || fetchers.isEmpty()
          || !uncheckedShards.isEmpty()
          || fenceChecked) {
        lastActivityNanos = System.nanoTime();
      }
      if (System.nanoTime() - reportedNanos > REPORT_INTERVAL.toNanos()) {
        reportedNanos = System.nanoTime();
        reportProgress(consumer);
      }
    }
    // Closing the consumer waits for this commit.
    reportProgress(consumer);
  }

  private void detectDataLoss() {
    fetchers.forEach(
        (shard, fetcher) -> {
          Checkpoint claimed = fetcher.worker.getCheckpoint();
          if (claimed != null && uncheckedShards.remove(shard)) {
            dataLossDetector.checkClaim(shard, claimed);
          }
        });
    if (!fenceChecked && isAnyWorkerTerminated()) {
      fenceChecked = true;
      recordCheckpoints();
      dataLossDetector.checkStoredCheckpoints();
    }
  }

  private void recordCheckpoints() {
    fetchers.forEach(
        (shard, fetcher) ->
            dataLossDetector.recordCheckpoint(shard, fetcher.worker.getCheckpoint()));
  }

  private boolean isAnyWorkerTerminated() {
    return fetchers.values().stream().anyMatch(fetcher -> fetcher.worker.isTerminated());
  }

  private ConsumerRecords<byte[], byte[]> poll(
      KafkaConsumer<byte[], byte[]> consumer, Duration timeout) {
    try {
      return consumer.poll(timeout);
    } catch (OffsetOutOfRangeException e) {
      e.offsetOutOfRangePartitions()
          .forEach((partition, offset) -> stopShard(consumer, partition, offset));
      return ConsumerRecords.empty();
    }
  }

  private void stopShard(
      KafkaConsumer<byte[], byte[]> consumer, TopicPartition partition, long offset) {
    String reason =
        "%s no longer contains offset %d, the shard's position; %s"
            .formatted(partition, offset, EventLog.RECOVERY_HINT);
    ShardFetcher fetcher =
        fetchers.get(partition.partition() % manifest.active().settings().getShardCount());
    if (fetcher != null) {
      fetcher.stopFetching();
      if (partition.topic().equals(manifest.active().topicName(Topic.RELAY))
          && offset < consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L)) {
        behindRelay = true;
      } else {
        fetcher.worker.requestHalt(reason);
      }
    }
  }

  private void reportProgress(KafkaConsumer<byte[], byte[]> consumer) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    fetchers.values().forEach(fetcher -> fetcher.reportProgress(offsets));
    if (!offsets.equals(reportedOffsets)) {
      // The group's offsets serve lag monitors and DataLossDetector, never as a position.
      consumer.commitAsync(
          offsets, (done, failure) -> reportedOffsets = failure == null ? offsets : Map.of());
    }
    if (isAnyWorkerTerminated()) {
      // This process may be a zombie, so only a new assignment may claim the shard again.
      consumer.enforceRebalance("a shard was fenced");
    }
  }

  private void stopWorkers() {
    fetchers.values().forEach(fetcher -> fetcher.worker.requestStop());
    fetchers.values().forEach(fetcher -> fetcher.worker.awaitStop());
    recordCheckpoints();
    fetchers.values().forEach(fetcher -> fetcher.compactedLog.close());
    fetchers.clear();
    behindRelay = false;
    uncheckedShards.clear();
    fenceChecked = false;
  }

  private void releaseShards() {
    var heartbeatDeletions =
        fetchers.values().stream()
            .map(fetcher -> fetcher.worker.deleteHeartbeat())
            .toArray(CompletableFuture<?>[]::new);
    stopWorkers();
    CompletableFuture.allOf(heartbeatDeletions)
        .orTimeout(CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .exceptionally(ignored -> null)
        .join();
  }

  @Override
  public void close() {
    closed = true;
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    outboxFactory.close();
    store.close();
  }

  private final class RebalanceListener implements ConsumerRebalanceListener {
    private final KafkaConsumer<byte[], byte[]> consumer;

    RebalanceListener(KafkaConsumer<byte[], byte[]> consumer) {
      this.consumer = consumer;
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      stopWorkers();
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      stopWorkers();
      // Without an explicit position, the consumer would fetch the group's committed offset.
      partitions.forEach(partition -> consumer.seek(partition, 0));
      consumer.pause(partitions);
      Set<TopicPartition> assigned = consumer.assignment();
      dataLossDetector.recordGroupOffsets(consumer.committed(assigned));
      int[] shards =
          IntStream.range(0, manifest.active().settings().getShardCount())
              .filter(
                  shard ->
                      assigned.containsAll(ShardFetcher.listPartitions(manifest.active(), shard)))
              .toArray();
      for (int shard : shards) {
        ShardAssignment assignment =
            new ShardAssignment(
                manifest,
                shard,
                ProcessorSchema.REGISTRY,
                listener,
                options.heapBudget().divide(shards.length),
                erasedUsers,
                manifest.removals().drawSourceId() == null
                    ? null
                    : new PublishedDrawLookup(kafka, store, manifest, shard),
                DedupLogLoader.forShard(kafka, manifest, shard));
        CpuPermit cpuPermit = cpuScheduler.createPermit();
        ShardWorker worker =
            new ShardWorker(
                assignment, store, outboxFactory.createOutbox(shard, cpuPermit), cpuPermit);
        fetchers.put(
            shard,
            new ShardFetcher(
                consumer,
                new CompactedLogReader(kafka, manifest, shard),
                assignment,
                worker,
                computeMaxQueueBytes()));
        uncheckedShards.add(shard);
        worker.start();
      }
    }
  }
}
