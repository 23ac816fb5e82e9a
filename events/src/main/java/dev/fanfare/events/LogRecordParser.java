package dev.fanfare.events;

import java.time.ZoneId;
import java.util.function.BiFunction;

/** Parses the records of the input topics: plain events and CloudEvents. Not thread-safe. */
public final class LogRecordParser {
  private final EventJsonReader jsonReader = new EventJsonReader();

  /**
   * Parses a record's value, or throws a {@link Refusal}. A CloudEvent must be in structured mode.
   *
   * @param zone the time zone of a timestamp that has no offset
   */
  public Event parseEvent(byte[] value, LogFormat format, ZoneId zone) {
    return parseEvent(jsonReader::read, value, format, zone);
  }

  /** Like {@link #parseEvent(byte[], LogFormat, ZoneId)}, but thread-safe and slower in bulk. */
  public static Event parseSingleEvent(byte[] value, LogFormat format, ZoneId zone) {
    return parseEvent(EventJson::read, value, format, zone);
  }

  private static Event parseEvent(
      BiFunction<byte[], LogFormat, RawEvent> reader, byte[] value, LogFormat format, ZoneId zone) {
    if (!format.includes(LogFormat.V2)) {
      return reader.apply(value, format).toEvent(zone);
    }
    RawEvent rawEvent = null;
    try {
      rawEvent = reader.apply(value, format);
      if (rawEvent.hasUnknownField(CloudEventParser.SPEC_VERSION)) {
        rawEvent = CloudEventParser.parseStructured(value, 0, value.length);
      }
      return rawEvent.toEvent(zone);
    } catch (Refusal refusal) {
      Envelope envelope =
          value.length > Limits.MAX_EVENT_BYTES || (rawEvent != null && rawEvent.has(Field.TYPE))
              ? Envelope.NONE
              : Envelope.identifyEnvelope(value);
      throw envelope == Envelope.NONE
          ? refusal
          : new Refusal(
              Code.MALFORMED,
              "the record is in a %s envelope; write it to a topic of your own, and run `fanfare ingest --envelope %s`"
                  .formatted(envelope, envelope));
    }
  }
}
