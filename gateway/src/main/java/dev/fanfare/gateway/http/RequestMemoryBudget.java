package dev.fanfare.gateway.http;

import dev.fanfare.events.Limits;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.store.read.MemoryLimiter;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Divides a {@link MemoryLimiter} among requests. One fifth of it is reserved for small requests,
 * so that large ones cannot starve them.
 */
public final class RequestMemoryBudget {
  private static final int MAX_SMALL_REQUEST_BYTES = 128 * 1024;

  /**
   * Fits the largest request three times: compressed, inflated, and the response for its events.
   */
  private static final long MIN_UNRESERVED_BYTES = 3L * Limits.MAX_REQUEST_BYTES;

  private final String resourceName;
  private final long smallRequestReserveBytes;
  private final MemoryLimiter limiter;

  /**
   * Creates a budget of {@code capacityBytes}, or more if the largest request requires it.
   *
   * @param resourceName a plural noun for the 429 message
   */
  public RequestMemoryBudget(String resourceName, long capacityBytes) {
    this.resourceName = resourceName;
    long unreservedBytes = Math.max(MIN_UNRESERVED_BYTES, capacityBytes / 5 * 4);
    smallRequestReserveBytes = unreservedBytes / 4;
    limiter = new MemoryLimiter(unreservedBytes + smallRequestReserveBytes);
  }

  public long getUsedBytes() {
    return limiter.getUsedBytes();
  }

  /** The bytes that one request has acquired. */
  public final class Reservation {
    private final AtomicLong acquiredBytes = new AtomicLong();

    /** Acquires {@code bytes} more, or throws a 429 {@link ProblemException}. */
    public void acquire(long bytes) {
      boolean isSmall = acquiredBytes.get() + bytes <= MAX_SMALL_REQUEST_BYTES;
      if (!limiter.tryAcquire(bytes, isSmall ? 0 : smallRequestReserveBytes)) {
        throw ProblemException.overloaded(resourceName);
      }
      acquiredBytes.addAndGet(bytes);
    }

    void release(long bytes) {
      acquiredBytes.addAndGet(-bytes);
      limiter.release(bytes);
    }

    public void releaseAll() {
      limiter.release(acquiredBytes.getAndSet(0));
    }
  }
}
