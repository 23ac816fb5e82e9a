package dev.fanfare.cli.replay.mapping;

import com.fasterxml.jackson.core.JsonParser;
import dev.fanfare.cli.replay.row.ColumnTracker;
import dev.fanfare.cli.replay.row.JsonRowParser;
import dev.fanfare.cli.replay.row.Row;
import dev.fanfare.cli.replay.row.RowPosition;
import dev.fanfare.events.Code;
import dev.fanfare.events.Event;
import dev.fanfare.events.Refusal;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Applies a {@link MappingRule} to independent JSON records, such as the values of a Kafka topic.
 * The caller supplies the id and time of a record that has none. It is not thread-safe.
 */
public final class JsonRecordMapper {
  private static final RowPosition RECORD_POSITION = RowPosition.ofLine(1);

  private final RowMapper rowMapper;
  private final JsonRowParser rowParser;

  /**
   * Throws IllegalArgumentException if {@code rule} is invalid for any input.
   *
   * @param zone the zone of times that specify none, unless {@code rule} has one
   */
  public JsonRecordMapper(MappingRule rule, ZoneId zone) {
    rowMapper = new RowMapper(rule, zone, true, false);
    rowParser = new JsonRowParser(new ColumnTracker(rowMapper.getColumnRegistry()));
  }

  /**
   * Maps the JSON object at the current token of {@code parser}, and consumes it. Create {@code
   * parser} with {@link JsonRowParser#MAPPER}, which preserves the precision of numbers.
   *
   * @return the event, or null if --where excludes the record
   * @throws Refusal if the record is invalid
   */
  public @Nullable Event mapValue(JsonParser parser, String defaultId, Instant defaultTime) {
    try {
      return mapRow(rowParser.readRow(parser, RECORD_POSITION), defaultId, defaultTime);
    } catch (IOException | NumberFormatException e) {
      throw JsonRowParser.toRejection("the record", e);
    }
  }

  /**
   * Like {@link #mapValue}, for a record that is exactly one JSON object, from {@code offset} on.
   */
  public @Nullable Event mapRecord(byte[] json, int offset, String defaultId, Instant defaultTime) {
    try (JsonParser parser =
        JsonRowParser.MAPPER.createParser(json, offset, json.length - offset)) {
      parser.nextToken();
      Row row = rowParser.readRow(parser, RECORD_POSITION);
      if (row.getError() == null && parser.nextToken() != null) {
        throw new Refusal(Code.MALFORMED, "the record has more than one JSON value");
      }
      return mapRow(row, defaultId, defaultTime);
    } catch (IOException | NumberFormatException e) {
      throw JsonRowParser.toRejection("the record", e);
    }
  }

  private @Nullable Event mapRow(Row row, String defaultId, Instant defaultTime) {
    Event event = rowMapper.mapRow(row, false, (action, sourceTexts, time) -> defaultId);
    return event == null || event.time() != null ? event : event.at(defaultTime);
  }
}
