package dev.fanfare.cli.replay.mapping;

import dev.fanfare.events.Code;
import dev.fanfare.events.Field;
import dev.fanfare.events.Refusal;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Rejects cells that a spreadsheet or data frame library corrupted and that would otherwise parse
 * as valid values.
 */
final class SpreadsheetCellValidator {
  static final Set<Field> FREE_TEXT_FIELDS = EnumSet.of(Field.TITLE, Field.CONTENT);
  private static final Set<Field> ID_FIELDS =
      EnumSet.of(Field.ID, Field.USER, Field.POST, Field.TARGET, Field.ITEM);

  /** Spreadsheets display and export numbers of 12 or more digits in scientific notation. */
  private static final Pattern ROUNDED_NUMBER =
      Pattern.compile("-?\\d([.,]\\d+)?[Ee]\\+0?[1-9]\\d+");

  private static final Pattern DECIMAL_ID = Pattern.compile("\\d+\\.0|\\d([.,]\\d+)?[Ee]\\+\\d+");
  private static final Pattern ERROR_OR_FORMULA =
      Pattern.compile("#(N/A|NAME\\?|(REF|VALUE|DIV/0|NUM|NULL)!)|=\".*\"");

  /** Serial dates from 1954 to 2091, which as epoch seconds would all be on 1970-01-01. */
  private static final Pattern SERIAL_DATE = Pattern.compile("[2-6]\\d{4}([.,]\\d+)?");

  private SpreadsheetCellValidator() {}

  static void validateCell(Field field, String cell) {
    if (cell.isEmpty() || FREE_TEXT_FIELDS.contains(field)) {
      return;
    }
    char first = cell.charAt(0);
    if ((first == '#' || first == '=') && ERROR_OR_FORMULA.matcher(cell).matches()) {
      throw createRejection(field, cell, "a spreadsheet's error or formula; fix the cell");
    }
    boolean exponent = cell.indexOf('+') > 0;
    if (exponent && ROUNDED_NUMBER.matcher(cell).matches()) {
      throw createRejection(
          field, cell, "a number that a spreadsheet has rounded; export the column again as text");
    }
    if ((exponent || cell.endsWith(".0"))
        && ID_FIELDS.contains(field)
        && DECIMAL_ID.matcher(cell).matches()) {
      throw createRejection(
          field, cell, "an id that was saved as a decimal; export it again as text");
    }
  }

  /** Rejects a time {@code cell} that would be misread as epoch seconds. */
  static void validateTime(String cell) {
    boolean fiveDigits = cell.length() == 5 || cell.indexOf('.') == 5 || cell.indexOf(',') == 5;
    if (fiveDigits && SERIAL_DATE.matcher(cell).matches()) {
      throw new Refusal(
          Code.INVALID_FIELD,
          "\"time\" is %s, which may be a spreadsheet's day number; give --time-format excel or seconds"
              .formatted(Refusal.quote(cell)));
    }
  }

  private static Refusal createRejection(Field field, String cell, String cause) {
    return new Refusal(
        Code.INVALID_FIELD,
        "\"%s\" is %s, %s, or give --as-written".formatted(field, Refusal.quote(cell), cause));
  }
}
