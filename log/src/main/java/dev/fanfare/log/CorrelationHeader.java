package dev.fanfare.log;

import java.nio.ByteBuffer;
import java.time.Duration;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * The record header that links an event to the request or replay whose sender reads the outcomes.
 *
 * @param id the random correlation id, shared by all records of the request
 * @param index the sender's index of the record, which is reported with a rejection
 * @param ttlSeconds how long the outcomes are retained for the sender
 * @param maxListedRejections the maximum number of rejections that each shard lists; all are
 *     counted
 * @param awaited true if the sender waits for the event and its effects, which processors then
 *     count and prioritize
 */
public record CorrelationHeader(
    long id, long index, int ttlSeconds, int maxListedRejections, boolean awaited) {
  private static final String HEADER_NAME = "ff-run";
  private static final int ENCODED_BYTES = 2 * Long.BYTES + 2 * Integer.BYTES;

  public CorrelationHeader(long id, long index, int ttlSeconds, int maxListedRejections) {
    this(id, index, ttlSeconds, maxListedRejections, false);
  }

  public CorrelationHeader(long id, Duration ttl, int maxListedRejections) {
    this(id, 0, (int) ttl.toSeconds(), maxListedRejections);
  }

  /** Returns a copy for the record at {@code newIndex}. */
  public CorrelationHeader withIndex(long newIndex) {
    return new CorrelationHeader(id, newIndex, ttlSeconds, maxListedRejections, awaited);
  }

  public CorrelationHeader toAwaited() {
    return new CorrelationHeader(id, index, ttlSeconds, maxListedRejections, true);
  }

  public Header toHeader() {
    // One trailing byte marks an awaited record.
    ByteBuffer bytes = ByteBuffer.allocate(ENCODED_BYTES + (awaited ? 1 : 0));
    return new RecordHeader(
        HEADER_NAME,
        bytes.putLong(id).putLong(index).putInt(ttlSeconds).putInt(maxListedRejections).array());
  }

  public static @Nullable CorrelationHeader fromHeaders(Headers headers) {
    Header header = headers.lastHeader(HEADER_NAME);
    int length = getValueLength(header);
    if (length != ENCODED_BYTES && length != ENCODED_BYTES + 1) {
      return null;
    }
    ByteBuffer bytes = ByteBuffer.wrap(header.value());
    return new CorrelationHeader(
        bytes.getLong(), bytes.getLong(), bytes.getInt(), bytes.getInt(), bytes.hasRemaining());
  }

  /** Returns {@link #awaited} without decoding the header; false if there is none. */
  public static boolean isAwaitedRecord(Headers headers) {
    return getValueLength(headers.lastHeader(HEADER_NAME)) == ENCODED_BYTES + 1;
  }

  private static int getValueLength(@Nullable Header header) {
    return header == null || header.value() == null ? 0 : header.value().length;
  }
}
