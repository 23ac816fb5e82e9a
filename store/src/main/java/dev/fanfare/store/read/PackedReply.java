package dev.fanfare.store.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;

/**
 * Parses a script reply that packs many values into one string, which spares the Redis client a
 * callback and an object per value. Line feeds separate lines, and tabs the values of a line. Names
 * contain no control characters.
 */
public final class PackedReply {
  private final byte[] bytes;
  private int offset;

  public PackedReply(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Reads the next line as one integer. */
  public long readLongLine() {
    long value = readLong();
    offset++;
    return value;
  }

  /** Reads the next line as names. */
  public List<String> readNamesLine() {
    List<String> names = new ArrayList<>();
    while (hasValue()) {
      names.add(readString());
    }
    offset++;
    return names;
  }

  /** Reads the next line as members that alternate with their scores. */
  public List<ScoredMember> readScoredLine() {
    List<ScoredMember> entries = new ArrayList<>();
    while (hasValue()) {
      String member = readString();
      entries.add(new ScoredMember(readLong(), member));
    }
    offset++;
    return entries;
  }

  private boolean hasValue() {
    return offset < bytes.length && bytes[offset] != '\n';
  }

  private long readLong() {
    String text = readString();
    // Redis may format a large score in exponent notation.
    return text.indexOf('e') < 0 ? Long.parseLong(text) : (long) Double.parseDouble(text);
  }

  private String readString() {
    int start = offset;
    while (hasValue() && bytes[offset] != '\t') {
      offset++;
    }
    String value = new String(bytes, start, offset - start, UTF_8);
    if (hasValue()) {
      offset++;
    }
    return value;
  }
}
