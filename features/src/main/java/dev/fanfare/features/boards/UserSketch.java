package dev.fanfare.features.boards;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A set of users, as their 32-bit tokens while there are few, and otherwise as an UltraLogLog with
 * a standard error of 0.61%. Its state depends only on the set, and not on the order of additions.
 */
final class UserSketch {
  private static final int PRECISION = 14;
  private static final int REGISTER_COUNT = 1 << PRECISION;

  /** Up to this count, tokens take no more bytes than registers. */
  static final int MAX_TOKEN_COUNT = REGISTER_COUNT / Integer.BYTES;

  /** Replaces the token count in the encoding of registers. */
  private static final short REGISTERS_MARKER = -1;

  private final IntOpenHashSet tokens = new IntOpenHashSet();
  private @Nullable UltraLogLog registers;

  void addToken(int token) {
    if (registers != null) {
      registers.addToken(token);
    } else if (tokens.add(token) && tokens.size() > MAX_TOKEN_COUNT) {
      convertToRegisters();
    }
  }

  private UltraLogLog convertToRegisters() {
    if (registers == null) {
      UltraLogLog converted = UltraLogLog.create(PRECISION);
      tokens.intIterator().forEachRemaining((int token) -> converted.addToken(token));
      registers = converted;
    }
    return registers;
  }

  /** Adds the users of the encoded sketch at the position of {@code in}, and consumes it. */
  void addEncoded(ByteBuffer in) {
    int tokenCount = in.getShort();
    if (tokenCount == REGISTERS_MARKER) {
      byte[] state = new byte[REGISTER_COUNT];
      in.get(state);
      convertToRegisters().add(UltraLogLog.wrap(state));
    }
    for (int i = 0; i < tokenCount; i++) {
      addToken(in.getInt());
    }
  }

  static void skipEncoded(ByteBuffer in) {
    int tokenCount = in.getShort();
    in.position(
        in.position()
            + (tokenCount == REGISTERS_MARKER ? REGISTER_COUNT : tokenCount * Integer.BYTES));
  }

  /** Encodes this sketch after {@code topicHash}. Equal sets have equal encodings. */
  byte[] encode(long topicHash) {
    if (registers != null) {
      return allocate(topicHash, REGISTERS_MARKER, REGISTER_COUNT)
          .put(registers.getState())
          .array();
    }
    int[] sortedTokens = tokens.toIntArray();
    Arrays.sort(sortedTokens);
    return encodeTokens(topicHash, sortedTokens, sortedTokens.length);
  }

  /**
   * Encodes {@code tokenCount} tokens, at most {@link #MAX_TOKEN_COUNT}, which may have duplicates.
   */
  @SuppressWarnings("ByteBufferBackingArray") // The buffer comes from ByteBuffer.allocate.
  static byte[] encodeTokens(long topicHash, int[] tokens, int tokenCount) {
    ByteBuffer out = allocate(topicHash, (short) tokenCount, tokenCount * Integer.BYTES);
    for (int i = 0; i < tokenCount; i++) {
      out.putInt(tokens[i]);
    }
    return out.array();
  }

  private static ByteBuffer allocate(long topicHash, short tokenCount, int payloadBytes) {
    return ByteBuffer.allocate(Long.BYTES + Short.BYTES + payloadBytes)
        .putLong(topicHash)
        .putShort(tokenCount);
  }

  long estimateUserCount() {
    return registers == null ? tokens.size() : Math.round(registers.getDistinctCountEstimate());
  }
}
