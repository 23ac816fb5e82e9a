package dev.fanfare.cli.replay.mapping;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.cli.replay.row.ColumnRegistry;
import dev.fanfare.cli.replay.row.DecodedCell;
import dev.fanfare.cli.replay.row.Row;
import dev.fanfare.events.Action;
import dev.fanfare.events.Code;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventType;
import dev.fanfare.events.Field;
import dev.fanfare.events.RawEvent;
import dev.fanfare.events.Refusal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Filters rows and maps their cells to event fields. It is not thread-safe. */
public final class RowMapper {
  /** Supplies the id of a row that has none. */
  @FunctionalInterface
  public interface RowIdSource {
    /**
     * Returns the id of the row.
     *
     * @param sourceTexts returns a field's unvalidated text as it is written in the input or in
     *     --set, or null
     * @param time null if the event takes its log append time
     */
    String generateId(
        Action action, Function<Field, @Nullable String> sourceTexts, @Nullable Instant time);
  }

  private static final Field[] FIELDS = Field.values();
  private static final String MISSING_TIME_HINT =
      "name its column with --map time=COLUMN, or give --set time=now (or a date)";

  /** The temporary id used while validating the fields from which the real id is generated. */
  private static final String PLACEHOLDER_ID = "-";

  private final ColumnRegistry columns = new ColumnRegistry();
  private final int[] slots = new int[FIELDS.length];
  private final @Nullable String[] defaultValues = new String[FIELDS.length];
  private final RowTimeParser timeParser;
  private final RowFilter filter;
  private final boolean asWritten;
  private final boolean timeRequired;

  /** The time of rows that have none. Null means now: the event takes its log append time. */
  private final @Nullable Instant defaultTime;

  /**
   * Creates a mapper for the rows of files, which must have a time. Throws IllegalArgumentException
   * if {@code rule} is invalid for any input.
   *
   * @param zone the zone of times that specify none, unless {@code rule} has one
   * @param asWritten whether to disable {@link SpreadsheetCellValidator#validateCell}
   */
  public RowMapper(MappingRule rule, ZoneId zone, boolean asWritten) {
    this(rule, zone, asWritten, true);
  }

  RowMapper(MappingRule rule, ZoneId zone, boolean asWritten, boolean needsTime) {
    this.asWritten = asWritten;
    timeParser = rule.createTimeParser(zone);
    Map<Field, String> columnsByField = rule.parseColumnMappings();
    Map<Field, String> defaultsByField = rule.parseDefaultValues();
    String time = defaultsByField.get(Field.TIME);
    timeRequired = needsTime && time == null;
    // With --map user=id, the column "id" contains user names and must not also supply event ids.
    Set<String> mappedColumns =
        columnsByField.values().stream().map(ColumnRegistry::normalizeName).collect(toSet());
    for (Field field : FIELDS) {
      String column = columnsByField.get(field);
      boolean isMappedElsewhere =
          mappedColumns.contains(ColumnRegistry.normalizeName(field.toString()));
      defaultValues[field.ordinal()] = defaultsByField.get(field);
      slots[field.ordinal()] =
          column != null
              ? registerMappedColumn(field, column)
              : isMappedElsewhere ? ColumnRegistry.NO_SLOT : registerDefaultColumn(field);
    }
    columns.setTimeSlot(slots[Field.TIME.ordinal()]);
    if (timeRequired && columns.getTimeSlot() == ColumnRegistry.NO_SLOT) {
      throw new IllegalArgumentException("rows need a time: " + MISSING_TIME_HINT);
    }
    defaultTime =
        time == null || time.equalsIgnoreCase("now") ? null : timeParser.parseFlag("--set", time);
    validateType(defaultsByField.get(Field.TYPE));
    filter = new RowFilter(rule.conditions(), columns, slots[Field.TYPE.ordinal()], timeParser);
  }

  private int registerDefaultColumn(Field field) {
    return field == Field.TIME && timeRequired
        ? columns.registerRequired(field.toString(), "has no times: " + MISSING_TIME_HINT)
        : columns.registerOptional(field.toString());
  }

  private int registerMappedColumn(Field field, String column) {
    return column.isEmpty()
        ? ColumnRegistry.NO_SLOT
        : columns.registerExplicit(
            column, "has no column " + Refusal.quote(column) + " for --map " + field);
  }

  private static void validateType(@Nullable String type) {
    try {
      if (type != null) {
        var unused = EventType.fromLabel(type);
      }
    } catch (Refusal e) {
      throw new IllegalArgumentException("--set: " + e.getMessage());
    }
  }

  public ColumnRegistry getColumnRegistry() {
    return columns;
  }

  /**
   * Returns the event of {@code row}, with an id, or null if --where excludes the row.
   *
   * @param isSpreadsheetFormat whether a spreadsheet may have corrupted the cells
   * @throws Refusal if the row is invalid
   */
  public @Nullable Event mapRow(Row row, boolean isSpreadsheetFormat, RowIdSource idSource) {
    if (row.getError() != null) {
      throw row.getError();
    }
    if (!filter.matches(row)) {
      return null;
    }
    RawEvent rawEvent = buildRawEvent(row, isSpreadsheetFormat && !asWritten);
    boolean hasId = rawEvent.has(Field.ID);
    if (!hasId) {
      rawEvent.set(Field.ID, PLACEHOLDER_ID);
    }
    Action action = validateRawEvent(rawEvent);
    Instant time = parseTime(row, isSpreadsheetFormat);
    if (hasId) {
      return new Event(action, rawEvent.get(Field.ID), time);
    }
    String id = idSource.generateId(action, field -> getSourceText(row, rawEvent, field), time);
    if (action.type() == EventType.POST && !rawEvent.has(Field.POST)) {
      rawEvent.set(Field.ID, id);
      action = validateRawEvent(rawEvent);
    }
    return new Event(action, id, time);
  }

  private @Nullable String getSourceText(Row row, RawEvent rawEvent, Field field) {
    DecodedCell decoded = row.findDecodedCell(slots[field.ordinal()]);
    return decoded == null ? rawEvent.get(field) : decoded.sourceText();
  }

  /** Collects every field of {@code row} except the time, which {@link RowTimeParser} parses. */
  private RawEvent buildRawEvent(Row row, boolean validateCells) {
    RawEvent rawEvent = new RawEvent();
    for (Field field : FIELDS) {
      if (field == Field.TIME) {
        continue;
      }
      Object cell = row.getCell(slots[field.ordinal()]);
      if (cell instanceof String text) {
        if (validateCells) {
          SpreadsheetCellValidator.validateCell(field, text);
        }
        rawEvent.set(field, text);
      } else if (cell instanceof JsonNode tree) {
        rawEvent.set(field, tree);
      } else if (defaultValues[field.ordinal()] != null) {
        rawEvent.set(field, defaultValues[field.ordinal()]);
      }
    }
    if (row.hasAmbiguousNull()) {
      checkAmbiguousNulls(row, rawEvent);
    }
    return rawEvent;
  }

  /** Rejects an undeclared {@code NULL} in a field that the event uses, except in free text. */
  private void checkAmbiguousNulls(Row row, RawEvent rawEvent) {
    List<String> ignoredFields = List.of();
    try {
      var unused = rawEvent.toEvent(ZoneOffset.UTC);
      ignoredFields = rawEvent.listIgnoredFields();
    } catch (Refusal e) {
      // NULL is the likely cause, as in a numeric field. Otherwise the caller's validation fails
      // too.
    }
    for (Field field : FIELDS) {
      if (DecodedCell.AMBIGUOUS_NULL.equals(row.findDecodedCell(slots[field.ordinal()]))
          && !SpreadsheetCellValidator.FREE_TEXT_FIELDS.contains(field)
          && !ignoredFields.contains(field.toString())) {
        throw new Refusal(
            Code.INVALID_FIELD,
            "\"%s\" is NULL; give --null NULL if that means no value, or --as-written if it is a name"
                .formatted(field));
      }
    }
  }

  private static Action validateRawEvent(RawEvent rawEvent) {
    if (!rawEvent.has(Field.TYPE)) {
      throw new Refusal(
          Code.MISSING_FIELD, "the row needs \"type\"; give --set type=TYPE or --map type=COLUMN");
    }
    try {
      return rawEvent.toEvent(ZoneOffset.UTC).action();
    } catch (Refusal e) {
      throw e.code() != Code.UNKNOWN_TYPE
          ? e
          : new Refusal(
              e.code(),
              e.getMessage() + "; to ignore the column, give --map type= and --set type=TYPE");
    }
  }

  private @Nullable Instant parseTime(Row row, boolean isSpreadsheetFormat) {
    String cell = row.getText(columns.getTimeSlot());
    if (cell == null) {
      if (timeRequired) {
        throw new Refusal(Code.MISSING_FIELD, "the row needs \"time\": " + MISSING_TIME_HINT);
      }
      return defaultTime;
    }
    if (isSpreadsheetFormat && !timeParser.hasExplicitFormat()) {
      SpreadsheetCellValidator.validateTime(cell);
    }
    return timeParser.parseCell(cell);
  }
}
