package dev.fanfare.log;

import dev.fanfare.events.Event;
import dev.fanfare.events.LogFormat;
import dev.fanfare.events.LogRecordParser;
import dev.fanfare.events.Refusal;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A record of an input topic, with its headers resolved.
 *
 * @param forwardOrigin the mispartitioned record of which this is a copy; null if it is none
 * @param redriveOrigin the rejected record that this resends; null if it is none
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared by content.
public record ScannedRecord(
    RecordOrigin location,
    byte[] value,
    LogFormat format,
    @Nullable RecordOrigin forwardOrigin,
    @Nullable RecordOrigin redriveOrigin) {

  /** Returns the location at which the event was first appended. */
  public RecordOrigin getOrigin() {
    return redriveOrigin != null ? redriveOrigin : getDelivery();
  }

  /**
   * Returns the location of this delivery of the event: before forwarding, but after any redrive.
   */
  public RecordOrigin getDelivery() {
    return forwardOrigin != null ? forwardOrigin : location;
  }

  /** Returns the event, or null if the record is invalid. */
  public @Nullable Event parseEvent(ZoneId zone) {
    try {
      return LogRecordParser.parseSingleEvent(value, format, zone);
    } catch (Refusal invalid) {
      return null;
    }
  }
}
