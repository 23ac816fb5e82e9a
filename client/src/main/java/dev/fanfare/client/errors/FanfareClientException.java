package dev.fanfare.client.errors;

import org.jspecify.annotations.Nullable;

/** Thrown when a request fails. */
public abstract sealed class FanfareClientException extends RuntimeException
    permits ErrorResponseException, RequestTimeoutException, TransportException {
  private static final long serialVersionUID = 1;

  FanfareClientException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
