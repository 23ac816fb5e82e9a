package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.TimeOptionParser;
import dev.fanfare.events.EventType;
import dev.fanfare.events.Field;
import dev.fanfare.events.Refusal;
import dev.fanfare.log.RetractionConditions;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The conditions of {@code fanfare retract}. */
final class RetractionOptions {
  private static final Set<Field> UNSUPPORTED_FIELDS = Set.of(Field.TYPE, Field.TIME, Field.DATA);

  @Option(names = "--user", paramLabel = "USER", description = "Events whose `user` is USER.")
  private @Nullable String user;

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      split = ",",
      description =
          "Events of any of these types. Deletes, bans, unbans, blocks and mutes match only if named here.")
  private List<String> types = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "FIELD=VALUE",
      description = "Events whose FIELD is VALUE, such as board=search. May be repeated.")
  private List<String> fieldConditions = new ArrayList<>();

  @Option(
      names = "--arrived-from",
      paramLabel = "TIME",
      description = "Events that reached Kafka at or after TIME.")
  private @Nullable String arrivedFrom;

  @Option(
      names = "--arrived-until",
      paramLabel = "TIME",
      description = "Events that reached Kafka before TIME.")
  private @Nullable String arrivedUntil;

  @Option(names = "--pending", description = "Events that wait for their post.")
  private boolean pendingOnly;

  boolean isPendingOnly() {
    return pendingOnly;
  }

  void checkNotEmpty() {
    if (user == null
        && types.isEmpty()
        && fieldConditions.isEmpty()
        && arrivedFrom == null
        && arrivedUntil == null
        && !pendingOnly) {
      throw new IllegalArgumentException(
          "retract requires a condition: --user, --type, --where, --arrived-from, --arrived-until or --pending");
    }
  }

  /** Returns the conditions other than --pending. A time without an offset is in {@code zone}. */
  RetractionConditions toConditions(ZoneId zone) {
    Map<Field, String> fields = new EnumMap<>(Field.class);
    if (user != null) {
      fields.put(Field.USER, user);
    }
    for (String condition : fieldConditions) {
      String[] parts = condition.split("=", 2);
      Field field = Field.fromLabel(parts[0]);
      if (parts.length < 2 || field == null || UNSUPPORTED_FIELDS.contains(field)) {
        throw new IllegalArgumentException(
            "--where must be FIELD=VALUE with an event field other than type, time and data, not "
                + Refusal.quote(condition));
      }
      if (fields.put(field, parts[1]) != null) {
        throw new IllegalArgumentException(
            "the field " + field + " has two conditions; run one retraction for each value");
      }
    }
    return new RetractionConditions(
        types.stream().map(EventType::fromLabel).toList(),
        fields,
        parseTimeMillis("--arrived-from", arrivedFrom, zone),
        parseTimeMillis("--arrived-until", arrivedUntil, zone),
        null);
  }

  private static @Nullable Long parseTimeMillis(String flag, @Nullable String text, ZoneId zone) {
    Instant time = TimeOptionParser.parseTime(flag, text, zone);
    return time == null ? null : time.toEpochMilli();
  }
}
