package dev.fanfare.log;

import dev.fanfare.events.Code;
import dev.fanfare.events.Json;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * The header of an event that {@code fanfare upgrade} derived from 0.1's view. It has what the
 * event's fields cannot express. The component names are stored as JSON.
 *
 * @param timeMillis replaces the log append time as the time of an event that has none
 * @param expired whether the state that the event creates had expired, as a post's voters do
 * @param draw the published result of a draw
 * @param rejection why 0.1 rejected the record, which stays rejected
 */
public record ConvertedEvent(
    @Nullable Long timeMillis,
    boolean expired,
    @Nullable DrawRecord draw,
    @Nullable StoredRejection rejection) {
  public static final ConvertedEvent PLAIN = new ConvertedEvent(null, false, null, null);

  private static final String HEADER = "ff-converted";

  /** The code and the message of a rejection. */
  public record StoredRejection(Code code, String message) {}

  public static ConvertedEvent ofTime(long timeMillis) {
    return new ConvertedEvent(timeMillis, false, null, null);
  }

  public Header toHeader() {
    return new RecordHeader(HEADER, equals(PLAIN) ? new byte[0] : Json.write(this));
  }

  /** Parses the headers of a record in {@link Manifest#isInternalRange}. Returns null if absent. */
  public static @Nullable ConvertedEvent fromHeaders(Headers headers) {
    Header header = headers.lastHeader(HEADER);
    if (header == null) {
      return null;
    }
    return header.value().length == 0 ? PLAIN : Json.read(header.value(), ConvertedEvent.class);
  }

  /** Returns {@code location}, with {@link #timeMillis} as its log append time if there is one. */
  public RecordOrigin resolveOrigin(RecordOrigin location) {
    return timeMillis == null
        ? location
        : new RecordOrigin(location.topic(), location.partition(), location.offset(), timeMillis);
  }
}
