package dev.fanfare.cli.replay.row;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fanfare.cli.replay.row.ColumnTracker.ColumnUsage;
import dev.fanfare.events.Code;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Refusal;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Parses a JSON object into a row. The column names are the object's keys, and paths such as {@code
 * items.0.sku} that lead into objects, arrays and strings that contain JSON.
 */
public final class JsonRowParser {
  /**
   * Allows deeper nesting than an event does, so that validation rejects such a row and parsing can
   * continue.
   */
  public static final ObjectMapper MAPPER = EventJson.createMapper(8 * Limits.MAX_NESTING_DEPTH);

  private final ColumnTracker columnTracker;
  private final boolean isEnclosing;

  /** An error that leaves the parser usable, and is reported after the whole value is consumed. */
  private @Nullable Refusal deferredError;

  public JsonRowParser(ColumnTracker columnTracker) {
    this(columnTracker, false);
  }

  /** Creates a parser; {@code isEnclosing} is as in {@link ColumnTracker#observeColumn}. */
  JsonRowParser(ColumnTracker columnTracker, boolean isEnclosing) {
    this.columnTracker = columnTracker;
    this.isEnclosing = isEnclosing;
  }

  /**
   * Consumes the JSON value that starts at the current token of {@code parser}, and returns its
   * row.
   */
  public Row readRow(JsonParser parser, RowPosition position) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      parser.skipChildren();
      return Row.ofMalformed(position, "an event must be a JSON object");
    }
    deferredError = null;
    @Nullable Object[] cells = new Object[columnTracker.getRegistry().getSlotCount()];
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      parser.nextToken();
      readValue(parser, key, cells);
    }
    Refusal error = pollError();
    return error == null ? new Row(position, cells) : new Row(position, error);
  }

  /**
   * Returns and clears the error of the values read since the last call, or null if there is none.
   */
  @Nullable Refusal pollError() {
    Refusal error = deferredError;
    deferredError = null;
    return error;
  }

  /** Consumes the value at the current token, whose path is {@code name}, into {@code cells}. */
  void readValue(JsonParser parser, String name, @Nullable Object[] cells) throws IOException {
    ColumnUsage usage = columnTracker.observeColumn(name, isEnclosing);
    JsonToken token = parser.currentToken();
    if (usage.isUnused() || token == JsonToken.VALUE_NULL) {
      if (token == JsonToken.START_ARRAY) {
        columnTracker.observeUnusedArray(name);
      }
      parser.skipChildren();
    } else if (usage.slot() == ColumnRegistry.NO_SLOT) {
      readChildren(parser, name, cells);
    } else {
      if (cells[usage.slot()] != null) {
        deferredError = new Refusal(Code.MALFORMED, Refusal.quote(name) + " is a duplicate key");
      }
      boolean isText = token == JsonToken.VALUE_STRING || token == JsonToken.VALUE_NUMBER_INT;
      Object cell = isText ? parser.getText() : parser.<JsonNode>readValueAsTree();
      cells[usage.slot()] = cell;
      if (usage.hasNestedColumns()) {
        readEmbeddedJson(cell.toString(), name, cells);
      }
    }
  }

  private void readChildren(JsonParser parser, String name, @Nullable Object[] cells)
      throws IOException {
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        readValue(parser, name + "." + key, cells);
      }
    } else if (parser.hasToken(JsonToken.START_ARRAY)) {
      for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
        if (index <= columnTracker.getRegistry().getMaxArrayIndex()) {
          readValue(parser, name + "." + index, cells);
        } else {
          parser.skipChildren();
        }
      }
    } else if (parser.hasToken(JsonToken.VALUE_STRING)) {
      readEmbeddedJson(parser.getText(), name, cells);
    }
  }

  /**
   * Reads the paths below {@code name} from the JSON object or array in {@code text}. Other text is
   * a scalar, below which every path is absent.
   */
  void readEmbeddedJson(String text, String name, @Nullable Object[] cells) {
    String json = text.strip();
    if (!json.startsWith("{") && !json.startsWith("[")) {
      return;
    }
    try (JsonParser parser = MAPPER.createParser(json)) {
      parser.nextToken();
      readChildren(parser, name, cells);
      if (parser.nextToken() != null) {
        deferredError =
            new Refusal(Code.MALFORMED, Refusal.quote(name) + " has more than one JSON value");
      }
    } catch (IOException | NumberFormatException e) {
      deferredError = toRejection(Refusal.quote(name), e);
    }
  }

  /** Converts the exception from parsing {@code subject}, such as "the line", to a rejection. */
  public static Refusal toRejection(String subject, Exception e) {
    return e instanceof StreamConstraintsException
        ? new Refusal(Code.TOO_LARGE, describeParseError(e))
        : new Refusal(Code.MALFORMED, subject + " is not JSON: " + describeParseError(e));
  }

  /**
   * Returns the message of {@code e} without Jackson's description of its input source and
   * settings.
   */
  public static String describeParseError(Exception e) {
    String message =
        e instanceof JsonProcessingException json ? json.getOriginalMessage() : "" + e.getMessage();
    return message.split(" \\([^(]*\\[Source|, from `|: enable `", 2)[0];
  }
}
