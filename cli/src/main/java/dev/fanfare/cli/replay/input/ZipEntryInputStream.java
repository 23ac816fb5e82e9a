package dev.fanfare.cli.replay.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;

/** Reads the only file of a zip archive. Uses the JDK's reader, which verifies the checksum. */
final class ZipEntryInputStream extends FilterInputStream {
  private static final byte[] SIGNATURE = {'P', 'K', 3, 4};
  private static final String NOT_ONE_FILE =
      "a zip archive must contain exactly one file; extract it, or save a workbook as CSV";

  private final ZipInputStream archive;

  private ZipEntryInputStream(ZipInputStream archive) {
    super(archive);
    this.archive = archive;
  }

  static boolean hasZipSignature(byte[] signature) {
    return Arrays.equals(Arrays.copyOf(signature, SIGNATURE.length), SIGNATURE);
  }

  /**
   * Opens {@code content}, the bytes of {@code input}. A second file in a pipe is detected only
   * after the first.
   */
  static InputStream open(InputStream content, InputFile input) throws IOException {
    // Entry names are not used, and every byte sequence is valid in ISO 8859-1.
    if (!input.isPipe() && input.path() != null) {
      try (ZipFile directory = new ZipFile(input.path().toFile(), ISO_8859_1)) {
        if (directory.stream().filter(ZipEntryInputStream::isDataFile).count() != 1) {
          throw new IOException(NOT_ONE_FILE);
        }
      }
    }
    ZipEntryInputStream entry = new ZipEntryInputStream(new ZipInputStream(content, ISO_8859_1));
    if (!entry.advanceToDataFile()) {
      throw new IOException(NOT_ONE_FILE);
    }
    return entry;
  }

  private static boolean isDataFile(ZipEntry entry) {
    return !entry.isDirectory() && !entry.getName().startsWith("__MACOSX/");
  }

  private boolean advanceToDataFile() throws IOException {
    ZipEntry entry = archive.getNextEntry();
    while (entry != null && !isDataFile(entry)) {
      entry = archive.getNextEntry();
    }
    return entry != null;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = archive.read(buffer, offset, length);
    if (count < 0 && advanceToDataFile()) {
      throw new IOException(NOT_ONE_FILE);
    }
    return count;
  }
}
