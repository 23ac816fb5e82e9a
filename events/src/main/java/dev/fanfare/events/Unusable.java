package dev.fanfare.events;

import org.jspecify.annotations.Nullable;

/**
 * Thrown when a server is unavailable, or its configuration or data is invalid. The message is a
 * single line that includes a recovery hint.
 */
public final class Unusable extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Unusable(String message) {
    super(message);
  }

  public Unusable(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
