package dev.fanfare.features.timelines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSource;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongHeapPriorityQueue;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An encoded inbox, as a source of its posts: newest first, without duplicates. Ids are decoded
 * lazily.
 */
final class InboxContent implements SortedSource {
  private final byte[] content;

  /** The offset of each post's entry. The first {@code postCount} elements are used. */
  private final int[] postOffsets;

  private int postCount;
  private long watermark = InboxCodec.NO_WATERMARK;
  private long newestGapMillis = InboxCodec.NO_WATERMARK;

  InboxContent(byte[] content) {
    this.content = content;
    postOffsets = new int[content.length / (Long.BYTES + 1)];
    // Every page runs this loop over the whole inbox, so it avoids a callback per entry.
    for (int offset = 0; offset < content.length; ) {
      int idLength = InboxCodec.readIdLength(content, offset);
      if (idLength == 0) {
        watermark = Math.max(watermark, InboxCodec.readTimeMillis(content, offset));
      } else if (InboxCodec.isGap(content, offset + Long.BYTES)) {
        newestGapMillis = Math.max(newestGapMillis, InboxCodec.readTimeMillis(content, offset));
      } else {
        postOffsets[postCount++] = offset;
      }
      offset += Long.BYTES + idLength;
    }
  }

  /**
   * Returns the time at or before which posts may be missing, or {@link InboxCodec#NO_WATERMARK}.
   */
  long getIncompleteMillis() {
    return Math.max(watermark, newestGapMillis);
  }

  boolean hasGapAboveWatermark() {
    return newestGapMillis > watermark;
  }

  /**
   * Returns the authors with gaps above the watermark, scored by their newest gap, newest first.
   */
  List<ScoredMember> listGaps() {
    Map<String, Long> timesByAuthor = new HashMap<>();
    InboxCodec.decodeEntries(
        content,
        (time, offset, length) -> {
          if (time > watermark && InboxCodec.isGap(content, offset)) {
            timesByAuthor.merge(
                new String(content, offset + 1, length - 1, UTF_8), time, Math::max);
          }
        });
    return timesByAuthor.entrySet().stream()
        .map(gap -> new ScoredMember(gap.getValue(), gap.getKey()))
        .sorted(ScoredMember.HIGHEST_FIRST)
        .toList();
  }

  /** Encodes this inbox with {@code gaps} instead of its own, and with {@code addedPosts}. */
  byte[] encodeWithGaps(List<ScoredMember> gaps, List<ScoredMember> addedPosts) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(content.length);
    if (watermark != InboxCodec.NO_WATERMARK) {
      out.writeBytes(InboxCodec.encodeWatermark(watermark));
    }
    gaps.forEach(gap -> out.writeBytes(InboxCodec.encodeGap(gap.score(), gap.member())));
    out.writeBytes(encodePosts(addedPosts));
    for (int i = 0; i < postCount; i++) {
      out.write(
          content, postOffsets[i], Long.BYTES + InboxCodec.readIdLength(content, postOffsets[i]));
    }
    return out.toByteArray();
  }

  /** Encodes {@code newestFirst} oldest first, the order that {@link #fetchAfter} scans fastest. */
  static byte[] encodePosts(List<ScoredMember> newestFirst) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int i = newestFirst.size() - 1; i >= 0; i--) {
      out.writeBytes(
          InboxCodec.encodeEntry(newestFirst.get(i).score(), newestFirst.get(i).member()));
    }
    return out.toByteArray();
  }

  @Override
  public CompletableFuture<List<ScoredMember>> fetchAfter(
      @Nullable ScoredMember position, int count) {
    // Duplicates, and entries that tie with the position, can leave a selection short.
    for (int selectedCount = count + 1; ; selectedCount *= 2) {
      List<ScoredMember> selected =
          selectNewest(position == null ? Long.MAX_VALUE : position.score(), selectedCount);
      List<ScoredMember> page = ScoredMember.selectAfter(selected, position, count);
      if (page.size() == count || selected.size() < selectedCount) {
        return completedFuture(page);
      }
    }
  }

  /**
   * Decodes the newest {@code count} posts at or before {@code maxMillis}, and all that tie with
   * them.
   */
  private List<ScoredMember> selectNewest(long maxMillis, int count) {
    LongHeapPriorityQueue newestTimes = new LongHeapPriorityQueue(Math.min(count, postCount) + 1);
    IntArrayList candidateOffsets = new IntArrayList(2 * Math.min(count, postCount));
    long minMillis = Long.MIN_VALUE;
    // The last entries are usually the newest, and exclude the rest by time alone.
    for (int i = postCount - 1; i >= 0; i--) {
      long timeMillis = InboxCodec.readTimeMillis(content, postOffsets[i]);
      if (timeMillis >= minMillis && timeMillis <= maxMillis) {
        candidateOffsets.add(postOffsets[i]);
        newestTimes.enqueue(timeMillis);
        if (newestTimes.size() > count) {
          newestTimes.dequeueLong();
          minMillis = newestTimes.firstLong();
        }
      }
    }
    List<ScoredMember> selected = new ArrayList<>(newestTimes.size());
    for (int i = 0; i < candidateOffsets.size(); i++) {
      int offset = candidateOffsets.getInt(i);
      long timeMillis = InboxCodec.readTimeMillis(content, offset);
      if (timeMillis >= minMillis) {
        String id =
            new String(
                content, offset + Long.BYTES, InboxCodec.readIdLength(content, offset), UTF_8);
        selected.add(new ScoredMember(timeMillis, id));
      }
    }
    return selected;
  }
}
