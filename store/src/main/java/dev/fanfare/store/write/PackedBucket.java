package dev.fanfare.store.write;

import dev.fanfare.store.schema.PackedEntryCursor;
import dev.fanfare.store.write.CommandBatch.Opcode;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The cached state of one bucket of a packed table: its uncommitted entries, a Bloom filter of all
 * its pairs, and optionally its stored entries. With the filter, a new pair is known to be absent
 * without a read, at about four bytes per entry.
 */
final class PackedBucket {
  private static final int MIN_FILTER_WORDS = 64;

  /**
   * The filter grows once it has fewer words than one for this many bytes, as for one very active
   * entity.
   */
  private static final int MAX_BYTES_PER_FILTER_WORD = 160;

  private static final int OVERHEAD_BYTES = 96;

  /** A buffer up to this size is reused after a commit. */
  private static final int MAX_REUSED_BUFFER_BYTES = 1024;

  final int index;

  /** True if it has been accessed since the last commit. */
  boolean used;

  /** True if a prefetch has requested the stored entries since the last commit. */
  boolean requested;

  /** The size that {@link PackedTableState} currently counts for this bucket. */
  int accountedBytes;

  /** The length after the last {@link #rewrite}; 0 if it is unknown. */
  int rewrittenLength;

  /** Null until the stored entries have been read once. */
  private long @Nullable [] filter;

  /** The stored entries if {@code loaded} is true, followed by the uncommitted entries. */
  private byte[] content = ByteArrays.EMPTY_ARRAY;

  private int length;
  private int committedLength;
  private boolean loaded;
  private boolean replaced;

  PackedBucket(int index) {
    this.index = index;
  }

  static long hashPair(long entityHash, long memberHash) {
    return HashCommon.murmurHash3(entityHash + 31 * memberHash);
  }

  private static int selectWord(long[] filter, long pairHash) {
    return (int) pairHash & (filter.length - 1);
  }

  /**
   * Returns four bits of one word, so that a test costs one memory access. Shifts use six bits of
   * their count.
   */
  private static long selectBits(long pairHash) {
    return (1L << (pairHash >>> 58))
        | (1L << (pairHash >>> 52))
        | (1L << (pairHash >>> 46))
        | (1L << (pairHash >>> 40));
  }

  boolean mayContain(long pairHash) {
    return filter == null || (~filter[selectWord(filter, pairHash)] & selectBits(pairHash)) == 0;
  }

  /**
   * Reads the memory that a lookup and an append of a pair will use, to bring it into the CPU
   * cache.
   */
  long preload(long pairHash) {
    return (filter == null ? 0 : filter[selectWord(filter, pairHash)])
        + (length < content.length ? content[length] : 0);
  }

  boolean isLoaded() {
    return loaded;
  }

  int getLength() {
    return length;
  }

  /** Returns a cursor over the cached entries, which are all entries if {@link #isLoaded}. */
  PackedEntryCursor openCursor() {
    return new PackedEntryCursor(content, length);
  }

  /** Returns the latest cached value of a pair, or null if there is none. */
  byte @Nullable [] findValue(byte[] entityId, byte[] member) {
    byte[] value = null;
    for (PackedEntryCursor entry = openCursor(); entry.next(); ) {
      if (entry.hasEntityId(entityId) && entry.hasMember(member)) {
        value = entry.getValue();
      }
    }
    return value;
  }

  /** Appends an entry, and returns its size in bytes. */
  int append(byte[] entityId, byte[] member, byte[] value, long pairHash) {
    int start = length;
    content =
        ByteArrays.grow(
            content,
            Math.max(
                64,
                length
                    + entityId.length
                    + member.length
                    + value.length
                    + PackedEntryCursor.MAX_OVERHEAD_BYTES),
            length);
    length = PackedEntryCursor.writePart(entityId, content, length);
    length = PackedEntryCursor.writePart(member, content, length);
    length = PackedEntryCursor.writePart(value, content, length);
    addToFilter(pairHash);
    rebuildFilterIfNeeded();
    return length - start;
  }

  private void addToFilter(long pairHash) {
    if (filter != null) {
      filter[selectWord(filter, pairHash)] |= selectBits(pairHash);
    }
  }

  /**
   * Inserts the {@code stored} entries before the uncommitted ones, unless they are loaded already.
   */
  void cacheStoredEntries(byte[] stored) {
    if (loaded) {
      return;
    }
    byte[] all = Arrays.copyOf(stored, stored.length + Math.max(content.length, length));
    System.arraycopy(content, 0, all, stored.length, length);
    content = all;
    length += stored.length;
    committedLength = stored.length;
    loaded = true;
    rebuildFilterIfNeeded();
  }

  private void rebuildFilterIfNeeded() {
    if (loaded && (filter == null || length / MAX_BYTES_PER_FILTER_WORD > filter.length)) {
      filter =
          new long
              [Math.max(
                  MIN_FILTER_WORDS, 2 * Integer.highestOneBit(length / MAX_BYTES_PER_FILTER_WORD))];
      for (PackedEntryCursor entry = openCursor(); entry.next(); ) {
        addToFilter(hashPair(entry.hashEntityId(), entry.hashMember()));
      }
    }
  }

  /**
   * Replaces the entries of this loaded bucket. The latest entry of each pair moves to the bucket
   * that {@code router} returns, which may be this one, and is removed if it returns null.
   *
   * @return the number of entries removed
   */
  int rewrite(Function<PackedEntryCursor, @Nullable PackedBucket> router) {
    BitSet currentOffsets = PackedEntryCursor.findCurrentOffsets(content, length);
    byte[] source = content;
    PackedEntryCursor entry = openCursor();
    clear(length);
    int removedCount = 0;
    while (entry.next()) {
      PackedBucket target = currentOffsets.get(entry.getEntryOffset()) ? router.apply(entry) : null;
      if (target == null) {
        removedCount++;
      } else {
        target.content =
            ByteArrays.grow(target.content, target.length + entry.getEntryLength(), target.length);
        System.arraycopy(
            source, entry.getEntryOffset(), target.content, target.length, entry.getEntryLength());
        target.length += entry.getEntryLength();
        target.addToFilter(hashPair(entry.hashEntityId(), entry.hashMember()));
      }
    }
    return removedCount;
  }

  /** Makes this an empty, loaded bucket that replaces the stored one at the next commit. */
  void clear(int capacityBytes) {
    content = new byte[capacityBytes];
    filter = new long[MIN_FILTER_WORDS];
    length = 0;
    committedLength = 0;
    loaded = true;
    replaced = true;
  }

  boolean hasChanges() {
    return replaced || length > committedLength;
  }

  void writeChanges(byte[] key, CommandBatch commands) {
    if (length == 0) {
      commands.addCommand(Opcode.UNLINK, key);
    } else {
      commands.addStringWrite(
          replaced ? Opcode.SET : Opcode.APPEND,
          key,
          Arrays.copyOfRange(content, committedLength, length));
    }
    committedLength = length;
    replaced = false;
    rebuildFilterIfNeeded();
  }

  /** Discards the cached entries, all of which must be committed. The filter remains. */
  void evictEntries() {
    if (content.length > MAX_REUSED_BUFFER_BYTES) {
      content = ByteArrays.EMPTY_ARRAY;
    }
    length = 0;
    committedLength = 0;
    loaded = false;
  }

  int estimateHeapBytes() {
    return OVERHEAD_BYTES + content.length + (filter == null ? 0 : filter.length * Long.BYTES);
  }
}
