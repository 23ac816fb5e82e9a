package dev.fanfare.cli.replay.row;

import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One input row: either its cells, indexed by {@link ColumnRegistry} slot, or its parse error. */
public final class Row {
  private static final @Nullable Object[] NO_CELLS = {};

  private final RowPosition position;
  private final @Nullable Object[] cells;
  private final @Nullable Refusal error;

  /**
   * Creates a row. Each element of {@code cells} is a String, a JsonNode, a {@link DecodedCell} or
   * null.
   */
  public Row(RowPosition position, @Nullable Object[] cells) {
    this.position = position;
    this.cells = cells;
    this.error = null;
  }

  public Row(RowPosition position, Refusal error) {
    this.position = position;
    this.cells = NO_CELLS;
    this.error = error;
  }

  public static Row ofMalformed(RowPosition position, String cause) {
    return new Row(position, new Refusal(Code.MALFORMED, cause));
  }

  public RowPosition getPosition() {
    return position;
  }

  public @Nullable Refusal getError() {
    return error;
  }

  /**
   * Returns a String or a JsonNode, or null if the cell is absent or {@code slot} is {@link
   * ColumnRegistry#NO_SLOT}.
   */
  public @Nullable Object getCell(int slot) {
    Object cell = slot == ColumnRegistry.NO_SLOT ? null : cells[slot];
    return cell instanceof DecodedCell decoded ? decoded.value() : cell;
  }

  /** Returns the cell in {@code slot} if it is a {@link DecodedCell}, and otherwise null. */
  public @Nullable DecodedCell findDecodedCell(int slot) {
    return slot != ColumnRegistry.NO_SLOT && cells[slot] instanceof DecodedCell decoded
        ? decoded
        : null;
  }

  public boolean hasAmbiguousNull() {
    for (Object cell : cells) {
      if (cell instanceof DecodedCell && cell.equals(DecodedCell.AMBIGUOUS_NULL)) {
        return true;
      }
    }
    return false;
  }

  /** Copies each of {@code enclosingCells} into its slot, if this row has no cell there. */
  void inheritCells(@Nullable Object[] enclosingCells) {
    for (int slot = 0; slot < cells.length; slot++) {
      if (cells[slot] == null) {
        cells[slot] = enclosingCells[slot];
      }
    }
  }

  /** Sets the bit of each slot in which this row has no cell. */
  void collectAbsentSlots(BitSet absentSlots) {
    for (int slot = 0; slot < cells.length; slot++) {
      if (cells[slot] == null) {
        absentSlots.set(slot);
      }
    }
  }

  public @Nullable String getText(int slot) {
    return Objects.toString(getCell(slot), null);
  }
}
