package dev.fanfare.bench.baselines;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;
import java.nio.ByteBuffer;

/** A reusable sequence of MessagePack strings, which Lua expands into a variadic command. */
final class MessagePackValues {
  /** The limit for one sequence, since a Lua call takes at most 8,000 values. It is even. */
  static final int MAX_VALUE_COUNT = 4000;

  private static final int FIXSTR_8 = 0xa8;
  private static final int STR_16 = 0xda;

  private final FastByteArrayOutputStream bytes = new FastByteArrayOutputStream();
  private final ByteBuffer hashBytes = ByteBuffer.allocate(1 + Long.BYTES).put((byte) FIXSTR_8);
  private int count;

  MessagePackValues add(String text) {
    return add(text.getBytes(UTF_8));
  }

  MessagePackValues add(byte[] value) {
    bytes.write(STR_16);
    bytes.write(value.length >> 8);
    bytes.write(value.length);
    bytes.write(value, 0, value.length);
    count++;
    return this;
  }

  /** Adds {@code hash} as a string of 8 bytes, in big-endian order. */
  void addHash(long hash) {
    bytes.write(hashBytes.putLong(1, hash).array(), 0, hashBytes.capacity());
    count++;
  }

  boolean isFull() {
    return count >= MAX_VALUE_COUNT;
  }

  /** Adds the sequence to {@code arguments} as one argument, and clears it. */
  void drainTo(RespArguments arguments) {
    arguments.add(bytes.array, bytes.length);
    clear();
  }

  void clear() {
    bytes.reset();
    count = 0;
  }
}
