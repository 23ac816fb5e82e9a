package dev.fanfare.gateway.ingest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.fanfare.events.Limits;
import dev.fanfare.query.http.ProblemException;
import java.io.IOException;
import java.util.Arrays;

/**
 * Finds the byte range (frame) of each event in a body: a JSON array, JSON Lines, or concatenated
 * objects, indented or not.
 *
 * <p>Jackson finds the end of each value. Where it fails, the frame is the rest of the line and its
 * continuation lines, so that the other events can still be parsed.
 */
final class JsonFrameSplitter {
  private static final int MAX_NESTING_DEPTH = 1000;

  /** More lenient than the event parser, so that an event past a limit still has an exact frame. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_NESTING_DEPTH)
                  .maxNumberLength(Limits.MAX_EVENT_BYTES)
                  .maxNameLength(Limits.MAX_EVENT_BYTES)
                  .build())
          .build();

  private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final String BLANKS = " \t";
  private static final String LINE_BREAKS = "\r\n";

  /** Includes the record separator of RFC 7464, which {@code jq --seq} writes. */
  private static final String INLINE_SEPARATORS = " \t,\u001E";

  private final byte[] bytes;
  private final int length;
  private final boolean isArray;
  private int[] bounds = new int[2];
  private int frameCount;
  private int position;

  /**
   * The furthest offset that a parser has reached. After a syntax error, a value that starts before
   * it is parsed only within its line, which keeps the total time linear.
   */
  private int parsedOffset;

  /** The end of the last line to which a parser was limited. */
  private int lineEnd;

  /**
   * Splits the first {@code length} bytes. Throws {@link ProblemException} if the entire body is
   * malformed or has too many events.
   */
  JsonFrameSplitter(byte[] bytes, int length) {
    this.bytes = bytes;
    this.length = length;
    // UTF-16 and UTF-32 have a zero byte in their first character, with a BOM or without.
    for (int i = 0; i < Math.min(length, 4); i++) {
      if (bytes[i] == 0) {
        throw createMalformedProblem(
            "the body is not UTF-8; if it is UTF-16, save it again as UTF-8");
      }
    }
    if (!skipSeparators()) {
      throw createMalformedProblem(
          "the body is empty; send an event, an array of events or JSON Lines");
    }
    isArray = bytes[position] == '[';
    boolean inArray = false;
    do {
      if (isArray && bytes[position] == (inArray ? ']' : '[')) {
        inArray = !inArray;
        position++;
      } else {
        int end = inArray ? findElementEnd() : findObjectEnd();
        addFrame(end > position ? end : findMalformedEnd());
      }
    } while (skipSeparators());
    if (inArray) {
      throw createMalformedProblem(
          "the array is unterminated: it is truncated, or is not JSON at or before index "
              + Math.max(0, frameCount - 1));
    }
  }

  int getFrameCount() {
    return frameCount;
  }

  int getFrameOffset(int frameIndex) {
    return bounds[2 * frameIndex];
  }

  int getFrameLength(int frameIndex) {
    return bounds[2 * frameIndex + 1] - bounds[2 * frameIndex];
  }

  boolean isArray() {
    return isArray;
  }

  /** Returns the end of the array element at {@link #position}, or -1 if it is malformed. */
  private int findElementEnd() {
    // Jackson rejects a comma after a root-level number.
    return isAnyOf(position, "{[\"") ? parseValue() : findAnyOf(position, ",]\r\n");
  }

  /** Returns the end of the top-level object at {@link #position}, or -1 if it is malformed. */
  private int findObjectEnd() {
    if (bytes[position] != '{') {
      return -1;
    }
    // A line with one opening brace that ends with a closing one is at most one event.
    int end = position + 1;
    while (end < length && bytes[end] != '{' && bytes[end] != '\n' && bytes[end] != '\r') {
      end++;
    }
    if (bytes[end - 1] == '}' && !isAnyOf(end, "{")) {
      return end;
    }
    end = parseValue();
    // Text after the object may be fields that follow a premature closing brace.
    int next = end < 0 ? length : skipAnyOf(end, INLINE_SEPARATORS);
    return next == length || isAnyOf(next, "{\r\n") || isBom(next) ? end : -1;
  }

  /** Returns the end of the JSON value at {@link #position}, or -1 if it has a syntax error. */
  private int parseValue() {
    if (position >= lineEnd && position < parsedOffset) {
      lineEnd = findAnyOf(position, LINE_BREAKS);
    }
    int parseLimit = position < parsedOffset ? lineEnd : length;
    try (JsonParser parser = JSON.createParser(bytes, position, parseLimit - position)) {
      try {
        parser.nextToken();
        parser.skipChildren().finishToken();
        return position + (int) parser.currentLocation().getByteOffset();
      } finally {
        parsedOffset =
            Math.max(parsedOffset, position + (int) parser.currentLocation().getByteOffset());
      }
    } catch (IOException notJson) {
      return -1;
    }
  }

  /** Returns the end of the current line and of the following lines that continue its value. */
  private int findMalformedEnd() {
    int lineStart = position;
    while (lineStart > 0 && !isAnyOf(lineStart - 1, LINE_BREAKS)) {
      lineStart--;
    }
    int indent = skipAnyOf(lineStart, BLANKS) - lineStart;
    int end = findAnyOf(position, LINE_BREAKS);
    while (true) {
      lineStart = skipAnyOf(end, LINE_BREAKS);
      int textStart = skipAnyOf(lineStart, BLANKS);
      boolean isNested = textStart - lineStart > indent;
      boolean isContinuation =
          isAnyOf(textStart, "{")
              ? isNested && isAnyOf(end - 1, "[,:")
              : isNested || isAnyOf(textStart, "\"}");
      if (!isContinuation) {
        return end;
      }
      end = findAnyOf(textStart, LINE_BREAKS);
    }
  }

  /**
   * Advances past white space, commas, byte order marks and record separators. Returns false at the
   * end of the body.
   */
  private boolean skipSeparators() {
    while (isAnyOf(position, LINE_BREAKS + INLINE_SEPARATORS) || isBom(position)) {
      position += isBom(position) ? BOM.length : 1;
    }
    return position < length;
  }

  private boolean isBom(int offset) {
    return offset + BOM.length <= length
        && bytes[offset] == BOM[0]
        && Arrays.equals(bytes, offset, offset + BOM.length, BOM, 0, BOM.length);
  }

  private boolean isAnyOf(int offset, String characters) {
    return offset < length && characters.indexOf(bytes[offset] & 0xFF) >= 0;
  }

  private int findAnyOf(int from, String characters) {
    int offset = from;
    while (offset < length && !isAnyOf(offset, characters)) {
      offset++;
    }
    return offset;
  }

  private int skipAnyOf(int from, String characters) {
    int offset = from;
    while (isAnyOf(offset, characters)) {
      offset++;
    }
    return offset;
  }

  /** Adds the frame from {@link #position} to {@code end}, and advances past it. */
  private void addFrame(int end) {
    if (frameCount == Limits.MAX_EVENTS_PER_REQUEST) {
      throw new ProblemException(
          413,
          "too_large",
          "a request may contain at most " + Limits.MAX_EVENTS_PER_REQUEST + " events");
    } else if (2 * frameCount == bounds.length) {
      bounds = Arrays.copyOf(bounds, 4 * bounds.length);
    }
    bounds[2 * frameCount] = position;
    bounds[2 * frameCount + 1] = end;
    frameCount++;
    position = end;
  }

  private static ProblemException createMalformedProblem(String detail) {
    return new ProblemException(400, "malformed", detail);
  }
}
