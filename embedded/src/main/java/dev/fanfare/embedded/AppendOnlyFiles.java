package dev.fanfare.embedded;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Repairs Redis's append-only files after a power failure. */
final class AppendOnlyFiles {
  private static final int BLOCK_BYTES = 64 * 1024;

  private AppendOnlyFiles() {}

  /**
   * Removes trailing zero bytes from the incremental files in {@code dataDirectory}. A file system
   * leaves them if it stored a file's new length but not its data, and Redis then fails to start.
   * No acknowledged write is removed, because each command ends in a line feed. Redis itself
   * discards the incomplete command that may remain.
   */
  static void truncateZeroTails(Path dataDirectory) throws IOException {
    Path directory = dataDirectory.resolve("appendonlydir");
    if (Files.isDirectory(directory)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*.incr.aof")) {
        for (Path path : files) {
          try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(findDataLength(file));
          }
        }
      }
    }
  }

  /** Returns the offset after the last non-zero byte of {@code file}. */
  private static long findDataLength(RandomAccessFile file) throws IOException {
    byte[] block = new byte[BLOCK_BYTES];
    for (long end = file.length(); end > 0; end -= BLOCK_BYTES) {
      long start = Math.max(0, end - BLOCK_BYTES);
      int length = (int) (end - start);
      file.seek(start);
      file.readFully(block, 0, length);
      for (int i = length - 1; i >= 0; i--) {
        if (block[i] != 0) {
          return start + i + 1;
        }
      }
    }
    return 0;
  }
}
