package dev.fanfare.cli.replay.row;

import dev.fanfare.events.Refusal;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds the rows of a table, whose cells are identified by column index. */
public final class TableRowBuilder {
  private final List<String> columnNames;
  private final int[] slots;
  private final int slotCount;

  /** The indexes of the columns whose cells contain JSON that a path leads into. */
  private final BitSet jsonColumns = new BitSet();

  /** Null if no column contains JSON, which avoids loading the JSON parser. */
  private final @Nullable JsonRowParser jsonParser;

  /**
   * Throws IllegalArgumentException if a used column is duplicated or a required one is missing.
   */
  public TableRowBuilder(String fileName, List<String> columnNames, ColumnTracker columnTracker) {
    this.columnNames = columnNames;
    ColumnRegistry columns = columnTracker.getRegistry();
    slotCount = columns.getSlotCount();
    slots =
        columnNames.stream()
            .mapToInt(name -> columnTracker.observeColumn(name, false).slot())
            .toArray();
    Set<Integer> headerSlots = new HashSet<>();
    for (int i = 0; i < slots.length; i++) {
      if (slots[i] != ColumnRegistry.NO_SLOT && !headerSlots.add(slots[i])) {
        throw new IllegalArgumentException(
            "%s has two columns named %s; rename one, or give --skip and --columns"
                .formatted(fileName, Refusal.quote(columnNames.get(i))));
      }
    }
    Set<Integer> nestedSlots = new HashSet<>();
    for (int i = 0; i < slots.length; i++) {
      List<Integer> columnSlots = columns.listNestedSlots(columnNames.get(i));
      jsonColumns.set(i, !headerSlots.containsAll(columnSlots));
      nestedSlots.addAll(columnSlots);
    }
    jsonParser = jsonColumns.isEmpty() ? null : new JsonRowParser(columnTracker);
    columnTracker.checkRequiredColumns(fileName, nestedSlots);
  }

  /** Returns the index of the column in {@code slot}, or -1 if there is none. */
  public int findColumnIndex(int slot) {
    return IntStream.range(0, slots.length)
        .filter(i -> slot != ColumnRegistry.NO_SLOT && slots[i] == slot)
        .findFirst()
        .orElse(-1);
  }

  /**
   * Builds the row that starts at {@code lineNumber}.
   *
   * @param cellsByIndex returns the cell of a used column: a String, a {@link DecodedCell} or null
   */
  public Row buildRow(long lineNumber, IntFunction<@Nullable Object> cellsByIndex) {
    @Nullable Object[] cells = new Object[slotCount];
    for (int i = 0; i < slots.length; i++) {
      if (slots[i] != ColumnRegistry.NO_SLOT) {
        cells[slots[i]] = cellsByIndex.apply(i);
      }
    }
    Refusal error = null;
    if (jsonParser != null) {
      for (int i = jsonColumns.nextSetBit(0); i >= 0; i = jsonColumns.nextSetBit(i + 1)) {
        Object cell = cellsByIndex.apply(i);
        if ((cell instanceof DecodedCell decoded ? decoded.value() : cell) instanceof String text) {
          jsonParser.readEmbeddedJson(text, columnNames.get(i), cells);
        }
      }
      error = jsonParser.pollError();
    }
    RowPosition position = RowPosition.ofLine(lineNumber);
    return error == null ? new Row(position, cells) : new Row(position, error);
  }
}
