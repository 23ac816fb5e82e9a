package dev.fanfare.cli.replay.input;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.function.LongConsumer;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/**
 * Reads a file, and decompresses it if it starts with the magic number of gzip, zstd, bzip2, xz or
 * zip, regardless of its name. Fails if the data expands beyond the limit.
 */
public final class DecompressingInputStream extends FilterInputStream {
  private static final Set<String> COMPRESSORS =
      Set.of(
          CompressorStreamFactory.GZIP,
          CompressorStreamFactory.ZSTANDARD,
          CompressorStreamFactory.BZIP2,
          CompressorStreamFactory.XZ);
  private static final int BUFFER_BYTES = 64 * 1024;
  private static final int SIGNATURE_BYTES = 12;

  /** {@code xz -9} needs 65 MiB. */
  private static final int MAX_DECODER_KIB = 80 * 1024;

  /** The output may be this size plus {@link #MAX_EXPANSION_RATIO} times the input. */
  private static final long EXPANSION_ALLOWANCE_BYTES = 64L << 20;

  private static final int MAX_EXPANSION_RATIO = 500;

  /** {@link #checkExpansion} reads at least this much, and goes on while the ratio is higher. */
  private static final int PROBE_BYTES = 1 << 20;

  private static final int PROBE_RATIO = 100;

  private final CountingInputStream compressedInput;
  private long outputBytes;
  private boolean eof;

  /**
   * Opens {@code input}.
   *
   * @param progressCallback receives the byte count of each read, before decompression
   */
  public static DecompressingInputStream open(InputFile input, LongConsumer progressCallback)
      throws IOException {
    InputStream file = new BufferedInputStream(input.openStream(), BUFFER_BYTES);
    try {
      byte[] signature = peekSignature(file);
      CountingInputStream counted = new CountingInputStream(file, progressCallback);
      return new DecompressingInputStream(
          ZipEntryInputStream.hasZipSignature(signature)
              ? ZipEntryInputStream.open(counted, input)
              : decompress(counted, signature),
          counted);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /**
   * Stops at a line feed, which no magic number contains, so that a short row in a pipe does not
   * block.
   */
  private static byte[] peekSignature(InputStream file) throws IOException {
    ByteArrayOutputStream signature = new ByteArrayOutputStream();
    file.mark(SIGNATURE_BYTES + 1);
    for (int b = file.read();
        b >= 0 && b != '\n' && signature.size() < SIGNATURE_BYTES;
        b = file.read()) {
      signature.write(b);
    }
    file.reset();
    return signature.toByteArray();
  }

  private static InputStream decompress(InputStream file, byte[] signature) throws IOException {
    String compressor;
    try {
      compressor = CompressorStreamFactory.detect(new ByteArrayInputStream(signature));
    } catch (CompressorException uncompressed) {
      return file;
    }
    // The signatures of other compressors are short enough to match text.
    return COMPRESSORS.contains(compressor)
        ? new CompressorStreamFactory(true, MAX_DECODER_KIB)
            .createCompressorInputStream(compressor, file)
        : file;
  }

  private DecompressingInputStream(InputStream in, CountingInputStream compressedInput) {
    super(in);
    this.compressedInput = compressedInput;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = in.read(buffer, offset, length);
    eof = count < 0;
    outputBytes += Math.max(count, 0);
    if (exceedsExpansionLimit()) {
      throw new IOException(
          "it expands more than %d times, like a decompression bomb; if that is expected, decompress it and replay the result"
              .formatted(MAX_EXPANSION_RATIO));
    }
    return count;
  }

  private boolean exceedsExpansionLimit() {
    return outputBytes
        > EXPANSION_ALLOWANCE_BYTES + MAX_EXPANSION_RATIO * compressedInput.byteCount;
  }

  /**
   * Discards output for as long as the data is unusually compressible, so that a decompression bomb
   * fails before any of its rows is parsed.
   */
  public void checkExpansion() throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    try {
      while (!eof
          && (outputBytes < PROBE_BYTES || outputBytes > PROBE_RATIO * compressedInput.byteCount)) {
        var unused = read(buffer, 0, buffer.length);
      }
    } catch (IOException e) {
      // Corrupt data is reported when the replay reaches it, after the preceding rows.
      if (exceedsExpansionLimit()) {
        throw e;
      }
    }
  }

  /**
   * Returns 0, so that a decoder returns its buffered text before another read, which may fail or
   * block.
   */
  @Override
  public int available() {
    return 0;
  }

  boolean isAtEof() {
    return eof;
  }

  private static final class CountingInputStream extends FilterInputStream {
    /** Limits a decompressor's read-ahead, which would hide the expansion ratio. */
    private static final int MAX_READ_BYTES = 8 * 1024;

    private final LongConsumer progressCallback;
    private long byteCount;

    CountingInputStream(InputStream in, LongConsumer progressCallback) {
      super(in);
      this.progressCallback = progressCallback;
    }

    @Override
    public int read() throws IOException {
      int b = in.read();
      addBytes(b < 0 ? 0 : 1);
      return b;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      // Return the last byte in a read of its own: zstd-jni misses a truncated frame that arrives
      // in
      // the same read as the end of the previous frame.
      int maxBytes = Math.min(MAX_READ_BYTES, Math.max(1, in.available() - 1));
      int count = in.read(buffer, offset, Math.min(length, maxBytes));
      addBytes(Math.max(count, 0));
      return count;
    }

    private void addBytes(int count) {
      byteCount += count;
      progressCallback.accept(count);
    }

    /** Returns false: a reset would count bytes twice. */
    @Override
    public boolean markSupported() {
      return false;
    }
  }
}
