package dev.fanfare.processor;

/**
 * Thrown when a shard cannot continue without losing or duplicating a record. The message includes
 * a recovery hint.
 */
final class ShardHaltedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ShardHaltedException(String reason) {
    super(reason);
  }
}
