package dev.fanfare.processor;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.fanfare.events.Action;
import dev.fanfare.events.Limits;
import dev.fanfare.features.api.TimestampedEvent;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;

/**
 * Computes the 64-bit hashes by which events are deduplicated. They are stored, so they are part of
 * the format. Not thread-safe.
 */
final class IdHasher {

  /** Fits a type, a key and an id that is prefixed with a board, each with its length. */
  private static final int MAX_CHARS = 4 * Limits.MAX_NAME_BYTES + 16;

  private final Hasher64 hasher;
  private final char[] chars = new char[MAX_CHARS];
  private final byte[] bytes = new byte[MAX_CHARS * Character.BYTES];
  private final CharBuffer bytesAsChars =
      ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asCharBuffer();

  IdHasher(String secret) {
    // The seed is secret, so that a sender cannot craft an id that collides with another sender's.
    hasher = Hashing.komihash5_0(Hashing.komihash5_0().hashCharsToLong(secret));
  }

  /**
   * Returns the hash of an id, which is scoped by the type and the key of its event. It is never 0.
   */
  long hashId(Action action, String id) {
    int length =
        appendString(id, appendString(action.key(), appendString(action.type().toString(), 0)));
    bytesAsChars.put(0, chars, 0, length);
    return toNonZero(hasher.hashBytesToLong(bytes, 0, length * Character.BYTES));
  }

  /**
   * Returns the dedup hash of a pending event. It differs from {@code idHash}, because a pending
   * event can still be rejected and then resent with the same id and another time.
   */
  long hashPendingEvent(long idHash, TimestampedEvent<?> event) {
    return toNonZero(
        hasher.hashLongLongToLong(idHash, event.hasExplicitTime() ? event.timeMillis() : 0));
  }

  /**
   * Writes the chars and then the length as a little-endian int, as a hash stream would. Hashing
   * one array is faster than a stream.
   */
  private int appendString(String text, int offset) {
    int end = offset + text.length();
    text.getChars(0, text.length(), chars, offset);
    chars[end] = (char) text.length();
    chars[end + 1] = 0;
    return end + 2;
  }

  private static long toNonZero(long hash) {
    return hash == 0 ? 1 : hash;
  }
}
