package dev.fanfare.store.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.ints.Int2IntOpenCustomHashMap;
import it.unimi.dsi.fastutil.ints.IntHash;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Iterates over the entries of a {@link PackedTable}'s bucket without copying them. An entry is the
 * entity id, the member and the value. Each is preceded by its length: one byte if it is below 128,
 * and otherwise two bytes with the top bit set.
 */
public final class PackedEntryCursor {
  /** The maximum number of bytes that an entry adds to its three parts. */
  public static final int MAX_OVERHEAD_BYTES = 6;

  private static final int MAX_PART_BYTES = 0x7fff;

  private final byte[] content;
  private final int contentLength;
  private int entryOffset;
  private int entityOffset;
  private int entityLength;
  private int memberOffset;
  private int memberLength;
  private int valueOffset;
  private int position;

  public PackedEntryCursor(byte[] content, int contentLength) {
    this.content = content;
    this.contentLength = contentLength;
  }

  /**
   * Writes one part of an entry to {@code target} at {@code offset}, and returns the next offset.
   */
  public static int writePart(byte[] part, byte[] target, int offset) {
    if (part.length > MAX_PART_BYTES) {
      throw new IllegalArgumentException(
          "a part of a packed entry has " + part.length + " bytes; the limit is " + MAX_PART_BYTES);
    }
    int next = offset;
    if (part.length > Byte.MAX_VALUE) {
      target[next++] = (byte) (0x80 | (part.length >> Byte.SIZE));
    }
    target[next++] = (byte) part.length;
    System.arraycopy(part, 0, target, next, part.length);
    return next + part.length;
  }

  /** Moves to the next entry. Returns false at the end of the bucket. */
  public boolean next() {
    if (position >= contentLength) {
      return false;
    }
    entryOffset = position;
    entityLength = readLength();
    entityOffset = position;
    position += entityLength;
    memberLength = readLength();
    memberOffset = position;
    position += memberLength;
    int valueLength = readLength();
    valueOffset = position;
    position += valueLength;
    return true;
  }

  private int readLength() {
    byte first = content[position++];
    return first >= 0
        ? first
        : ((first & 0x7f) << Byte.SIZE) | Byte.toUnsignedInt(content[position++]);
  }

  public boolean hasEntityId(byte[] entityId) {
    return Arrays.equals(
        content, entityOffset, entityOffset + entityLength, entityId, 0, entityId.length);
  }

  public boolean hasMember(byte[] member) {
    return Arrays.equals(
        content, memberOffset, memberOffset + memberLength, member, 0, member.length);
  }

  public long hashEntityId() {
    return PackedTable.hashName(content, entityOffset, entityLength);
  }

  public long hashMember() {
    return PackedTable.hashName(content, memberOffset, memberLength);
  }

  public String getEntityId() {
    return new String(content, entityOffset, entityLength, UTF_8);
  }

  public String getMember() {
    return new String(content, memberOffset, memberLength, UTF_8);
  }

  public byte[] getValue() {
    return Arrays.copyOfRange(content, valueOffset, position);
  }

  public int getEntryOffset() {
    return entryOffset;
  }

  public int getEntryLength() {
    return position - entryOffset;
  }

  /**
   * Returns the offsets of the last entry of each (entity id, member) pair in a bucket. Pairs are
   * compared by their bytes, because a sender can choose names whose hashes collide.
   */
  public static BitSet findCurrentOffsets(byte[] content, int contentLength) {
    // Keys are offsets plus 1, because the map reserves 0.
    Int2IntOpenCustomHashMap offsetsByPair =
        new Int2IntOpenCustomHashMap(contentLength / 32, new PairStrategy(content, contentLength));
    for (PackedEntryCursor entry = new PackedEntryCursor(content, contentLength); entry.next(); ) {
      offsetsByPair.put(entry.entryOffset + 1, entry.entryOffset);
    }
    BitSet offsets = new BitSet(contentLength);
    offsetsByPair.values().forEach((int offset) -> offsets.set(offset));
    return offsets;
  }

  private static final class PairStrategy implements IntHash.Strategy {
    private final PackedEntryCursor cursor;

    PairStrategy(byte[] content, int contentLength) {
      cursor = new PackedEntryCursor(content, contentLength);
    }

    private int findPairEnd(int key) {
      cursor.position = key - 1;
      cursor.next();
      return cursor.memberOffset + cursor.memberLength;
    }

    @Override
    public int hashCode(int key) {
      return (int) PackedTable.hashName(cursor.content, key - 1, findPairEnd(key) - key + 1);
    }

    @Override
    public boolean equals(int first, int second) {
      return first == second
          || (first != 0
              && second != 0
              && Arrays.equals(
                  cursor.content,
                  first - 1,
                  findPairEnd(first),
                  cursor.content,
                  second - 1,
                  findPairEnd(second)));
    }
  }
}
