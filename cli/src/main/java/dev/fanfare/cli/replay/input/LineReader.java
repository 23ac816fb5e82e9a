package dev.fanfare.cli.replay.input;

import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Unusable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes a file, failing on invalid bytes, and provides it as lines or as a character stream. */
public final class LineReader extends Reader {
  /** Much larger than the event size limit, because a row may have unused columns. */
  public static final int MAX_ROW_CHARS = 1 << 20;

  private static final int BUFFER_CHARS = 256 * 1024;
  private static final char BOM = '\uFEFF';

  /**
   * A line without its terminator.
   *
   * @param terminated whether the line had a terminator; false only for the last line of a file
   * @param error the rejection of an oversized or truncated line, or null
   */
  public record InputLine(long number, String text, boolean terminated, @Nullable Refusal error) {}

  private final String name;
  private final Charset charset;
  private final DecompressingInputStream input;
  private final Reader decoder;
  private final Runnable beforeRead;
  private final char[] buffer = new char[BUFFER_CHARS];
  private int position;
  private int limit;
  private long lineCount;
  private long rowChars;
  private boolean eof;
  private boolean truncated;
  private boolean compressedDataTruncated;

  /** Whether the last line ended with CR, so that a following LF belongs to its terminator. */
  private boolean afterCarriageReturn;

  /**
   * Creates a reader of {@code input}.
   *
   * @param beforeRead is called before each read of {@code input}, which may block
   */
  public LineReader(
      String name, DecompressingInputStream input, Charset charset, Runnable beforeRead)
      throws IOException {
    this.name = name;
    this.charset = charset;
    this.input = input;
    this.beforeRead = beforeRead;
    decoder = new InputStreamReader(input, charset.newDecoder());
    while (limit < 2 && !eof) {
      decodeMore();
    }
    // ASCII text in UTF-16 is also valid UTF-8, in which every second character is NUL.
    if (limit > 1 && (buffer[0] == 0 || buffer[1] == 0)) {
      throw createEncodingException();
    }
    position = limit > 0 && buffer[0] == BOM ? 1 : 0;
  }

  public String getName() {
    return name;
  }

  /**
   * Reads ahead once. Returns false without reading if the buffer is full or the input has ended.
   */
  public boolean bufferMore() throws IOException {
    if (position > 0) {
      System.arraycopy(buffer, position, buffer, 0, limit - position);
      limit -= position;
      position = 0;
    }
    if (eof || limit >= buffer.length - 1) {
      return false;
    }
    decodeMore();
    return true;
  }

  /**
   * Returns up to {@code maxLines} buffered lines without consuming them. Never blocks.
   *
   * @param completeOnly whether to omit a last line whose terminator is not buffered
   */
  public List<String> peekLines(int maxLines, boolean completeOnly) {
    int start =
        afterCarriageReturn && position < limit && buffer[position] == '\n'
            ? position + 1
            : position;
    int end = limit;
    while (completeOnly && end > start && buffer[end - 1] != '\n' && buffer[end - 1] != '\r') {
      end--;
    }
    return new String(buffer, start, end - start).lines().limit(maxLines).toList();
  }

  /** Returns the next line, terminated by LF, CRLF or CR, or null at EOF. */
  public @Nullable InputLine readLine() throws IOException {
    return readLine('\r');
  }

  /** Like {@link #readLine()}, but only LF terminates a line; the text includes any CR. */
  public @Nullable InputLine readLineUntilLineFeed() throws IOException {
    return readLine('\n');
  }

  private @Nullable InputLine readLine(char otherTerminator) throws IOException {
    skipPendingLineFeed();
    // In concatenated files, any line may start with a BOM.
    skipIf(BOM);
    if (!hasMore()) {
      return truncated ? createLastLine("") : null;
    }
    StringBuilder prefix = null;
    do {
      int start = position;
      int end = start;
      while (end < limit && buffer[end] != '\n' && buffer[end] != otherTerminator) {
        end++;
      }
      position = end;
      if (prefix != null || end == limit) {
        prefix = prefix == null ? new StringBuilder() : prefix;
        prefix.append(buffer, start, Math.min(end - start, MAX_ROW_CHARS + 1 - prefix.length()));
      }
      if (end < limit) {
        String text = prefix == null ? new String(buffer, start, end - start) : prefix.toString();
        lineCount++;
        afterCarriageReturn = buffer[position++] == '\r';
        return new InputLine(lineCount, text, true, checkLineLength(text));
      }
    } while (hasMore());
    return createLastLine(String.valueOf(prefix));
  }

  private InputLine createLastLine(String text) {
    Refusal error = checkLineLength(text);
    if (truncated) {
      truncated = false;
      String cause =
          compressedDataTruncated ? "" : " inside a character, or needs another --encoding";
      error = new Refusal(Code.MALFORMED, "the last line is cut off" + cause);
    }
    return new InputLine(++lineCount, text, false, error);
  }

  /**
   * Returns the rejection of {@code text} if it exceeds {@link #MAX_ROW_CHARS}, and otherwise null.
   */
  public static @Nullable Refusal checkLineLength(CharSequence text) {
    return text.length() <= MAX_ROW_CHARS
        ? null
        : new Refusal(Code.TOO_LARGE, "the line is longer than " + MAX_ROW_CHARS + " characters");
  }

  /**
   * Resets the row length counter. Callers of {@link #read} call this before each row, which bounds
   * the memory of a row.
   */
  public void startRow() {
    rowChars = 0;
  }

  @Override
  public int read(char[] destination, int offset, int length) throws IOException {
    if (rowChars > MAX_ROW_CHARS + length) {
      throw new IOException("an item is longer than " + MAX_ROW_CHARS + " characters");
    }
    skipPendingLineFeed();
    if (!hasMore()) {
      return -1;
    }
    int count = Math.min(length, limit - position);
    System.arraycopy(buffer, position, destination, offset, count);
    position += count;
    rowChars += count;
    return count;
  }

  /** Throws {@link Unusable} if all text was consumed and the compressed data was truncated. */
  public void checkNotTruncated() {
    if (compressedDataTruncated && position == limit) {
      throw new Unusable(
          name + " is truncated: its compressed data ends early; replay a complete copy");
    }
  }

  private void skipPendingLineFeed() throws IOException {
    if (afterCarriageReturn) {
      afterCarriageReturn = false;
      skipIf('\n');
    }
  }

  private void skipIf(char expected) throws IOException {
    if (hasMore() && buffer[position] == expected) {
      position++;
    }
  }

  private boolean hasMore() throws IOException {
    while (position == limit && !eof) {
      position = 0;
      limit = 0;
      decodeMore();
    }
    return position < limit;
  }

  private void decodeMore() throws IOException {
    beforeRead.run();
    try {
      int count = decoder.read(buffer, limit, buffer.length - limit);
      eof = count < 0;
      limit += Math.max(count, 0);
    } catch (CharacterCodingException e) {
      if (!input.isAtEof()) {
        throw createEncodingException();
      }
      eof = true;
      truncated = true;
    } catch (EOFException e) {
      eof = true;
      truncated = true;
      compressedDataTruncated = true;
    }
  }

  private Unusable createEncodingException() {
    long decodedLineCount =
        lineCount + new String(buffer, 0, limit).chars().filter(c -> c == '\n').count();
    String location =
        decodedLineCount > 0 && buffer[0] != 0 && buffer[1] != 0
            ? " after line " + decodedLineCount
            : "";
    return new Unusable(
        ("%s is not %s text%s; give its --encoding (such as windows-1252, GB18030 or UTF-16), or"
                + " save it as CSV or JSON in UTF-8")
            .formatted(name, charset, location));
  }

  @Override
  public void close() throws IOException {
    decoder.close();
  }
}
