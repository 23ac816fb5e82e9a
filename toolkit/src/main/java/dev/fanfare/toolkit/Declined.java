package dev.fanfare.toolkit;

/**
 * Thrown when the toolkit rejects a call. The call changed nothing, and the message names the
 * cause.
 */
public final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The category of the rejection. */
  public enum Reason {
    INVALID_PARAMETER,
    MALFORMED,
    TOO_LARGE,
    NOT_AN_OBJECT,
    IDEMPOTENCY_KEY_REUSED
  }

  private final Reason reason;

  Declined(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  static Declined ofInvalidParameter(String parameter, String cause) {
    return new Declined(Reason.INVALID_PARAMETER, "\"" + parameter + "\" " + cause);
  }

  public Reason reason() {
    return reason;
  }
}
