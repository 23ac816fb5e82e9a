package dev.fanfare.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.fanfare.events.Refusal;
import dev.fanfare.events.Unusable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * The data directory of the embedded servers. A file lock restricts it to one process, and is
 * released on close or process exit.
 */
public final class DataDirectory implements AutoCloseable {
  private static final String FORMAT_VERSION = "1";

  private final Path root;
  private final FileChannel lockChannel;

  private DataDirectory(Path root, FileChannel lockChannel) {
    this.root = root;
    this.lockChannel = lockChannel;
  }

  /**
   * Creates the directory {@code path} if it is missing, locks it and checks its format version.
   */
  public static DataDirectory open(Path path) {
    Path root = path.toAbsolutePath().normalize();
    try {
      if (!Files.exists(root)) {
        var ownerOnly = PosixFilePermissions.fromString("rwx------");
        Files.createDirectories(root, PosixFilePermissions.asFileAttribute(ownerOnly));
      }
      DataDirectory directory =
          new DataDirectory(root, FileChannel.open(root.resolve("lock"), CREATE, WRITE));
      try {
        directory.lockAndCheckFormat();
      } catch (IOException | Unusable e) {
        directory.close();
        throw e;
      }
      return directory;
    } catch (IOException e) {
      throw new Unusable(root + " is not a writable directory; choose another with --data", e);
    }
  }

  private void lockAndCheckFormat() throws IOException {
    if (lockChannel.tryLock() == null) {
      throw new Unusable(
          root + " is in use by another fanfare up; stop that one, or choose another with --data");
    }
    Path formatFile = root.resolve("format");
    String format = Files.exists(formatFile) ? Files.readString(formatFile).strip() : "";
    if (format.isEmpty()) {
      if (Files.exists(getKafkaDirectory()) || Files.exists(getRedisDirectory())) {
        throw new Unusable(
            root
                + " contains a kafka or redis directory that Fanfare did not create; choose another with --data");
      }
      Files.writeString(formatFile, FORMAT_VERSION + "\n", CREATE, WRITE, SYNC);
    } else if (!format.equals(FORMAT_VERSION)) {
      throw new Unusable(
          "%s has data format %s, but this version supports only format %s; use the version that wrote it"
              .formatted(root, Refusal.quote(format), FORMAT_VERSION));
    }
  }

  public Path getRoot() {
    return root;
  }

  public Path getKafkaDirectory() {
    return root.resolve("kafka");
  }

  public Path getRedisDirectory() {
    return root.resolve("redis");
  }

  @Override
  public void close() {
    try {
      lockChannel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
