package dev.fanfare.query.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Limits;
import dev.fanfare.store.read.ScoredMember;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.zip.CRC32C;

/**
 * A position in a list and, for a board, the last day or hour of its first page.
 *
 * <p>The encoding ends in a checksum of the position and the list id, which detects a truncated
 * cursor or one from another list. It is not signed: reading from any position is safe.
 */
public record PageCursor(ScoredMember position, int bucketIndex) {
  private static final int FIXED_BYTES = Long.BYTES + 2 * Integer.BYTES;

  /** Encodes this cursor as URL-safe text that is valid only for {@code listId}. */
  public String encode(String listId) {
    byte[] name = position.member().getBytes(UTF_8);
    ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + name.length);
    out.putLong(position.score()).putInt(bucketIndex).put(name);
    CRC32C checksum = new CRC32C();
    checksum.update(listId.getBytes(UTF_8));
    checksum.update(out.array(), 0, out.position());
    out.putInt((int) checksum.getValue());
    return Base64.getUrlEncoder().withoutPadding().encodeToString(out.array());
  }

  /**
   * Decodes the result of {@link #encode} for {@code listId}, or throws {@link ProblemException}.
   */
  static PageCursor decode(String text, String listId) {
    try {
      ByteBuffer in = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text));
      int nameBytes = in.remaining() - FIXED_BYTES;
      if (nameBytes >= 0 && nameBytes <= Limits.MAX_NAME_BYTES) {
        long score = in.getLong();
        int bucketIndex = in.getInt();
        String name = new String(in.array(), in.position(), nameBytes, UTF_8);
        PageCursor cursor = new PageCursor(new ScoredMember(score, name), bucketIndex);
        if (cursor.encode(listId).equals(text)) {
          return cursor;
        }
      }
    } catch (IllegalArgumentException notBase64) {
      // Rejected below.
    }
    throw ProblemException.invalidParameter(
        "cursor", "is invalid for this list; pass \"next\" unchanged, with the same parameters");
  }
}
