package dev.fanfare.cli.ingest;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.cli.replay.row.JsonRowParser;
import dev.fanfare.events.CloudEventParser;
import dev.fanfare.events.Code;
import dev.fanfare.events.Envelope;
import dev.fanfare.events.Field;
import dev.fanfare.events.Json;
import dev.fanfare.events.RawEvent;
import dev.fanfare.events.Refusal;
import dev.fanfare.log.CloudEventHeaders;
import java.io.IOException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The JSON object inside the envelope of a source record.
 *
 * @param json the object, from {@code offset} on
 * @param id the id that the envelope specifies, or null
 * @param time the unparsed time that the envelope specifies, or null
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared by content.
record SourceRow(byte[] json, int offset, @Nullable String id, @Nullable String time) {
  /** The column that contains the fields of a Debezium or CloudEvents envelope. */
  static final String ENVELOPE_COLUMN = "envelope";

  /**
   * Returns the row of {@code record}, or null if the record describes none, such as a tombstone.
   *
   * @throws Refusal if {@code record} is not in {@code envelope}
   */
  static @Nullable SourceRow unwrapRecord(
      ConsumerRecord<byte[], byte[]> record, Envelope envelope) {
    byte[] value = record.value();
    if (envelope == Envelope.CLOUDEVENTS) {
      value =
          CloudEventHeaders.convertToStructured(
              record.headers(), value == null ? new byte[0] : value);
    }
    if (record.value() == null && (value == null || value.length == 0)) {
      return null;
    }
    return switch (envelope) {
      case NONE -> new SourceRow(value, 0, null, null);
      case SCHEMA_REGISTRY -> unwrapSchemaRegistry(value);
      case CONNECT -> unwrapConnect(parseJson(value, 0));
      case DEBEZIUM -> unwrapDebezium(value);
      case CLOUDEVENTS -> unwrapCloudEvent(parseJson(value, 0));
    };
  }

  private static SourceRow unwrapSchemaRegistry(byte[] value) {
    if (!Envelope.hasSchemaRegistryPrefix(value)) {
      throw createEnvelopeError(Envelope.SCHEMA_REGISTRY, "a zero byte and a schema id");
    }
    return new SourceRow(value, Envelope.SCHEMA_REGISTRY_PREFIX_BYTES, null, null);
  }

  private static @Nullable SourceRow unwrapConnect(JsonNode record) {
    if (!Envelope.isConnectRecord(record)) {
      throw createEnvelopeError(Envelope.CONNECT, "\"schema\" and \"payload\"");
    }
    JsonNode payload = record.path("payload");
    return payload.isNull() ? null : new SourceRow(Json.write(payload), 0, null, null);
  }

  private static @Nullable SourceRow unwrapDebezium(byte[] value) {
    JsonNode record =
        parseJson(
            value,
            Envelope.hasSchemaRegistryPrefix(value) ? Envelope.SCHEMA_REGISTRY_PREFIX_BYTES : 0);
    JsonNode change = Envelope.isConnectRecord(record) ? record.path("payload") : record;
    String operation = change.path("op").asText();
    // Truncations (t) and logical decoding messages (m) have no row.
    if (change.isNull() || operation.equals("t") || operation.equals("m")) {
      return null;
    }
    JsonNode row = change.path(operation.equals("d") ? "before" : "after");
    if (!Envelope.isDebeziumRecord(change) || !row.isObject()) {
      throw createEnvelopeError(
          Envelope.DEBEZIUM,
          "\"op\", \"source\", and a row in \"after\" (\"before\" for a delete)");
    }
    return new SourceRow(joinColumns(row, change), 0, null, null);
  }

  private static SourceRow unwrapCloudEvent(JsonNode event) {
    RawEvent attributes = CloudEventParser.parseAttributes(event);
    byte[] data = CloudEventParser.extractData(event);
    JsonNode row = data.length == 0 ? JsonRowParser.MAPPER.createObjectNode() : parseJson(data, 0);
    if (!row.isObject()) {
      throw createEnvelopeError(Envelope.CLOUDEVENTS, "a JSON object as data");
    }
    return new SourceRow(
        joinColumns(row, event), 0, attributes.get(Field.ID), attributes.get(Field.TIME));
  }

  private static byte[] joinColumns(JsonNode row, JsonNode envelope) {
    ObjectNode columns = JsonRowParser.MAPPER.createObjectNode();
    columns.setAll((ObjectNode) row);
    columns.set(ENVELOPE_COLUMN, envelope);
    return Json.write(columns);
  }

  private static JsonNode parseJson(byte[] json, int offset) {
    try {
      return JsonRowParser.MAPPER
          .readerFor(JsonNode.class)
          .with(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
          .readValue(json, offset, json.length - offset);
    } catch (IOException | NumberFormatException e) {
      throw JsonRowParser.toRejection("the record", e);
    }
  }

  private static Refusal createEnvelopeError(Envelope envelope, String expected) {
    return new Refusal(Code.MALFORMED, "--envelope " + envelope + " expects " + expected);
  }
}
