package dev.fanfare.cli.replay.mapping;

import dev.fanfare.cli.replay.row.ColumnRegistry;
import dev.fanfare.events.Field;
import dev.fanfare.events.Refusal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The flags that select rows and map them to events, as the user wrote them.
 *
 * @param columnMappings the FIELD=COLUMN values of --map; an empty COLUMN means no column
 * @param defaultValues the FIELD=VALUE values of --set
 * @param conditions the values of --where
 * @param timeFormat null for the formats of an event's {@code time}
 * @param inputZone null for the namespace's zone
 */
public record MappingRule(
    List<String> columnMappings,
    List<String> defaultValues,
    List<String> conditions,
    @Nullable String timeFormat,
    @Nullable String inputZone) {
  /** Returns true if --map or --set names {@code field}. */
  public boolean hasField(Field field) {
    return parseColumnMappings().containsKey(field) || parseDefaultValues().containsKey(field);
  }

  /**
   * Returns this rule with the conditions of {@code base}, and whatever else only {@code base}
   * specifies.
   */
  public MappingRule withDefaults(MappingRule base) {
    return new MappingRule(
        mergePairs(columnMappings, base.parseColumnMappings(), parseColumnMappings().keySet()),
        mergePairs(defaultValues, base.parseDefaultValues(), parseDefaultValues().keySet()),
        Stream.concat(base.conditions.stream(), conditions.stream()).toList(),
        timeFormat == null ? base.timeFormat : timeFormat,
        inputZone == null ? base.inputZone : inputZone);
  }

  private static List<String> mergePairs(
      List<String> pairs, Map<Field, String> base, Set<Field> overridden) {
    List<String> merged = new ArrayList<>(pairs);
    base.forEach(
        (field, value) -> {
          if (!overridden.contains(field)) {
            merged.add(field + "=" + value);
          }
        });
    return merged;
  }

  Map<Field, String> parseColumnMappings() {
    return parseFieldPairs("--map", columnMappings);
  }

  Map<Field, String> parseDefaultValues() {
    return parseFieldPairs("--set", defaultValues);
  }

  RowTimeParser createTimeParser(ZoneId defaultZone) {
    try {
      return new RowTimeParser(timeFormat, inputZone == null ? defaultZone : ZoneId.of(inputZone));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "--input-zone must be a zone such as Asia/Shanghai or +08:00, not " + inputZone, e);
    }
  }

  private static Map<Field, String> parseFieldPairs(String flag, List<String> pairs) {
    Map<Field, String> values = new EnumMap<>(Field.class);
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      Field field = Field.fromLabel(ColumnRegistry.normalizeName(parts[0]).replace(' ', '_'));
      if (field == null || parts.length < 2) {
        throw new IllegalArgumentException(
            "%s takes a field and then =, not %s; the fields are %s"
                .formatted(flag, Refusal.quote(pair), Arrays.toString(Field.values())));
      }
      if (values.put(field, parts[1]) != null) {
        throw new IllegalArgumentException(flag + " names \"" + field + "\" twice");
      }
    }
    return values;
  }
}
