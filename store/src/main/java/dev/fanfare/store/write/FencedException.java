package dev.fanfare.store.write;

/**
 * Thrown when a lease is no longer valid: the shard has another owner, Redis has reverted to an
 * older state, or the thread was interrupted. The holder must discard its cache and uncommitted
 * writes.
 */
public final class FencedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  FencedException(Throwable cause) {
    super(cause.getMessage(), cause);
  }
}
