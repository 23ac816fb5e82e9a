package dev.fanfare.client.errors;

import org.jspecify.annotations.Nullable;

/**
 * Thrown when no complete response arrives within the client's timeout. The request's events may
 * have been accepted.
 */
public final class RequestTimeoutException extends FanfareClientException {
  private static final long serialVersionUID = 1;

  public RequestTimeoutException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
