package dev.fanfare.client.errors;

import dev.fanfare.client.receipts.Receipt;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Thrown when the server, or a proxy, responds with an error status. */
public final class ErrorResponseException extends FanfareClientException {
  private static final long serialVersionUID = 1;
  private static final Set<Integer> RETRIABLE_STATUSES = Set.of(408, 429, 502, 503, 504);

  private final int status;
  private final ErrorCode code;
  private final String detail;
  private final @Nullable Duration retryAfter;
  private final transient @Nullable Receipt receipt;

  public ErrorResponseException(
      String message,
      int status,
      ErrorCode code,
      String detail,
      @Nullable Duration retryAfter,
      @Nullable Receipt receipt) {
    super(message, null);
    this.status = status;
    this.code = code;
    this.detail = detail;
    this.retryAfter = retryAfter;
    this.receipt = receipt;
  }

  /** Returns the HTTP status code. */
  public int getStatus() {
    return status;
  }

  public ErrorCode getCode() {
    return code;
  }

  public String getDetail() {
    return detail;
  }

  /** Returns true if the same request may succeed later. Resend only events that have an id. */
  public boolean isRetriable() {
    return RETRIABLE_STATUSES.contains(status);
  }

  /** Returns the delay in the {@code Retry-After} header. */
  public Optional<Duration> getRetryAfter() {
    return Optional.ofNullable(retryAfter);
  }

  /** Returns the receipt if the events reached Kafka before the wait failed. */
  public Optional<Receipt> getReceipt() {
    return Optional.ofNullable(receipt);
  }
}
