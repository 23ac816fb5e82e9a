package dev.fanfare.cli.replay.row;

import java.text.Normalizer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Assigns a slot (a cell index in {@link Row}) to each column that the replay uses. */
public final class ColumnRegistry {
  public static final int NO_SLOT = -1;

  private static final Pattern WORD_SEPARATOR = Pattern.compile("[\\s\\p{Z}_-]+");

  private static final Pattern ARRAY_INDEX = Pattern.compile("\\.(\\d{1,9})(?=\\.|$)");

  private final Map<String, Integer> slots = new HashMap<>();
  private final Map<Integer, String> missingColumnMessages = new LinkedHashMap<>();
  private final BitSet explicitSlots = new BitSet();
  private int timeSlot = NO_SLOT;
  private int maxArrayIndex = -1;

  /** Normalizes {@code name} for comparison, so that {@code User ID} equals {@code user_id}. */
  public static String normalizeName(String name) {
    String folded = Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    return WORD_SEPARATOR.matcher(folded.strip()).replaceAll(" ");
  }

  /** Registers a column that a file may omit, and returns its slot. */
  public int registerOptional(String name) {
    return slots.computeIfAbsent(normalizeName(name), unused -> slots.size());
  }

  /**
   * Registers a column that every file must have, and returns its slot.
   *
   * @param missingColumnMessage the text that follows the file name in the error message
   */
  public int registerRequired(String name, String missingColumnMessage) {
    int slot = registerOptional(name);
    missingColumnMessages.putIfAbsent(slot, missingColumnMessage);
    return slot;
  }

  /** Like {@link #registerRequired}, for a column or path that --map or --where names. */
  public int registerExplicit(String name, String missingColumnMessage) {
    int slot = registerRequired(name, missingColumnMessage);
    explicitSlots.set(slot);
    ARRAY_INDEX
        .matcher(name)
        .results()
        .forEach(
            index -> maxArrayIndex = Math.max(maxArrayIndex, Integer.parseInt(index.group(1))));
    return slot;
  }

  boolean isExplicit(int slot) {
    return slot != NO_SLOT && explicitSlots.get(slot);
  }

  /** Returns the highest array index in any path, such as 2 for {@code items.2.sku}, or -1. */
  int getMaxArrayIndex() {
    return maxArrayIndex;
  }

  public int findSlot(String name) {
    return slots.getOrDefault(normalizeName(name), NO_SLOT);
  }

  /**
   * Returns the slots of the paths that are nested in {@code name}, as {@code actor.id} is in
   * {@code actor}.
   */
  public List<Integer> listNestedSlots(String name) {
    String prefix = normalizeName(name) + ".";
    return slots.entrySet().stream()
        .filter(column -> column.getKey().startsWith(prefix))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Returns the missing-column message of each required slot. */
  public Map<Integer, String> getRequiredColumns() {
    return missingColumnMessages;
  }

  public void setTimeSlot(int slot) {
    timeSlot = slot;
  }

  public int getTimeSlot() {
    return timeSlot;
  }

  public int getSlotCount() {
    return slots.size();
  }
}
