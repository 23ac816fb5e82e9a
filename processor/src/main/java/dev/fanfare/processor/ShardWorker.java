package dev.fanfare.processor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.Heartbeat;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.ShardMetadata;
import dev.fanfare.store.write.CpuScheduler.CpuPermit;
import dev.fanfare.store.write.FencedException;
import dev.fanfare.store.write.ShardLease;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that processes one shard, from its claim until it is stopped or fenced. */
final class ShardWorker {
  private static final Logger LOG = LoggerFactory.getLogger(ShardWorker.class);
  private static final String PROCESS_NAME = ManagementFactory.getRuntimeMXBean().getName();

  /**
   * Small, so that decoded records are collected in the young generation. A commit spans slices.
   */
  private static final int RECORDS_PER_SLICE = 2000;

  /** How long an open batch waits for more records. */
  private static final long BATCH_POLL_MILLIS = 10;

  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(3);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

  final RecordBuffer buffer = new RecordBuffer();

  private final ShardAssignment assignment;
  private final NamespaceStore store;
  private final ShardLease lease;
  private final Outbox outbox;
  private final CpuPermit cpuPermit;
  private final Thread thread;
  private volatile @Nullable Checkpoint checkpoint;
  private volatile @Nullable String failure;
  private volatile boolean stopping;
  private volatile boolean terminated;
  private volatile @Nullable String requestedHaltReason;
  private long lastLeaseCheckNanos;

  ShardWorker(
      ShardAssignment assignment, NamespaceStore store, Outbox outbox, CpuPermit cpuPermit) {
    this.cpuPermit = cpuPermit;
    this.assignment = assignment;
    this.store = store;
    this.outbox = outbox;
    lease = new ShardLease(store, assignment.getGeneration(), assignment.shard(), cpuPermit);
    thread = new Thread(this::run, "fanfare-shard-" + assignment.shard());
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  /**
   * Returns the latest checkpoint, or null if the shard is unclaimed or was halted when claimed.
   */
  @Nullable Checkpoint getCheckpoint() {
    return checkpoint;
  }

  /** Returns true if the thread has exited. Only a new assignment may claim the shard again. */
  boolean isTerminated() {
    return terminated;
  }

  void writeHeartbeat() {
    String error = failure != null ? failure : lease.getLastError();
    if (error == null && outbox.getBlockedDuration().compareTo(RETRY_DELAY) > 0) {
      error =
          "Kafka has not acknowledged its records within %d s".formatted(RETRY_DELAY.toSeconds());
    }
    var unused =
        lease.writeHeartbeat(
            new Heartbeat(
                PROCESS_NAME,
                buffer.computeLag(),
                lease.getCommitCount(),
                lease.getCommitSeconds(),
                error));
  }

  /** Signals the thread to halt the shard, because its offset is no longer in the log. */
  void requestHalt(String reason) {
    requestedHaltReason = reason;
  }

  /** Signals the thread to stop. The next owner consumes the uncommitted records again. */
  void requestStop() {
    stopping = true;
    thread.interrupt();
  }

  void awaitStop() {
    try {
      thread.join(STOP_TIMEOUT.toMillis());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  /** Deletes the heartbeat, so that the status changes before its TTL expires. */
  CompletableFuture<?> deleteHeartbeat() {
    return lease.writeHeartbeat(null);
  }

  private void run() {
    try {
      try {
        processAndReleasePermit();
      } catch (ShardHaltedException halt) {
        LOG.error("Shard {} has halted: {}", assignment.shard(), halt.getMessage());
        store
            .haltShard(
                assignment.getGeneration(), assignment.shard(), String.valueOf(halt.getMessage()))
            .join();
      } catch (FencedException fenced) {
        LOG.debug("Shard {} was fenced", assignment.shard(), fenced);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | OutOfMemoryError e) {
      if (!stopping) {
        LOG.error("Shard {} failed and will restart from its checkpoint", assignment.shard(), e);
        failure = e.toString();
        LockSupport.parkNanos(RETRY_DELAY.toNanos());
      }
    } finally {
      terminated = true;
    }
  }

  private void processAndReleasePermit() throws InterruptedException {
    try {
      processShard();
    } finally {
      cpuPermit.release();
    }
  }

  private void processShard() throws InterruptedException {
    ShardMetadata claimed = lease.claim();
    // A halted shard only polls until it is fenced by a Redis restore or a new generation.
    while (claimed.haltReason() != null) {
      cpuPermit.release();
      Thread.sleep(CHECK_INTERVAL.toMillis());
      lease.checkNotFenced();
    }
    checkpoint = claimed.checkpoint();
    RecordQuarantine quarantine = new RecordQuarantine();
    while (true) {
      try {
        applyFromCheckpoint(quarantine);
      } catch (RecordFailedException e) {
        LOG.error(
            "Shard {} resumes from its checkpoint: {}",
            assignment.shard(),
            e.getMessage(),
            e.getCause());
        buffer.requestRewind();
      }
    }
  }

  private void applyFromCheckpoint(RecordQuarantine quarantine) throws InterruptedException {
    BatchApplier applier =
        new BatchApplier(
            assignment,
            lease,
            outbox,
            quarantine,
            Objects.requireNonNull(checkpoint),
            next -> checkpoint = next);
    RetentionEnforcer retentionEnforcer =
        new RetentionEnforcer(assignment.registry().getRetentionPolicies());
    applier.resume();
    retentionEnforcer.purgeExpired(applier);

    CommitPacer pacer = new CommitPacer(assignment.getGeneration().settings().getShardCount());
    while (true) {
      int recordCount = applyNextSlice(applier, CHECK_INTERVAL.toMillis());
      if (recordCount == 0) {
        checkLeasePeriodically();
        continue;
      }
      pacer.startBatch(System.nanoTime());
      pacer.addRecords(recordCount);
      while (pacer.shouldContinue(System.nanoTime(), buffer.isBehind(), recordCount > 0)) {
        recordCount = applyNextSlice(applier, BATCH_POLL_MILLIS);
        pacer.addRecords(recordCount);
      }
      cpuPermit.acquire();
      applier.commit();
      retentionEnforcer.purgeExpired(applier);
      cpuPermit.release();
      NANOSECONDS.sleep(pacer.getDelayNanos(System.nanoTime()));
    }
  }

  /**
   * Checks the lease, so that an idle shard also detects that Redis has reverted to an older state.
   */
  private void checkLeasePeriodically() {
    if (System.nanoTime() - lastLeaseCheckNanos > CHECK_INTERVAL.toNanos() / 2) {
      lease.checkNotFenced();
      lastLeaseCheckNanos = System.nanoTime();
    }
  }

  private int applyNextSlice(BatchApplier applier, long timeoutMillis) throws InterruptedException {
    if (stopping) {
      throw new InterruptedException();
    }
    String reason = requestedHaltReason;
    if (reason != null) {
      throw new ShardHaltedException(reason);
    }
    cpuPermit.release();
    List<InputRecord> inputs = buffer.pollRecords(RECORDS_PER_SLICE, timeoutMillis);
    cpuPermit.setBacklog(buffer.isBehind() ? buffer.computeLag().events() : 0);
    if (!inputs.isEmpty()) {
      cpuPermit.acquire();
      applier.applyRecords(inputs);
    }
    return inputs.size();
  }
}
