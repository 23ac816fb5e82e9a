package dev.fanfare.client.errors;

import java.util.Locale;
import java.util.stream.Stream;

/** The {@code code} of an error response, except those that only the toolkit's routes return. */
public enum ErrorCode {
  INVALID_PARAMETER,
  MALFORMED,
  BAD_REQUEST,
  UNAUTHORIZED,
  FORBIDDEN,
  READ_ONLY,
  FOREIGN_HOST,
  FOREIGN_ORIGIN,
  NOT_FOUND,
  METHOD_NOT_ALLOWED,
  NOT_ACCEPTABLE,
  TOO_SLOW,
  TOO_LARGE,
  UNSUPPORTED_ENCODING,
  OVERLOADED,
  INTERNAL,
  UNAVAILABLE,
  NOT_READY,
  HALTED,
  TIMEOUT,
  /** A response from a proxy, or a code of a later server version. */
  UNKNOWN;

  public static ErrorCode from(String code) {
    return Stream.of(values())
        .filter(value -> value.toString().equals(code))
        .findFirst()
        .orElse(UNKNOWN);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
