package dev.fanfare.cli.replay.mapping;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a {@link MappingRule}, as a mixin for commands. */
public final class MappingOptions {
  @Option(
      names = "--map",
      paramLabel = "FIELD=COLUMN",
      description =
          "Take a field from a column with another name (items.0.sku is a path into JSON). With no"
              + " COLUMN, ignore the column that is named like the field. Repeatable.")
  private List<String> columnMappings = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "FIELD=VALUE",
      description =
          "A value for rows that lack the field, such as type=click or time=now. Repeatable.")
  private List<String> defaultValues = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "COLUMN=VALUE",
      description =
          "Keep only such rows; also !=, <, <=, > and >=. Repeatable: all must hold, but one of"
              + " several = on a column is enough.")
  private List<String> conditions = new ArrayList<>();

  @Option(
      names = "--time-format",
      paramLabel = "FORMAT",
      description =
          "'dd/MM/yyyy HH:mm', '%%d/%%m/%%Y %%H:%%M', seconds, millis, micros, nanos or excel."
              + " Default: year first, or epoch seconds or milliseconds.")
  private @Nullable String timeFormat;

  @Option(
      names = "--input-zone",
      paramLabel = "ZONE",
      description = "The zone of times that specify none. Default: the namespace's --zone.")
  private @Nullable String inputZone;

  public MappingRule toRule() {
    columnMappings.forEach(value -> requireDecodable("--map", value));
    defaultValues.forEach(value -> requireDecodable("--set", value));
    conditions.forEach(value -> requireDecodable("--where", value));
    return new MappingRule(columnMappings, defaultValues, conditions, timeFormat, inputZone);
  }

  /**
   * Rejects a {@code value} that contains U+FFFD, which the JVM substitutes for argument bytes that
   * are invalid in the locale's encoding.
   */
  public static String requireDecodable(String flag, String value) {
    if (value.indexOf('\uFFFD') >= 0) {
      throw new IllegalArgumentException(
          flag + " has characters that this locale cannot decode; set LC_ALL=C.UTF-8");
    }
    return value;
  }
}
