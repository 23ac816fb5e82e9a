package dev.fanfare.client.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Refusal;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A path under {@code /v1} and its query.
 *
 * @param path the percent-encoded path
 * @param parameters the percent-encoded {@code name=value} pairs
 */
public record Resource(String path, List<String> parameters) {
  /** Returns the resource with the unencoded path {@code segments}. */
  public static Resource of(String... segments) {
    StringBuilder path = new StringBuilder("/v1");
    for (String segment : segments) {
      if (segment.isEmpty()) {
        throw new IllegalArgumentException("the name after " + path + "/ must not be empty");
      }
      // A literal "." or ".." is a relative path reference.
      path.append('/')
          .append(segment.matches("\\.{1,2}") ? segment.replace(".", "%2E") : encodeText(segment));
    }
    return new Resource(path.toString(), List.of());
  }

  /** Appends a parameter, unless {@code value} is null. An enum constant is sent in lower case. */
  public Resource withParameter(String name, @Nullable Object value) {
    if (value == null) {
      return this;
    }
    String text =
        value instanceof Enum<?> constant
            ? constant.name().toLowerCase(Locale.ROOT)
            : value.toString();
    return new Resource(
        path,
        Stream.concat(parameters.stream(), Stream.of(name + "=" + encodeText(text))).toList());
  }

  /** Removes every value of the parameter {@code name}. */
  public Resource withoutParameter(String name) {
    return new Resource(
        path, parameters.stream().filter(pair -> !pair.startsWith(name + "=")).toList());
  }

  private static String encodeText(String text) {
    // URLEncoder would replace an unpaired surrogate with "?", which is a different name.
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw new IllegalArgumentException(Refusal.quote(text) + " contains an unpaired surrogate");
    }
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Returns the path and the query. */
  @Override
  public String toString() {
    return parameters.isEmpty() ? path : path + "?" + String.join("&", parameters);
  }
}
