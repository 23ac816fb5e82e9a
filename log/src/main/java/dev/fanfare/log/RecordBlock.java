package dev.fanfare.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.utils.internals.ByteUtils;

/**
 * The value of a record of the compacted topic: consecutive records of one input partition. Each
 * has its offset and timestamp as differences from the previous one, its headers and its value.
 * Numbers are Kafka's varints. This is a stored format.
 */
final class RecordBlock {
  private static final int MAX_VARINT_BYTES = 10;

  private ByteBuffer bytes = ByteBuffer.allocate(1024);
  private long lastOffset;
  private long lastTimestampMillis;

  void appendRecord(long offset, long timestampMillis, List<Header> headers, byte[] value) {
    writeNumber(offset - lastOffset);
    writeNumber(timestampMillis - lastTimestampMillis);
    writeNumber(headers.size());
    for (Header header : headers) {
      writeBytes(header.key().getBytes(UTF_8));
      writeBytes(header.value());
    }
    writeBytes(value);
    lastOffset = offset;
    lastTimestampMillis = timestampMillis;
  }

  private void writeNumber(long number) {
    ensureRemaining(MAX_VARINT_BYTES);
    ByteUtils.writeVarlong(number, bytes);
  }

  private void writeBytes(byte[] field) {
    writeNumber(field.length);
    ensureRemaining(field.length);
    bytes.put(field);
  }

  private void ensureRemaining(int length) {
    if (bytes.remaining() < length) {
      bytes = ByteBuffer.allocate(2 * (bytes.position() + length)).put(bytes.flip());
    }
  }

  int getSize() {
    return bytes.position();
  }

  /** Returns the block, and starts an empty one. */
  byte[] takeBytes() {
    byte[] block = Arrays.copyOf(bytes.array(), bytes.position());
    bytes.clear();
    lastOffset = 0;
    lastTimestampMillis = 0;
    return block;
  }

  /** Returns the records of {@code block} that have an offset of at least {@code minOffset}. */
  static List<ConsumerRecord<byte[], byte[]>> decodeRecords(
      byte[] block, String topicName, int partition, long minOffset) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    ByteBuffer input = ByteBuffer.wrap(block);
    long offset = 0;
    long timestampMillis = 0;
    while (input.hasRemaining()) {
      offset += ByteUtils.readVarlong(input);
      timestampMillis += ByteUtils.readVarlong(input);
      RecordHeaders headers = new RecordHeaders();
      for (int remaining = ByteUtils.readVarint(input); remaining > 0; remaining--) {
        headers.add(new String(readBytes(input), UTF_8), readBytes(input));
      }
      byte[] value = readBytes(input);
      if (offset >= minOffset) {
        records.add(
            new ConsumerRecord<>(
                topicName,
                partition,
                offset,
                timestampMillis,
                TimestampType.LOG_APPEND_TIME,
                0,
                value.length,
                new byte[0],
                value,
                headers,
                Optional.empty()));
      }
    }
    return records;
  }

  private static byte[] readBytes(ByteBuffer input) {
    byte[] field = new byte[ByteUtils.readVarint(input)];
    input.get(field);
    return field;
  }
}
