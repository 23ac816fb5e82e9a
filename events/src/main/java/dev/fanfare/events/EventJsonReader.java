package dev.fanfare.events;

import com.fasterxml.jackson.core.JsonParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads many events as {@link EventJson#read} does, but with one Jackson parser, whose set-up
 * otherwise costs as much as parsing a small event. Not thread-safe.
 */
public final class EventJsonReader {
  /** The parser is replaced after this many bytes, which bounds its table of field names. */
  private static final int MAX_BYTES_PER_PARSER = 1 << 20;

  /** Jackson detects the encoding from the first four bytes. These make it select UTF-8. */
  private static final byte[] PREAMBLE = {' ', ' ', ' ', ' '};

  /** Supplies one record at a time, and ends where that record ends. */
  private static final class RecordStream extends ByteArrayInputStream {
    long suppliedBytes;

    RecordStream() {
      super(PREAMBLE);
      suppliedBytes = PREAMBLE.length;
    }

    void supply(byte[] record, int length) {
      buf = record;
      pos = 0;
      count = length;
      suppliedBytes += length;
    }
  }

  private final FieldOrderPredictor predictor = new FieldOrderPredictor();
  private RecordStream stream = new RecordStream();
  private @Nullable JsonParser parser;

  /** Parses {@code json}, or throws a {@link Refusal}. */
  public RawEvent read(byte[] json, LogFormat format) {
    RawEvent rawEvent = json.length > Limits.MAX_EVENT_BYTES ? null : tryRead(json, format);
    if (rawEvent == null) {
      // The shared parser is left in an unknown state. A parser of its own diagnoses the record.
      parser = null;
      return EventJson.read(json, format);
    }
    return rawEvent;
  }

  /** Returns null unless {@code json} is exactly one valid object in UTF-8. */
  private @Nullable RawEvent tryRead(byte[] json, LogFormat format) {
    int length = json.length;
    while (length > 0
        && (json[length - 1] == '\n' || json[length - 1] == '\r' || json[length - 1] == ' ')) {
      length--;
    }
    try {
      if (parser == null || stream.suppliedBytes > MAX_BYTES_PER_PARSER) {
        stream = new RecordStream();
        parser = EventJson.createParser(stream);
      }
      stream.supply(json, length);
      RawEvent rawEvent = EventJson.readObject(parser, format, predictor);
      return parser.currentLocation().getByteOffset() == stream.suppliedBytes ? rawEvent : null;
    } catch (IOException | Refusal | NumberFormatException invalid) {
      return null;
    }
  }
}
