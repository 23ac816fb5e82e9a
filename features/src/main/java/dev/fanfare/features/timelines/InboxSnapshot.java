package dev.fanfare.features.timelines;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Encodes a snapshot: a more complete replacement for the first bytes of an inbox, cached by a
 * query. It consists of the inbox's first 8 bytes, the length replaced, and inbox entries. An inbox
 * is append-only between trims, and each trim changes its first 8 bytes, so a snapshot with
 * matching bytes is never stale.
 */
final class InboxSnapshot {
  private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

  private InboxSnapshot() {}

  /** Encodes a snapshot that replaces all of the non-empty {@code inbox} with {@code entries}. */
  static byte[] encode(byte[] inbox, byte[] entries) {
    return ByteBuffer.allocate(HEADER_BYTES + entries.length)
        .put(inbox, 0, Long.BYTES)
        .putInt(inbox.length)
        .put(entries)
        .array();
  }

  /**
   * Returns {@code inbox} with {@code snapshot} applied, or unchanged if that is empty or outdated.
   */
  static byte[] applyTo(byte[] inbox, byte[] snapshot) {
    if (snapshot.length == 0) {
      return inbox;
    }
    int replacedLength = ByteBuffer.wrap(snapshot).getInt(Long.BYTES);
    if (replacedLength > inbox.length
        || !Arrays.equals(inbox, 0, Long.BYTES, snapshot, 0, Long.BYTES)) {
      return inbox;
    }
    return ByteBuffer.allocate(snapshot.length - HEADER_BYTES + inbox.length - replacedLength)
        .put(snapshot, HEADER_BYTES, snapshot.length - HEADER_BYTES)
        .put(inbox, replacedLength, inbox.length - replacedLength)
        .array();
  }
}
