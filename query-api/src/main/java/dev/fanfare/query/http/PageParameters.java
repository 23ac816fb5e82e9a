package dev.fanfare.query.http;

import org.jspecify.annotations.Nullable;

/**
 * The validated {@code limit}, {@code page} and {@code cursor} parameters of any list.
 *
 * @param offset the number of items to skip, computed from {@code page}
 */
public record PageParameters(int limit, int offset, @Nullable String cursor) {
  public static final int DEFAULT_LIMIT = 25;
  public static final int MAX_LIMIT = 1000;
  private static final int MAX_OFFSET = 10_000;

  /** Parses the parameters, or throws a 400 {@link ProblemException}. */
  public static PageParameters from(RequestParameters parameters) {
    return from(parameters, DEFAULT_LIMIT);
  }

  static PageParameters from(RequestParameters parameters, int defaultLimit) {
    int limit = parameters.getInt("limit", defaultLimit, 1, MAX_LIMIT);
    long offset = (parameters.getInt("page", 1, 1, Integer.MAX_VALUE) - 1L) * limit;
    if (offset >= MAX_OFFSET) {
      throw ProblemException.invalidParameter(
          "page", "must start within the first 10,000 items; follow \"next\" instead");
    }
    String cursor = parameters.getText("cursor");
    if (cursor != null && parameters.has("page")) {
      throw ProblemException.invalidParameter("page", "cannot be combined with \"cursor\"");
    }
    return new PageParameters(limit, (int) offset, cursor);
  }
}
