package dev.fanfare.events;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The wrapper around the JSON object in a Kafka record of another system. */
public enum Envelope {
  NONE,
  /** Confluent's wire format: a zero byte and a four-byte schema id precede the JSON. */
  SCHEMA_REGISTRY,
  /** Kafka Connect's JsonConverter with schemas enabled. */
  CONNECT,
  /** A Debezium change event, alone or inside either of the two preceding envelopes. */
  DEBEZIUM,
  CLOUDEVENTS;

  public static final int SCHEMA_REGISTRY_PREFIX_BYTES = 5;

  public static boolean hasSchemaRegistryPrefix(byte[] value) {
    return value.length > SCHEMA_REGISTRY_PREFIX_BYTES && value[0] == 0;
  }

  public static boolean isConnectRecord(JsonNode record) {
    return record.has("schema") && record.has("payload");
  }

  public static boolean isDebeziumRecord(JsonNode record) {
    return record.path("op").isTextual()
        && record.has("source")
        && (record.has("after") || record.has("before"));
  }

  /**
   * Identifies the envelope of the rejected {@code value}. The result is only for error messages.
   */
  public static Envelope identifyEnvelope(byte[] value) {
    if (hasSchemaRegistryPrefix(value)) {
      return SCHEMA_REGISTRY;
    }
    JsonNode record =
        EventJson.parseNestedJson(new String(value, StandardCharsets.UTF_8)).orElse(null);
    if (record == null) {
      return NONE;
    } else if (isConnectRecord(record)) {
      return isDebeziumRecord(record.path("payload")) ? DEBEZIUM : CONNECT;
    }
    return isDebeziumRecord(record) ? DEBEZIUM : NONE;
  }

  /** Returns the value of --envelope. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
