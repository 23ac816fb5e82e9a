package dev.fanfare.store.read;

import java.util.concurrent.atomic.AtomicLong;

/** Limits the total heap used by concurrent requests. It never blocks. */
public final class MemoryLimiter {
  /** Thrown if concurrent requests have acquired the requested memory. It is retriable. */
  public static final class MemoryLimitExceededException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private MemoryLimitExceededException(long requestedBytes, long capacityBytes) {
      super(
          "too many large responses in progress (requestedBytes=%d, capacityBytes=%d); retry, or lower \"limit\""
              .formatted(requestedBytes, capacityBytes),
          null,
          false,
          false);
    }
  }

  private final long capacityBytes;
  private final AtomicLong availableBytes;

  public MemoryLimiter(long bytes) {
    capacityBytes = bytes;
    availableBytes = new AtomicLong(bytes);
  }

  /**
   * Acquires {@code bytes} until {@link #release} is called.
   *
   * @throws MemoryLimitExceededException if fewer than {@code bytes} are available
   */
  public void acquire(long bytes) {
    if (!tryAcquire(bytes, 0)) {
      throw new MemoryLimitExceededException(bytes, capacityBytes);
    }
  }

  public void release(long bytes) {
    availableBytes.addAndGet(bytes);
  }

  /** Acquires {@code bytes} and returns true if at least {@code headroomBytes} remain available. */
  public boolean tryAcquire(long bytes, long headroomBytes) {
    long required = bytes + headroomBytes;
    return availableBytes.getAndUpdate(
            available -> available < required ? available : available - bytes)
        >= required;
  }

  /** Returns the most that one request should acquire: half of the capacity. */
  public long getMaxRequestBytes() {
    return capacityBytes / 2;
  }

  public long getUsedBytes() {
    return capacityBytes - availableBytes.get();
  }
}
