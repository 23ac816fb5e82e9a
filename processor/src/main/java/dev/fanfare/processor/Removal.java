package dev.fanfare.processor;

import dev.fanfare.log.CompactedLog;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * Why a record is not applied as an event. In the compacted log, a placeholder stands in for a
 * removed record, and stores the ordinal in a header.
 */
public enum Removal {
  /** A record that only advances the clock. */
  CLOCK,
  /** An anonymous event that extends the retention that the removed one did. */
  RETENTION,
  /**
   * An anonymous event whose rule restores what must outlast the removed one, such as a tombstone.
   */
  TOMBSTONE,
  /** An event of a user that was erased before it arrived. It is never stored as a placeholder. */
  ERASED,
  /**
   * An anonymous event whose state had expired in 0.1's view, and which its rule marks as expired.
   */
  EXPIRY;

  public Header toHeader() {
    return new RecordHeader(CompactedLog.PLACEHOLDER_HEADER, new byte[] {(byte) ordinal()});
  }

  /** Parses the headers of a record of the compacted log. Returns null if it is no placeholder. */
  static @Nullable Removal fromHeaders(Headers headers) {
    Header header = headers.lastHeader(CompactedLog.PLACEHOLDER_HEADER);
    return header == null ? null : values()[header.value()[0]];
  }
}
