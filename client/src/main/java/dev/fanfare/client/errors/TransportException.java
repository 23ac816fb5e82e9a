package dev.fanfare.client.errors;

import org.jspecify.annotations.Nullable;

/**
 * Thrown when the connection fails or the response is unreadable. The request's events may have
 * been accepted.
 */
public final class TransportException extends FanfareClientException {
  private static final long serialVersionUID = 1;

  public TransportException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
