package dev.fanfare.cli.replay.reader;

import dev.fanfare.cli.replay.row.DecodedCell;
import java.util.List;

/**
 * Decides which unquoted table cells are absent.
 *
 * @param declaredMarkers the values of --null
 * @param asWritten whether {@code \N} and {@code NULL} are text unless they are declared
 */
public record NullMarkers(List<String> declaredMarkers, boolean asWritten) {
  static final DecodedCell ESCAPED_NULL = new DecodedCell(null, "\\N");

  /**
   * Returns the cell for the unquoted {@code text}: {@code text} itself, or a {@link DecodedCell}.
   */
  Object decodeCell(String text) {
    if (declaredMarkers.contains(text)) {
      return new DecodedCell(null, text);
    }
    if (asWritten) {
      return text;
    }
    if (text.equals(ESCAPED_NULL.sourceText())) {
      return ESCAPED_NULL;
    }
    return text.equals(DecodedCell.AMBIGUOUS_NULL.sourceText()) ? DecodedCell.AMBIGUOUS_NULL : text;
  }
}
