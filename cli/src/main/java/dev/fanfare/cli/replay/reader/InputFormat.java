package dev.fanfare.cli.replay.reader;

import dev.fanfare.events.Refusal;
import java.util.Arrays;
import java.util.Locale;

/** The values of --format. */
public enum InputFormat {
  /** A table with RFC 4180 quoting and any separator. */
  CSV,
  /** PostgreSQL's COPY text format, or the output of {@code mysql --batch}. */
  COPY,
  /** The common or combined log format of Apache and nginx. */
  ACCESS_LOG,
  /** One JSON object on each line. */
  JSONL,
  /** JSON arrays or objects with any layout. */
  JSON;

  public static InputFormat parse(String label) {
    return Arrays.stream(values())
        .filter(format -> format.toString().equalsIgnoreCase(label))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "--format must be one of %s, not %s"
                        .formatted(Arrays.toString(values()), Refusal.quote(label))));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
