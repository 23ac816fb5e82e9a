package dev.fanfare.gateway.http;

import dev.fanfare.query.http.ProblemException;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/**
 * A request body in memory. It acquires budget as bytes arrive, never on the basis of
 * Content-Length.
 */
public final class RequestBody {
  private static final int GZIP_BUFFER_BYTES = 16 * 1024;

  private final RequestMemoryBudget.Reservation reservation;
  private final int maxBytes;
  private byte[] bytes = new byte[0];
  private int length;

  RequestBody(RequestMemoryBudget.Reservation reservation, int maxBytes) {
    this.reservation = reservation;
    this.maxBytes = maxBytes;
  }

  static ProblemException createTooLargeProblem(int maxBytes) {
    return new ProblemException(
        413, "too_large", "the body exceeds " + maxBytes + " bytes, counted after decompression");
  }

  /** Returns the backing array. The body is its first {@link #getLength} bytes. */
  public byte[] getArray() {
    return bytes;
  }

  public int getLength() {
    return length;
  }

  public byte[] toBytes() {
    return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
  }

  public RequestMemoryBudget.Reservation getReservation() {
    return reservation;
  }

  /**
   * Appends {@code chunk}. The array's capacity stays within {@code expectedBytes} as long as the
   * content does.
   */
  void append(Buffer chunk, long expectedBytes) {
    ensureCapacity(chunk.length(), expectedBytes);
    chunk.getBytes(bytes, length);
    length += chunk.length();
  }

  private void ensureCapacity(int additionalBytes, long expectedBytes) {
    long requiredBytes = (long) length + additionalBytes;
    if (requiredBytes > maxBytes) {
      throw createTooLargeProblem(maxBytes);
    } else if (requiredBytes > bytes.length) {
      long doubled =
          Math.min(2L * bytes.length, expectedBytes >= requiredBytes ? expectedBytes : maxBytes);
      int capacity = (int) Math.max(requiredBytes, doubled);
      reservation.acquire(capacity - bytes.length);
      bytes = Arrays.copyOf(bytes, capacity);
    }
  }

  /** Detects gzip by its magic number. No JSON starts with it, so Content-Encoding is optional. */
  boolean isGzip() {
    return length >= 2 && bytes[0] == (byte) 0x1f && bytes[1] == (byte) 0x8b;
  }

  void inflate() {
    byte[] compressed = bytes;
    InputStream source = new ByteArrayInputStream(compressed, 0, length);
    bytes = new byte[0];
    length = 0;
    byte[] chunk = new byte[GZIP_BUFFER_BYTES];
    try (InputStream in = new GZIPInputStream(source, GZIP_BUFFER_BYTES)) {
      for (int read = in.read(chunk); read >= 0; read = in.read(chunk)) {
        ensureCapacity(read, maxBytes);
        System.arraycopy(chunk, 0, bytes, length, read);
        length += read;
      }
    } catch (IOException e) {
      throw new ProblemException(
          400, "malformed", "the gzip data is corrupt or truncated; with curl, use --data-binary");
    }
    reservation.release(compressed.length);
  }

  /** Replaces the body with {@code content}, such as the decoded part of a form. */
  void replaceContent(byte[] content) {
    bytes = content;
    length = content.length;
  }

  /**
   * Releases the budget and drops the array, because a connection references its last request, and
   * so this object, until the next request.
   */
  void release() {
    replaceContent(new byte[0]);
    reservation.releaseAll();
  }
}
