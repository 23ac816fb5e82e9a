package dev.fanfare.query.http;

import dev.fanfare.events.Refusal;

/**
 * An HTTP error response. Throw it from a handler or pass it to {@code ctx.fail}; {@link
 * FailureHandlers} sends it as an RFC 9457 problem.
 */
public final class ProblemException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String code;
  private final String detail;

  /**
   * Creates a problem, without a stack trace.
   *
   * @param code a machine-readable error code, such as {@code not_found}
   * @param detail a human-readable message; quote user input with {@link Refusal#quote}
   */
  public ProblemException(int status, String code, String detail) {
    super(null, null, false, false);
    this.status = status;
    this.code = code;
    this.detail = detail;
  }

  /** Returns a 400 with a message such as {@code "limit" must be from 1 to 1000}. */
  public static ProblemException invalidParameter(String parameter, String reason) {
    return new ProblemException(400, "invalid_parameter", "\"" + parameter + "\" " + reason);
  }

  public static ProblemException notFound(String detail) {
    return new ProblemException(404, "not_found", detail);
  }

  /** Returns a 404 for the entity {@code name} of {@code kind}, such as a post. */
  public static ProblemException notFound(String kind, String name) {
    return notFound("there is no " + kind + " " + Refusal.quote(name));
  }

  /** Returns a 429 for an exhausted limit on {@code resourceName}, a plural noun. */
  public static ProblemException overloaded(String resourceName) {
    return new ProblemException(429, "overloaded", "too many " + resourceName + "; retry later");
  }

  /** Returns a 503, which the client may retry. */
  public static ProblemException unavailable(String detail) {
    return new ProblemException(503, "unavailable", detail);
  }

  public int getStatus() {
    return status;
  }

  public String getCode() {
    return code;
  }

  @Override
  public String getMessage() {
    return detail;
  }
}
