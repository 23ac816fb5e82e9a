package dev.fanfare.bench.baselines;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;

/** A reusable list of Redis command arguments, encoded as RESP bulk strings. */
public final class RespArguments {
  private final FastByteArrayOutputStream bytes = new FastByteArrayOutputStream();
  private final byte[] digits = new byte[10];
  private int count;

  public RespArguments add(byte[] value, int length) {
    count++;
    writeHeader(bytes, '$', length);
    bytes.write(value, 0, length);
    writeTerminator(bytes);
    return this;
  }

  public RespArguments add(String text) {
    byte[] value = text.getBytes(UTF_8);
    return add(value, value.length);
  }

  public RespArguments add(long number) {
    return add(Long.toString(number));
  }

  /** Moves all of {@code other} to the end of this list. */
  void moveFrom(RespArguments other) {
    count += other.count;
    other.drainBytes(bytes);
  }

  int size() {
    return count;
  }

  /** Writes these arguments to {@code output} as one command, and clears the list. */
  public void drainAsCommand(FastByteArrayOutputStream output) {
    writeHeader(output, '*', count);
    drainBytes(output);
  }

  private void drainBytes(FastByteArrayOutputStream output) {
    output.write(bytes.array, 0, bytes.length);
    bytes.reset();
    count = 0;
  }

  private void writeHeader(FastByteArrayOutputStream output, char type, int length) {
    output.write(type);
    int start = digits.length;
    do {
      digits[--start] = (byte) ('0' + length % 10);
      length /= 10;
    } while (length > 0);
    output.write(digits, start, digits.length - start);
    writeTerminator(output);
  }

  private static void writeTerminator(FastByteArrayOutputStream output) {
    output.write('\r');
    output.write('\n');
  }
}
