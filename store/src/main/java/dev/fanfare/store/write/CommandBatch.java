package dev.fanfare.store.write;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fanfare.store.schema.Codec;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Redis commands on one shard's keys, encoded as the KEYS and ARGV of load.lua and commit.lua. Each
 * command is one ARGV entry of consecutive MessagePack strings, which is far cheaper to pass to Lua
 * than one entry per value.
 */
final class CommandBatch {
  /** Lua's unpack fails near 8,000 values. The limit is even, so a chunk never splits a pair. */
  static final int MAX_ARGUMENTS = 4000;

  private static final int FIXED_STRING = 0xa0;
  private static final int MAX_FIXED_STRING_BYTES = 31;
  private static final byte STRING_32 = (byte) 0xdb;
  private static final int MAX_HEADER_BYTES = 1 + Integer.BYTES;

  @SuppressWarnings("ImmutableEnumChecker") // The array is never mutated.
  enum Opcode {
    APPEND,
    EXPIRE,
    GET,
    GETRANGE,
    HDEL,
    HGET,
    HGETALL,
    HINCRBY,
    HMGET,
    HSET,
    LTRIM,
    RPUSH,
    SET,
    UNLINK,
    ZADD,
    /** Unlike the Redis command, accepts any number of (increment, member) pairs. */
    ZINCRBY,
    ZMSCORE,
    ZRANGE,
    ZREM,
    ZREMRANGEBYSCORE;

    private final byte[] bytes = name().getBytes(US_ASCII);
  }

  final List<byte[]> keys = new ArrayList<>();
  private final List<byte[]> encodedCommands = new ArrayList<>();

  private byte[] buffer = new byte[256];
  private int bufferLength;
  private Opcode opcode = Opcode.GET;
  private byte[] key = {};
  private int argumentCount;

  /** Adds one command. A {@code byte[]} value is sent unchanged, and any other value as text. */
  void addCommand(Opcode newOpcode, byte[] newKey, Object... values) {
    begin(newOpcode, newKey);
    openCommand();
    for (Object value : values) {
      addArgument(value instanceof byte[] bytes ? bytes : Codec.TEXT.encode(value.toString()));
    }
  }

  /**
   * Adds an APPEND or a SET as two ARGV entries, its name and its value, so that Lua copies the
   * value only once.
   */
  void addStringWrite(Opcode newOpcode, byte[] newKey, byte[] value) {
    closeCommand();
    keys.add(newKey);
    encodedCommands.add(newOpcode.bytes);
    encodedCommands.add(value);
  }

  /**
   * Starts a variadic command. The arguments that follow are split into as many commands as {@link
   * #MAX_ARGUMENTS} requires, and there is no command if none follows.
   */
  CommandBatch begin(Opcode newOpcode, byte[] newKey) {
    closeCommand();
    opcode = newOpcode;
    key = newKey;
    return this;
  }

  CommandBatch addArgument(long number) {
    return addArgument(Long.toString(number).getBytes(US_ASCII));
  }

  CommandBatch addArgument(byte[] bytes) {
    if (argumentCount == MAX_ARGUMENTS) {
      closeCommand();
    }
    if (bufferLength == 0) {
      openCommand();
    }
    writeString(bytes);
    argumentCount++;
    return this;
  }

  /** Returns the ARGV entries of the commands, in the order of {@link #keys}. */
  List<byte[]> encodeCommands() {
    closeCommand();
    return encodedCommands;
  }

  private void openCommand() {
    keys.add(key);
    writeString(opcode.bytes);
  }

  private void closeCommand() {
    if (bufferLength > 0) {
      encodedCommands.add(Arrays.copyOf(buffer, bufferLength));
    }
    bufferLength = 0;
    argumentCount = 0;
  }

  private void writeString(byte[] bytes) {
    int length = bytes.length;
    buffer = ByteArrays.grow(buffer, bufferLength + MAX_HEADER_BYTES + length, bufferLength);
    if (length <= MAX_FIXED_STRING_BYTES) {
      buffer[bufferLength++] = (byte) (FIXED_STRING | length);
    } else {
      ByteBuffer.wrap(buffer).put(bufferLength, STRING_32).putInt(bufferLength + 1, length);
      bufferLength += MAX_HEADER_BYTES;
    }
    System.arraycopy(bytes, 0, buffer, bufferLength, length);
    bufferLength += length;
  }
}
