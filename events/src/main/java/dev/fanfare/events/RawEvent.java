package dev.fanfare.events;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The unvalidated fields of one event. JSON, CloudEvents and file rows are all converted to an
 * {@link Event} through this class.
 */
public final class RawEvent {
  private static final Field[] FIELDS = Field.values();
  private static final int MAX_NUMBER_CHARS = 64;

  /**
   * Indexed by field ordinal. Strings and integers are stored as text, other values as JsonNode.
   * The time may be a Long.
   */
  private final @Nullable Object[] values = new Object[FIELDS.length];

  private final LogFormat format;
  private @Nullable List<String> unknownFields;
  private @Nullable EventType type;
  private long consumedFieldMask;

  public RawEvent() {
    this(LogFormat.CURRENT);
  }

  /** Creates an event that is validated as {@code format} defines: newer fields are ignored. */
  public RawEvent(LogFormat format) {
    this.format = format;
  }

  public LogFormat getFormat() {
    return format;
  }

  /**
   * Sets {@code field} from text, such as a CSV cell. Arrays and objects may be passed as JSON
   * text.
   */
  public void set(Field field, @Nullable String text) {
    values[field.ordinal()] = text;
  }

  public void set(Field field, JsonNode value) {
    boolean storeAsText = value.isTextual() || value.isIntegralNumber();
    values[field.ordinal()] = value.isNull() ? null : storeAsText ? value.asText() : value;
  }

  /**
   * Sets the time from a JSON integer of 13 characters, which saves formatting and parsing it as
   * text.
   */
  void setTime(long number) {
    values[Field.TIME.ordinal()] = number;
  }

  /** Records a field name that no event type defines, for {@link #listIgnoredFields}. */
  public void addUnknownField(String fieldName) {
    if (unknownFields == null) {
      unknownFields = new ArrayList<>();
    }
    unknownFields.add(fieldName);
  }

  public boolean has(Field field) {
    return values[field.ordinal()] != null;
  }

  /** Returns the text of {@code field}, its JSON if it is not text, or null if it is absent. */
  public @Nullable String get(Field field) {
    return Objects.toString(values[field.ordinal()], null);
  }

  /**
   * Validates the fields and returns the event.
   *
   * @param zone the time zone of a timestamp that has no offset
   * @throws Refusal if a field is missing or invalid
   */
  public Event toEvent(ZoneId zone) {
    type = null;
    type = EventType.fromLabel(readRequiredName(Field.TYPE), format);
    Action action = type.readAction(this);
    if (consumeValue(Field.TIME) instanceof Long millis && millis > 0) {
      return new Event(action, readName(Field.ID), Instant.ofEpochMilli(millis));
    }
    String time = readTime();
    return new Event(
        action,
        readName(Field.ID),
        time == null ? null : TimestampParser.parse(time, zone, format));
  }

  /** Returns true if the input had an unknown field named {@code fieldName}. */
  public boolean hasUnknownField(String fieldName) {
    return unknownFields != null && unknownFields.contains(fieldName);
  }

  /** Returns the names of the input fields that {@link #toEvent} did not read. */
  public List<String> listIgnoredFields() {
    List<String> ignored =
        unknownFields == null ? new ArrayList<>() : new ArrayList<>(unknownFields);
    for (Field field : FIELDS) {
      if (has(field) && (consumedFieldMask & 1L << field.ordinal()) == 0) {
        ignored.add(field.toString());
      }
    }
    return ignored;
  }

  String readRequiredName(Field field) {
    return requirePresent(field, readName(field));
  }

  String readRequiredNameWithFallback(Field field, Field fallbackField) {
    return readRequiredName(has(field) || !has(fallbackField) ? field : fallbackField);
  }

  String readNameOrDefault(Field field, String defaultValue) {
    return Objects.requireNonNullElse(readName(field), defaultValue);
  }

  @Nullable String readName(Field field) {
    Object value = consumeValue(field);
    if (value instanceof JsonNode) {
      throw createTypeError(field, "a string or an integer", value);
    }
    return (String) value;
  }

  @Nullable String readText(Field field) {
    Object value = consumeValue(field);
    if (value instanceof JsonNode node && node.isContainerNode()) {
      throw createTypeError(field, "a string", value);
    }
    return Objects.toString(value, null);
  }

  /**
   * Reads the time field. Scientific notation is accepted in a JSON number, since serializers write
   * doubles as 1.7145558E9, but not in a string, where it indicates rounding by a spreadsheet.
   */
  private @Nullable String readTime() {
    if (consumeValue(Field.TIME) instanceof JsonNode number && number.isBigDecimal()) {
      BigDecimal epoch = number.decimalValue();
      if (Math.abs((long) epoch.scale()) <= MAX_NUMBER_CHARS) {
        return epoch.toPlainString();
      }
    }
    return readText(Field.TIME);
  }

  /** Reads a title or content, in which only {@link LogFormat#V1} rejects an unpaired surrogate. */
  @Nullable String readPostText(Field field) {
    String text = readText(field);
    if (!format.includes(LogFormat.V2)) {
      FieldValidator.validateText(field, text);
    }
    return text;
  }

  @Nullable TextFormat readTextFormat() {
    String label = readText(Field.FORMAT);
    return label == null ? null : TextFormat.fromLabel(label);
  }

  long readRequiredLong(Field field) {
    return requirePresent(field, readLong(field));
  }

  long readLongOrDefault(Field field, long defaultValue) {
    Long number = readLong(field);
    return number == null ? defaultValue : number;
  }

  @Nullable Long readLong(Field field) {
    Object value = consumeValue(field);
    if (value == null) {
      return null;
    }
    String text = value.toString().strip();
    // "1.000" is ambiguous: it means 1 or 1000, depending on the locale.
    if (value instanceof String && text.endsWith(".000")) {
      throw createTypeError(field, "an integer with no thousands separator", value);
    }
    try {
      if (FieldValidator.isDigits(text)) {
        return Long.valueOf(text);
      }
      if (text.length() <= MAX_NUMBER_CHARS) {
        return new BigDecimal(text).longValueExact();
      }
    } catch (NumberFormatException | ArithmeticException notInteger) {
      // Falls through to the same rejection as a number longer than MAX_NUMBER_CHARS.
    }
    throw createTypeError(field, "an integer that fits in 64 bits", value);
  }

  boolean readBoolean(Field field) {
    String text = readText(field);
    if (text == null || text.equalsIgnoreCase("false") || text.equals("0")) {
      return false;
    }
    if (text.equalsIgnoreCase("true") || text.equals("1")) {
      return true;
    }
    throw createTypeError(field, "true or false", text);
  }

  @Nullable List<String> readNameList(Field field) {
    JsonNode list = readJsonTree(field);
    if (list == null) {
      return null;
    }
    if (!list.isArray()
        || !list.valueStream().allMatch(n -> n.isTextual() || n.isIntegralNumber())) {
      throw createTypeError(field, "a JSON array of names", list);
    }
    return list.valueStream().map(JsonNode::asText).toList();
  }

  @Nullable ObjectNode readObject(Field field) {
    JsonNode object = readJsonTree(field);
    if (object != null && !object.isObject()) {
      throw createTypeError(field, "a JSON object", object);
    }
    if (object != null) {
      validateDecimals(field, object);
    }
    return (ObjectNode) object;
  }

  private @Nullable JsonNode readJsonTree(Field field) {
    Object value = consumeValue(field);
    if (value instanceof String text) {
      return EventJson.parseNestedJson(text).orElseGet(() -> TextNode.valueOf(text));
    }
    return (JsonNode) value;
  }

  private @Nullable Object consumeValue(Field field) {
    if (!format.includes(field.getFirstFormat())) {
      return null;
    }
    consumedFieldMask |= 1L << field.ordinal();
    return values[field.ordinal()];
  }

  private <T> T requirePresent(Field field, @Nullable T value) {
    if (value == null) {
      String subject = type == null ? "an event" : type.toString();
      throw new Refusal(Code.MISSING_FIELD, subject + " needs \"" + field + "\"");
    }
    return value;
  }

  private static Refusal createTypeError(Field field, String expectedType, Object value) {
    String text = value instanceof TextNode node ? node.asText() : value.toString();
    return Refusal.ofInvalidField(
        field, "must be " + expectedType + ", not " + Refusal.quote(text));
  }

  /**
   * Rejects a decimal whose serialized form does not parse, because serialization normalizes its
   * exponent or adds digits. Such a value could be stored but not read.
   */
  private static void validateDecimals(Field field, JsonNode node) {
    for (JsonNode child : node) {
      validateDecimals(field, child);
    }
    if (node.isBigDecimal()) {
      BigDecimal number = node.decimalValue();
      boolean isSmall =
          number.precision() <= MAX_NUMBER_CHARS
              && Math.abs((long) number.scale()) <= Short.MAX_VALUE;
      if (!isSmall && EventJson.parseNestedJson(number.toString()).isEmpty()) {
        throw new Refusal(
            Code.MALFORMED,
            "\"%s\" has the number %s, whose exponent or digit count is out of range; send it as a string"
                .formatted(field, Refusal.quote(number.toString())));
      }
    }
  }
}
