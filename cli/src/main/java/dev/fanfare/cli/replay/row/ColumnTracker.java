package dev.fanfare.cli.replay.row;

import static java.util.stream.Collectors.joining;

import dev.fanfare.events.Refusal;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the columns observed in one file: the header of a delimited file, or the JSON keys read so
 * far.
 */
public final class ColumnTracker {
  /**
   * The use of one column or JSON key.
   *
   * @param slot {@link ColumnRegistry#NO_SLOT} if the value itself is unused
   * @param hasNestedColumns whether a registered path leads into the value
   */
  record ColumnUsage(int slot, boolean hasNestedColumns) {
    boolean isUnused() {
      return slot == ColumnRegistry.NO_SLOT && !hasNestedColumns;
    }
  }

  private static final int MAX_TRACKED_COLUMNS = 1000;
  private static final int MAX_LISTED_NAMES = 20;

  private final ColumnRegistry columns;
  private final Map<String, ColumnUsage> rowColumns = new LinkedHashMap<>();
  private final Map<String, ColumnUsage> enclosingColumns = new LinkedHashMap<>();
  private final BitSet observedSlots = new BitSet();
  private @Nullable String unusedArrayName;

  public ColumnTracker(ColumnRegistry columns) {
    this.columns = columns;
  }

  public ColumnRegistry getRegistry() {
    return columns;
  }

  /**
   * Records the column {@code name} and returns its usage.
   *
   * @param isEnclosing whether it is a key of the object that encloses the --rows array. Such a key
   *     is used only if a flag names it: an enclosing {@code id} would make all rows duplicates.
   */
  ColumnUsage observeColumn(String name, boolean isEnclosing) {
    Map<String, ColumnUsage> observedColumns = isEnclosing ? enclosingColumns : rowColumns;
    ColumnUsage usage = observedColumns.get(name);
    if (usage != null) {
      return usage;
    }
    int slot = columns.findSlot(name);
    if (isEnclosing && !columns.isExplicit(slot)) {
      slot = ColumnRegistry.NO_SLOT;
    }
    if (slot != ColumnRegistry.NO_SLOT) {
      observedSlots.set(slot);
    }
    usage = new ColumnUsage(slot, !columns.listNestedSlots(name).isEmpty());
    if (observedColumns.size() < MAX_TRACKED_COLUMNS) {
      observedColumns.put(name, usage);
    }
    return usage;
  }

  /** Records that the unused key {@code name} contains an array, for the hint that names --rows. */
  void observeUnusedArray(String name) {
    if (unusedArrayName == null && enclosingColumns.isEmpty()) {
      unusedArrayName = name;
    }
  }

  public boolean hasRequiredColumns() {
    return columns.getRequiredColumns().keySet().stream().allMatch(observedSlots::get);
  }

  /**
   * Throws IllegalArgumentException if a required column was not observed. An empty file, which has
   * no columns, is valid.
   */
  public void checkRequiredColumns(String fileName) {
    checkRequiredColumns(fileName, Set.of());
  }

  /** Like {@link #checkRequiredColumns(String)}, without checking {@code deferredSlots}. */
  void checkRequiredColumns(String fileName, Set<Integer> deferredSlots) {
    columns
        .getRequiredColumns()
        .forEach(
            (slot, missingColumnMessage) -> {
              if (!rowColumns.isEmpty()
                  && !observedSlots.get(slot)
                  && !deferredSlots.contains(slot)) {
                List<String> names = streamColumns().map(Map.Entry::getKey).distinct().toList();
                String hint =
                    unusedArrayName == null
                        ? ""
                        : "; if its rows are in the array %s, name it with --rows"
                            .formatted(Refusal.quote(unusedArrayName));
                throw new IllegalArgumentException(
                    "%s %s. Its columns are %s%s"
                        .formatted(fileName, missingColumnMessage, formatNames(names), hint));
              }
            });
  }

  private Stream<Map.Entry<String, ColumnUsage>> streamColumns() {
    return Stream.concat(rowColumns.entrySet().stream(), enclosingColumns.entrySet().stream());
  }

  public List<String> listUnusedColumns() {
    return streamColumns()
        .filter(column -> column.getValue().isUnused() && !column.getKey().isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }

  public static String formatNames(Collection<String> names) {
    String listed =
        names.stream().limit(MAX_LISTED_NAMES).map(Refusal::quote).collect(joining(", "));
    return names.size() > MAX_LISTED_NAMES ? listed + " and more" : listed;
  }
}
