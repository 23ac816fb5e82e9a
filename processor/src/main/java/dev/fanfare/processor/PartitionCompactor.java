package dev.fanfare.processor;

import dev.fanfare.events.Action;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Post;
import dev.fanfare.log.CompactedLogWriter.CompactedPartitionWriter;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.processor.CompactionCounts.RecordDisposition;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Writes each record of one input partition to the compacted log, unchanged or as a placeholder.
 */
final class PartitionCompactor {
  private static final List<String> ORIGIN_HEADERS =
      List.of(
          RecordOrigin.FROM_HEADER, RecordOrigin.FROM_TOPIC_ID_HEADER, RecordOrigin.REDRIVE_HEADER);

  /** Bounds the age of the correlation headers that are copied, since each is unique. */
  private static final Duration MAX_CORRELATION_AGE = Duration.ofMinutes(10);

  private final PostRemovalPlan posts;
  private final CompactedPartitionWriter writer;

  private final PlaceholderFactory placeholders = new PlaceholderFactory();
  private final Set<String> writtenTombstones = new HashSet<>();
  private final long minCorrelationMillis =
      System.currentTimeMillis() - MAX_CORRELATION_AGE.toMillis();

  /** The placeholders at {@code lastTimestampMillis}. Repeating one would have no effect. */
  private final Set<ByteBuffer> recentPlaceholders = new HashSet<>();

  private long lastTimestampMillis;

  PartitionCompactor(PostRemovalPlan posts, CompactedPartitionWriter writer) {
    this.posts = posts;
    this.writer = writer;
  }

  /** Writes the next record, for which {@link RecordClassifier} returned {@code disposition}. */
  void compactRecord(
      InputRecord input, long timestampMillis, @Nullable RecordDisposition disposition) {
    if (timestampMillis != lastTimestampMillis) {
      lastTimestampMillis = timestampMillis;
      recentPlaceholders.clear();
    }
    InputRecord.DecodedEvent decoded = input.decoded;
    Removal removal = input.removal;
    if (removal != null && removal != Removal.ERASED) {
      if (removal == Removal.TOMBSTONE && decoded != null) {
        placeholders.addRetainedEvent(decoded.event().action());
        writtenTombstones.add(decoded.event().action().key());
      }
      writePlaceholder(input, removal, input.value);
    } else if (disposition == null || disposition == RecordDisposition.INVALID) {
      writePlaceholder(input, Removal.CLOCK, PlaceholderFactory.NO_EVENT);
    } else if (decoded == null) {
      writeRecord(input);
    } else {
      compactEvent(input, decoded, disposition);
    }
  }

  private void compactEvent(
      InputRecord input, InputRecord.DecodedEvent decoded, RecordDisposition disposition) {
    Action action = decoded.event().action();
    if (disposition == RecordDisposition.RETAINED) {
      placeholders.addRetainedEvent(action);
      writeRecord(input);
    } else if (action instanceof Post
        && posts.isRemoved(action.key())
        && writtenTombstones.add(action.key())) {
      writePlaceholder(input, Removal.TOMBSTONE, PlaceholderFactory.createTombstone(action.key()));
    } else if (disposition == RecordDisposition.EXPIRED) {
      placeholders.addRetainedEvent(action);
      writePlaceholder(input, Removal.TOMBSTONE, placeholders.createPlaceholder(decoded));
    } else {
      byte[] placeholder =
          disposition == RecordDisposition.DUPLICATE
              ? PlaceholderFactory.createIdPlaceholder(decoded)
              : placeholders.createPlaceholder(decoded);
      writePlaceholder(
          input, placeholder.length == 0 ? Removal.CLOCK : Removal.RETENTION, placeholder);
    }
  }

  private void writeRecord(InputRecord input) {
    List<Header> headers = listOriginHeaders(input);
    if (input.converted != null) {
      headers.add(input.converted.toHeader());
    }
    if (input.correlation != null
        && lastTimestampMillis > minCorrelationMillis
        && input.correlation.ttlSeconds() > 0) {
      headers.add(input.correlation.toHeader());
    }
    // An oversized record is rejected for its size alone, and must fit in a block.
    byte[] value =
        input.value.length > Limits.MAX_EVENT_BYTES
            ? Arrays.copyOf(input.value, Limits.MAX_EVENT_BYTES + 1)
            : input.value;
    writer.appendRecord(input.nextOffset - 1, lastTimestampMillis, headers, value);
  }

  private void writePlaceholder(InputRecord input, Removal removal, byte[] value) {
    List<Header> headers = listOriginHeaders(input);
    byte[] identity = Arrays.copyOf(value, value.length + 1);
    identity[value.length] = (byte) removal.ordinal();
    // A forwarded copy must advance its watermark, even if it repeats a placeholder.
    if (recentPlaceholders.add(ByteBuffer.wrap(identity)) || !headers.isEmpty()) {
      headers.add(removal.toHeader());
      writer.appendRecord(input.nextOffset - 1, lastTimestampMillis, headers, value);
    }
  }

  /** Returns the headers that affect results. Any other header may contain a user's data. */
  private static List<Header> listOriginHeaders(InputRecord input) {
    List<Header> headers = new ArrayList<>();
    if (input.headers != null) {
      for (String name : ORIGIN_HEADERS) {
        Header header = input.headers.lastHeader(name);
        if (header != null && header.value() != null) {
          headers.add(header);
        }
      }
    }
    return headers;
  }
}
