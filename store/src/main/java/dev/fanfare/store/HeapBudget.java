package dev.fanfare.store;

/**
 * Divides the heap of one role, a processor or an HTTP server, among its caches and buffers. The
 * shares of each role add up to less than {@code bytes}; the rest is for short-lived objects.
 */
public record HeapBudget(long bytes) {
  /** Returns the budget of a process that runs one role. */
  public static HeapBudget ofMaxHeap() {
    return new HeapBudget(Runtime.getRuntime().maxMemory());
  }

  /** Returns the budget of each of {@code count} roles or shards that share this one. */
  public HeapBudget divide(int count) {
    return new HeapBudget(bytes / count);
  }

  /** Processor: the hashes of event ids. */
  public long getDedupIndexBytes() {
    return getPercentage(45);
  }

  /** Processor: the write-back cache. */
  public long getStateCacheBytes() {
    return getPercentage(30);
  }

  /** Processor: records that are fetched and not yet applied. */
  public long getRecordBufferBytes() {
    return getPercentage(10);
  }

  /** Server: rendered posts. */
  public long getPostCacheBytes() {
    return getPercentage(12);
  }

  /** Server: query results, at most 16 MiB, because any commit invalidates them all. */
  public long getResultCacheBytes() {
    return Math.min(16 << 20, getPercentage(3));
  }

  /** Server: all pages that are being loaded. One page may use half of this. */
  public long getPageLoadBytes() {
    return getPercentage(12);
  }

  /** Server: large responses that clients are still receiving. */
  public long getResponseBytes() {
    return getPercentage(12);
  }

  /** Server: request bodies, including the reserve for small requests. */
  public long getRequestBytes() {
    return getPercentage(25);
  }

  /** Server: toolkit responses that clients are still receiving. */
  public long getToolkitResponseBytes() {
    return getPercentage(10);
  }

  /** Server: open connections. */
  public long getConnectionBytes() {
    return getPercentage(25);
  }

  private long getPercentage(int percent) {
    return bytes * percent / 100;
  }
}
