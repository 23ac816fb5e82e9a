package dev.fanfare.processor;

/**
 * Thrown when a record has failed after it may have changed the shard's uncommitted state. The
 * shard must discard that state and resume from its checkpoint.
 */
final class RecordFailedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  RecordFailedException(String message, Throwable cause) {
    super(message, cause);
  }
}
