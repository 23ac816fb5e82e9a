package dev.fanfare.cli.replay.row;

/**
 * The position of a row in its file.
 *
 * @param number the 1-based number of the row's first line
 * @param isItem whether {@code number} counts JSON values instead, because several are on one line
 */
public record RowPosition(long number, boolean isItem) {
  private static final int NUMBER_BITS = 40;

  public static RowPosition ofLine(long number) {
    return new RowPosition(number, false);
  }

  /**
   * Packs {@code fileIndex} and this position into the index that is sent with the event and
   * returned with its rejection.
   */
  public long toIndex(int fileIndex) {
    return (2L * fileIndex + (isItem ? 1 : 0)) << NUMBER_BITS | number;
  }

  public static RowPosition ofIndex(long index) {
    return new RowPosition(index & ((1L << NUMBER_BITS) - 1), ((index >> NUMBER_BITS) & 1) == 1);
  }

  public static int extractFileIndex(long index) {
    return (int) (index >> (NUMBER_BITS + 1));
  }

  @Override
  public String toString() {
    return (isItem ? "item " : "line ") + number;
  }
}
