package dev.fanfare.log;

import dev.fanfare.events.CloudEventParser;
import dev.fanfare.events.LogFormat;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The binary mode of CloudEvents' Kafka binding, which has the attributes in record headers. */
public final class CloudEventHeaders {
  private static final String HEADER_PREFIX = "ce_";

  private CloudEventHeaders() {}

  /**
   * Returns a form of an input record's {@code value} whose meaning does not depend on {@code
   * headers}. Parse, forward and store that form.
   */
  public static byte[] inlineHeaders(Headers headers, byte[] value, LogFormat format) {
    return format.includes(LogFormat.V2) ? convertToStructured(headers, value) : value;
  }

  /** Returns the structured form of a record in binary mode, and {@code value} for any other. */
  public static byte[] convertToStructured(Headers headers, byte[] value) {
    String contentType = readHeader(headers, "content-type");
    if (!CloudEventParser.isBinary(name -> readHeader(headers, HEADER_PREFIX + name))
        || (contentType != null
            && contentType.toLowerCase(Locale.ROOT).startsWith("application/cloudevents"))) {
      return value;
    }
    Map<String, String> attributes = new LinkedHashMap<>();
    for (Header header : headers) {
      if (header.key().startsWith(HEADER_PREFIX) && header.value() != null) {
        attributes.put(
            header.key().substring(HEADER_PREFIX.length()),
            new String(header.value(), StandardCharsets.UTF_8));
      }
    }
    return CloudEventParser.convertToStructured(attributes, value);
  }

  private static @Nullable String readHeader(Headers headers, String name) {
    Header header = headers.lastHeader(name);
    return header == null || header.value() == null
        ? null
        : new String(header.value(), StandardCharsets.UTF_8);
  }
}
