package dev.fanfare.cli.replay.mapping;

import dev.fanfare.cli.replay.row.ColumnRegistry;
import dev.fanfare.cli.replay.row.DecodedCell;
import dev.fanfare.cli.replay.row.Row;
import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Evaluates the --where conditions. They are combined with AND, except that = conditions on the
 * same column are combined with OR.
 */
final class RowFilter {
  private static final Pattern CONDITION = Pattern.compile("(?s)([^=<>]+?)(!=|<=|>=|==?|<|>)(.*)");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,64}(\\.\\d{0,64})?|\\.\\d{1,64})([Ee][+-]?\\d{1,3})?");

  private final List<Predicate<Row>> predicates = new ArrayList<>();

  /**
   * Parses {@code conditions}. Equality on the column in {@code typeSlot} is case-insensitive, like
   * event types.
   */
  RowFilter(
      List<String> conditions, ColumnRegistry columns, int typeSlot, RowTimeParser timeParser) {
    Map<Integer, Predicate<Row>> equalityBySlot = new HashMap<>();
    List<Predicate<Row>> ranges = new ArrayList<>();
    for (String condition : conditions) {
      Matcher matcher = CONDITION.matcher(condition);
      if (!matcher.matches()) {
        throw new IllegalArgumentException(
            "--where takes COLUMN=VALUE, or !=, <, <=, > or >=, not " + Refusal.quote(condition));
      }
      String column = matcher.group(1).strip();
      String operator = matcher.group(2);
      String value = matcher.group(3).strip();
      int slot =
          columns.registerExplicit(
              column, "has no column " + Refusal.quote(column) + " for --where");
      Predicate<String> equalsValue = slot == typeSlot ? value::equalsIgnoreCase : value::equals;
      Predicate<Row> equal =
          row ->
              equalsValue.test(Objects.toString(row.getCell(slot), ""))
                  || hasSourceText(row, slot, value);
      switch (operator) {
        case "=", "==" -> equalityBySlot.merge(slot, equal, Predicate::or);
        case "!=" -> predicates.add(equal.negate());
        default -> {
          boolean isTime = slot == columns.getTimeSlot();
          ranges.add(
              createRangePredicate(
                  slot,
                  operator,
                  isTime
                      ? createTimeComparison(value, timeParser)
                      : createValueComparison(column, value)));
        }
      }
    }
    predicates.addAll(equalityBySlot.values());
    // Evaluate ranges last, because they reject a row whose cell is not comparable.
    predicates.addAll(ranges);
  }

  boolean matches(Row row) {
    for (Predicate<Row> predicate : predicates) {
      if (!predicate.test(row)) {
        return false;
      }
    }
    return true;
  }

  /** Lets a condition match a null marker as it is written, as in {@code user!=\N}. */
  private static boolean hasSourceText(Row row, int slot, String text) {
    DecodedCell decoded = row.findDecodedCell(slot);
    return decoded != null && decoded.sourceText().equals(text);
  }

  private static Predicate<Row> createRangePredicate(
      int slot, String operator, ToIntFunction<String> comparison) {
    IntPredicate acceptsOrder =
        switch (operator) {
          case "<" -> order -> order < 0;
          case "<=" -> order -> order <= 0;
          case ">" -> order -> order > 0;
          default -> order -> order >= 0;
        };
    return row -> {
      String cell = row.getText(slot);
      return cell != null && acceptsOrder.test(comparison.applyAsInt(cell));
    };
  }

  private static ToIntFunction<String> createTimeComparison(
      String value, RowTimeParser timeParser) {
    Instant bound = timeParser.parseFlag("--where", value);
    return cell -> timeParser.parseCell(cell).compareTo(bound);
  }

  private static ToIntFunction<String> createValueComparison(String column, String value) {
    if (!NUMBER.matcher(value).matches()) {
      return cell -> cell.compareTo(value);
    }
    BigDecimal bound = new BigDecimal(value);
    return cell -> {
      if (!NUMBER.matcher(cell).matches()) {
        throw new Refusal(
            Code.INVALID_FIELD,
            "--where needs a number in %s, not %s"
                .formatted(Refusal.quote(column), Refusal.quote(cell)));
      }
      return new BigDecimal(cell).compareTo(bound);
    };
  }
}
