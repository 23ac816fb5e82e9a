package dev.fanfare.store.write;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Limits how many shard threads of a process compute concurrently, and prioritizes the shard whose
 * last commit is oldest. Without it all shards compute together and then commit together, so Redis
 * and the CPUs are alternately idle.
 *
 * <p>A larger backlog makes a commit count as older, so that the shard of a hot key does not finish
 * last, alone on one core. A shard with no backlog precedes all others, since its batches are
 * small.
 */
public final class CpuScheduler {
  private static final long PRIORITY_NANOS_PER_RECORD = 4000;
  private static final long MAX_PRIORITY_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final ReentrantLock lock = new ReentrantLock();
  private final PriorityQueue<CpuPermit> waiters =
      new PriorityQueue<>(Comparator.comparingLong(permit -> permit.queuePosition));
  private final long startNanos = System.nanoTime();
  private int availablePermits;

  public CpuScheduler(int permitCount) {
    availablePermits = permitCount;
  }

  /**
   * One shard's permit to compute, released before every blocking call. Acquiring and releasing are
   * idempotent. Confined to the shard's thread.
   */
  public final class CpuPermit {
    private final Condition atQueueHead = lock.newCondition();
    private long queuePosition = Long.MIN_VALUE;
    private long backlogRecordCount;
    private boolean acquired;

    public void acquire() throws InterruptedException {
      if (acquired) {
        return;
      }
      lock.lock();
      try {
        waiters.add(this);
        while (availablePermits == 0 || !equals(waiters.peek())) {
          atQueueHead.await();
        }
        availablePermits--;
        acquired = true;
      } finally {
        waiters.remove(this);
        signalNextWaiter();
        lock.unlock();
      }
    }

    public void release() {
      if (!acquired) {
        return;
      }
      lock.lock();
      try {
        acquired = false;
        availablePermits++;
        signalNextWaiter();
      } finally {
        lock.unlock();
      }
    }

    /** Sets the number of records that remain after the next commit; 0 if the shard keeps up. */
    public void setBacklog(long recordCount) {
      backlogRecordCount = recordCount;
    }

    void recordCommit() {
      long priorityNanos =
          backlogRecordCount == 0
              ? 2 * MAX_PRIORITY_NANOS
              : Math.min(MAX_PRIORITY_NANOS, backlogRecordCount * PRIORITY_NANOS_PER_RECORD);
      queuePosition = System.nanoTime() - startNanos - priorityNanos;
    }
  }

  public CpuPermit createPermit() {
    return new CpuPermit();
  }

  /**
   * Wakes only the head of the queue, so that a hand-over costs the same with any number of shards.
   */
  private void signalNextWaiter() {
    CpuPermit next = waiters.peek();
    if (availablePermits > 0 && next != null) {
      next.atQueueHead.signal();
    }
  }
}
