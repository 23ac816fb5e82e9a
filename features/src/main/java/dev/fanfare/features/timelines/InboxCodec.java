package dev.fanfare.features.timelines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Settings;
import dev.fanfare.store.schema.AppendOnlyString;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;

/**
 * Encodes an inbox: the posts pushed to one user, in append order. Each entry is an 8-byte header
 * (the post's time and the length of its id) followed by the id. An entry with an empty id is a
 * trim watermark. One whose id is a line feed and an author's name is a gap: that author's posts at
 * or before its time may be missing, because they precede the subscription.
 *
 * <p>An inbox contains every live post of a subscribed author that is newer than its highest
 * watermark and than the author's gaps. It may also contain duplicates, deleted posts and posts of
 * unfollowed authors, which readers must skip.
 */
public final class InboxCodec {
  /** The watermark of an inbox from which no post is missing. */
  public static final long NO_WATERMARK = Long.MIN_VALUE;

  private static final int LENGTH_BITS = 10;
  private static final VarHandle HEADER =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final char GAP_PREFIX = '\n';

  /** Trims an inbox with more than 1.5 times --timeline-size posts to 1.125 times that size. */
  static final AppendOnlyString.TrimPolicy TRIM_POLICY =
      new AppendOnlyString.TrimPolicy() {
        @Override
        public int getIntervalBytes(Settings settings) {
          return settings.getTimelineSize() * Long.BYTES;
        }

        @Override
        public Optional<byte[]> trimContent(byte[] content, Settings settings) {
          int size = settings.getTimelineSize();
          return trimToNewest(content, size + size / 2, size + size / 8);
        }
      };

  /**
   * Receives one post or gap, whose id is the {@code length} bytes of the content at {@code
   * offset}.
   */
  public interface EntryVisitor {
    void accept(long timeMillis, int offset, int length);
  }

  private InboxCodec() {}

  public static byte[] encodeEntry(long timeMillis, String post) {
    byte[] id = post.getBytes(UTF_8);
    return ByteBuffer.allocate(Long.BYTES + id.length)
        .putLong(timeMillis << LENGTH_BITS | id.length)
        .put(id)
        .array();
  }

  /** Encodes a trim watermark: posts at or before {@code timeMillis} may be missing. */
  public static byte[] encodeWatermark(long timeMillis) {
    return encodeEntry(timeMillis, "");
  }

  /** Encodes a gap: the posts of {@code author} at or before {@code timeMillis} may be missing. */
  public static byte[] encodeGap(long timeMillis, String author) {
    return encodeEntry(timeMillis, GAP_PREFIX + author);
  }

  /** Returns true if the id at {@code offset} of {@code content} is that of a gap. */
  static boolean isGap(byte[] content, int offset) {
    return content[offset] == GAP_PREFIX;
  }

  /** Returns the time of the entry that starts at {@code entryOffset}. */
  static long readTimeMillis(byte[] content, int entryOffset) {
    return (long) HEADER.get(content, entryOffset) >> LENGTH_BITS;
  }

  /** Returns the id length of the entry that starts at {@code entryOffset}. */
  static int readIdLength(byte[] content, int entryOffset) {
    return (int) (long) HEADER.get(content, entryOffset) & ((1 << LENGTH_BITS) - 1);
  }

  /**
   * Passes each post and gap in {@code content} to {@code visitor}, and returns the highest
   * watermark.
   */
  public static long decodeEntries(byte[] content, EntryVisitor visitor) {
    long watermark = NO_WATERMARK;
    for (int entryOffset = 0; entryOffset < content.length; ) {
      long timeMillis = readTimeMillis(content, entryOffset);
      int length = readIdLength(content, entryOffset);
      if (length == 0) {
        watermark = Math.max(watermark, timeMillis);
      } else {
        visitor.accept(timeMillis, entryOffset + Long.BYTES, length);
      }
      entryOffset += Long.BYTES + length;
    }
    return watermark;
  }

  /**
   * Returns a new watermark followed by at most the newest {@code retainCount} posts of {@code
   * content}, or empty if it has no more than {@code trimThreshold} posts.
   */
  public static Optional<byte[]> trimToNewest(byte[] content, int trimThreshold, int retainCount) {
    LongArrayList times = new LongArrayList();
    long oldWatermark = decodeEntries(content, (time, offset, length) -> times.add(time));
    if (times.size() <= trimThreshold) {
      return Optional.empty();
    }
    Arrays.sort(times.elements(), 0, times.size());
    // Every trim raises the watermark, so that InboxSnapshot can detect it from the first entry.
    long watermark = Math.max(oldWatermark + 1, times.getLong(times.size() - retainCount - 1));
    ByteBuffer out =
        ByteBuffer.allocate(Long.BYTES + content.length).put(encodeWatermark(watermark));
    decodeEntries(
        content,
        (time, offset, length) -> {
          if (time > watermark) {
            out.put(content, offset - Long.BYTES, Long.BYTES + length);
          }
        });
    return Optional.of(Arrays.copyOf(out.array(), out.position()));
  }
}
