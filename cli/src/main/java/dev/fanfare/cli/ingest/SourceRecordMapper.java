package dev.fanfare.cli.ingest;

import dev.fanfare.cli.replay.mapping.JsonRecordMapper;
import dev.fanfare.cli.replay.mapping.MappingRule;
import dev.fanfare.cli.replay.row.ColumnRegistry;
import dev.fanfare.events.Envelope;
import dev.fanfare.events.Event;
import dev.fanfare.events.Field;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.TimestampParser;
import dev.fanfare.producer.EventSerializer;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Converts a source record to one event for each rule that matches it. Not thread-safe. */
final class SourceRecordMapper {
  /** A validated event, with its Kafka record value. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared by content.
  record MappedEvent(Event event, byte[] json) {}

  private static final String OPERATION_COLUMN = SourceRow.ENVELOPE_COLUMN + ".op";

  private final Envelope envelope;
  private final ZoneId zone;
  private final String topicId;
  private final List<JsonRecordMapper> mappers;

  /** Throws IllegalArgumentException if a rule of {@code job} is invalid. */
  SourceRecordMapper(IngestJob job, ZoneId zone, String topicId) {
    envelope = job.envelope();
    this.zone = zone;
    this.topicId = topicId;
    mappers =
        job.rules().stream()
            .map(
                rule ->
                    new JsonRecordMapper(
                        rule.withDefaults(createEnvelopeDefaults(rule, job.envelope())), zone))
            .toList();
  }

  private static MappingRule createEnvelopeDefaults(MappingRule rule, Envelope envelope) {
    List<String> columnMappings = new ArrayList<>();
    List<String> conditions = List.of();
    if (envelope == Envelope.DEBEZIUM || envelope == Envelope.CLOUDEVENTS) {
      // A row's "id" identifies an entity, and would make its later changes duplicates.
      columnMappings.add("id=");
    }
    if (envelope == Envelope.CLOUDEVENTS && !rule.hasField(Field.TYPE)) {
      columnMappings.add("type=" + SourceRow.ENVELOPE_COLUMN + ".type");
    }
    if (envelope == Envelope.DEBEZIUM
        && rule.conditions().stream()
            .noneMatch(
                condition ->
                    ColumnRegistry.normalizeName(condition.split("[!=<>]", 2)[0])
                        .equals(ColumnRegistry.normalizeName(OPERATION_COLUMN)))) {
      // Only inserts and snapshot reads: an update or a delete must not count its row again.
      conditions = List.of(OPERATION_COLUMN + "=c", OPERATION_COLUMN + "=r");
    }
    return new MappingRule(columnMappings, List.of(), conditions, null, null);
  }

  /**
   * Returns the events of {@code record}; none if no rule matches it.
   *
   * @throws Refusal if the record is invalid for any rule that matches it
   */
  List<MappedEvent> mapRecord(ConsumerRecord<byte[], byte[]> record) {
    try {
      SourceRow row = SourceRow.unwrapRecord(record, envelope);
      return row == null ? List.of() : mapRow(record, row);
    } catch (Refusal refusal) {
      Envelope actual =
          record.value() == null ? Envelope.NONE : Envelope.identifyEnvelope(record.value());
      throw actual == Envelope.NONE || actual == envelope || envelope == Envelope.DEBEZIUM
          ? refusal
          : new Refusal(
              refusal.code(), refusal.getMessage() + "; the record needs --envelope " + actual);
    }
  }

  private List<MappedEvent> mapRow(ConsumerRecord<byte[], byte[]> record, SourceRow row) {
    String id =
        row.id() != null ? row.id() : topicId + "-" + record.partition() + "-" + record.offset();
    Instant time =
        row.time() != null
            ? TimestampParser.parse(row.time(), zone)
            : record.timestamp() < 0 ? Instant.now() : Instant.ofEpochMilli(record.timestamp());
    List<MappedEvent> events = new ArrayList<>(1);
    for (JsonRecordMapper mapper : mappers) {
      String eventId = events.isEmpty() ? id : id + "+" + events.size();
      Event event = mapper.mapRecord(row.json(), row.offset(), eventId, time);
      if (event != null) {
        events.add(new MappedEvent(event, EventSerializer.serializeEvent(event)));
      }
    }
    return events;
  }
}
