package dev.fanfare.testkit.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** A percent-encoded path under {@code /v1} with its query string. */
public record RequestTarget(String target) {
  public static RequestTarget of(String... segments) {
    StringBuilder path = new StringBuilder("/v1");
    for (String segment : segments) {
      path.append('/').append(encode(segment));
    }
    return new RequestTarget(path.toString());
  }

  /** Returns a copy with {@code parameter} appended, or this target if {@code value} is null. */
  public RequestTarget withParameter(String parameter, @Nullable Object value) {
    return value == null
        ? this
        : new RequestTarget(
            target
                + (target.contains("?") ? '&' : '?')
                + parameter
                + '='
                + encode(value.toString()));
  }

  private static String encode(String text) {
    // Dots are encoded too, so that the name ".." is not resolved as a dot segment.
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace(".", "%2E");
  }

  @Override
  public String toString() {
    return target;
  }
}
