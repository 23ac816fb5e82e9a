package dev.fanfare.store;

/** Thrown when no result is available until a processor starts or a halted shard is repaired. */
public final class NotReadyException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean halted;

  public NotReadyException(String message, boolean halted) {
    super(message);
    this.halted = halted;
  }

  /** Returns true if an operator must intervene, and false if waiting for a processor suffices. */
  public boolean isHalted() {
    return halted;
  }
}
