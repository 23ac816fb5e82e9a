package dev.fanfare.cli.replay.row;

import org.jspecify.annotations.Nullable;

/**
 * A table cell whose value differs from its text in the file: a null marker, or text with escapes.
 *
 * @param value null if the cell is absent
 * @param sourceText the text in the file, from which row ids are derived
 */
public record DecodedCell(@Nullable String value, String sourceText) {
  /** An unquoted {@code NULL} that no flag declares to be either a name or a null marker. */
  public static final DecodedCell AMBIGUOUS_NULL = new DecodedCell("NULL", "NULL");
}
