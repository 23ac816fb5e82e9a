package dev.fanfare.events;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the field names of JSON events. A sender writes its fields in a fixed order, so the name
 * that followed the previous field last time is compared first, which is faster than a lookup. Not
 * thread-safe.
 */
final class FieldOrderPredictor {
  private static final Field[] FIELDS = Field.values();

  /** By the ordinal of a field, its latest successor. The last element is for the first field. */
  private final @Nullable Field[] successors = new Field[FIELDS.length + 1];

  /**
   * Advances {@code parser} to the next field name or to the end of the object.
   *
   * @param previous the previous known field of the object, or null if there is none
   * @return null at the end of the object, and for an unknown name
   */
  @Nullable Field readFieldName(JsonParser parser, @Nullable Field previous) throws IOException {
    int index = previous == null ? FIELDS.length : previous.ordinal();
    Field expected = successors[index];
    if (expected == null) {
      parser.nextToken();
    } else if (parser.nextFieldName(expected.getJsonName())) {
      return expected;
    }
    if (!parser.hasToken(JsonToken.FIELD_NAME)) {
      return null;
    }
    successors[index] = Field.fromLabel(parser.currentName());
    return successors[index];
  }
}
