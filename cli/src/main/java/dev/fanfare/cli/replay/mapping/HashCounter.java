package dev.fanfare.cli.replay.mapping;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.fanfare.events.Unusable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Counts the occurrences of 64-bit hashes. Rows whose hashes collide share a counter, which only
 * increases their sequence numbers, and does so identically on every replay.
 *
 * <p>Any row may duplicate any earlier row, so the size grows with the input. The counters are in
 * open-addressing hash tables. A table that exceeds {@code MAX_HEAP_TABLE_BYTES} moves to a
 * memory-mapped temporary file, which the operating system can page out.
 */
public final class HashCounter {
  private static final int TABLE_BITS = 6;
  private static final int SLOT_BYTES = Long.BYTES + Integer.BYTES;
  private static final int INITIAL_SLOTS = 64;
  private static final int MAX_HEAP_TABLE_BYTES = 512 * 1024;
  private static final int ZERO_FILL_BYTES = 64 * 1024;

  private final ByteBuffer[] tables = new ByteBuffer[1 << TABLE_BITS];
  private final int[] sizes = new int[tables.length];

  public HashCounter() {
    Arrays.setAll(tables, unused -> allocateTable(INITIAL_SLOTS * SLOT_BYTES));
  }

  /** Increments the count of {@code hash} and returns its previous count. */
  int getAndIncrement(long hash) {
    int tableIndex = (int) (hash >>> (Long.SIZE - TABLE_BITS));
    ByteBuffer table = tables[tableIndex];
    int offset = findSlotOffset(table, hash);
    int previousCount = getCount(table, offset);
    putEntry(table, offset, hash, Math.incrementExact(previousCount));
    if (previousCount == 0 && ++sizes[tableIndex] > table.capacity() / SLOT_BYTES / 4 * 3) {
      tables[tableIndex] = growTable(table);
    }
    return previousCount;
  }

  /**
   * Returns the byte offset of the slot that contains {@code hash}, or of the empty slot in which
   * to insert it.
   */
  private static int findSlotOffset(ByteBuffer table, long hash) {
    int mask = table.capacity() / SLOT_BYTES - 1;
    for (int slot = (int) hash & mask; ; slot = (slot + 1) & mask) {
      int offset = slot * SLOT_BYTES;
      if (getCount(table, offset) == 0 || table.getLong(offset) == hash) {
        return offset;
      }
    }
  }

  private static ByteBuffer growTable(ByteBuffer table) {
    ByteBuffer larger = allocateTable(Math.multiplyExact(table.capacity(), 2));
    for (int offset = 0; offset < table.capacity(); offset += SLOT_BYTES) {
      if (getCount(table, offset) > 0) {
        long hash = table.getLong(offset);
        putEntry(larger, findSlotOffset(larger, hash), hash, getCount(table, offset));
      }
    }
    return larger;
  }

  private static int getCount(ByteBuffer table, int offset) {
    return table.getInt(offset + Long.BYTES);
  }

  private static void putEntry(ByteBuffer table, int offset, long hash, int count) {
    table.putLong(offset, hash).putInt(offset + Long.BYTES, count);
  }

  private static ByteBuffer allocateTable(int bytes) {
    ByteBuffer table =
        bytes <= MAX_HEAP_TABLE_BYTES ? ByteBuffer.allocate(bytes) : mapTemporaryFile(bytes);
    return table.order(ByteOrder.nativeOrder());
  }

  /**
   * Maps a zero-filled temporary file. The file is unlinked when it is opened, so a killed process
   * does not leak it.
   */
  private static ByteBuffer mapTemporaryFile(int bytes) {
    try {
      Path path = Files.createTempFile("fanfare-replay", null);
      try (FileChannel file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE)) {
        // Allocate the blocks now: with a sparse file, a full disk would fail a later memory write.
        ByteBuffer zeros = ByteBuffer.allocate(ZERO_FILL_BYTES);
        while (file.position() < bytes) {
          file.write(zeros.clear());
        }
        return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
      }
    } catch (IOException e) {
      throw new Unusable(
          "cannot count identical rows in %s: %s; free disk space there and replay again"
              .formatted(System.getProperty("java.io.tmpdir"), e.getMessage()),
          e);
    }
  }
}
