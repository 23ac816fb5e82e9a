package dev.fanfare.testkit.audit;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;

/**
 * Compares actual JSON with expected JSON. The actual value may have additional fields, omit null
 * fields, and format a timestamp with or without trailing zeros.
 */
public final class JsonDiff {
  private static final int MAX_DISPLAY_CHARS = 300;

  private JsonDiff() {}

  /** Describes the first difference at or below {@code path}, or returns empty if there is none. */
  public static Optional<String> findFirstDifference(
      String path, JsonNode expected, JsonNode actual) {
    if (expected.isObject() && actual.isObject() && !path.endsWith(".data")) {
      for (Map.Entry<String, JsonNode> field : expected.properties()) {
        Optional<String> difference =
            findFirstDifference(
                path + "." + field.getKey(), field.getValue(), actual.path(field.getKey()));
        if (difference.isPresent()) {
          return difference;
        }
      }
      return Optional.empty();
    }
    if (expected.isArray() && actual.isArray() && expected.size() == actual.size()) {
      for (int i = 0; i < expected.size(); i++) {
        Optional<String> difference =
            findFirstDifference(path + "[" + i + "]", expected.get(i), actual.get(i));
        if (difference.isPresent()) {
          return difference;
        }
      }
      return Optional.empty();
    }
    return isEquivalent(path, expected, actual)
        ? Optional.empty()
        : Optional.of(path + " is " + abbreviate(actual) + ", expected " + abbreviate(expected));
  }

  static String abbreviate(Object value) {
    String text =
        value instanceof JsonNode node && node.isMissingNode() ? "absent" : value.toString();
    return text.length() > MAX_DISPLAY_CHARS ? text.substring(0, MAX_DISPLAY_CHARS) + "..." : text;
  }

  private static boolean isEquivalent(String path, JsonNode expected, JsonNode actual) {
    if (expected.isNull()) {
      return actual.isNull() || actual.isMissingNode();
    }
    if (path.endsWith(".time")) {
      try {
        return actual.asText().endsWith("Z")
            && Instant.parse(actual.asText()).equals(Instant.parse(expected.asText()));
      } catch (DateTimeParseException invalidTimestamp) {
        return false;
      }
    }
    // Compares the serialized values, so that an int equals a long but 1 equals neither 1.0 nor
    // "1".
    return expected.equals((a, b) -> a.toString().compareTo(b.toString()), actual);
  }
}
