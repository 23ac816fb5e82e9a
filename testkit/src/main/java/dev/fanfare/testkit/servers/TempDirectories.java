package dev.fanfare.testkit.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Temporary directories that are deleted after this JVM exits, even if it is killed. */
public final class TempDirectories {
  // Deleting a running broker's files from a shutdown hook would make it halt the JVM with an
  // error.
  private static final String CLEANUP_SCRIPT =
      "trap '' INT TERM HUP; read -r _; sleep 1; rm -rf \"$0\"";
  private static final TempRoot ROOT = createRoot();

  /**
   * The cleanup process blocks on its stdin pipe, which stays open while this record is reachable.
   */
  private record TempRoot(Path path, Process cleanupProcess) {}

  private TempDirectories() {}

  public static Path create(String prefix) {
    try {
      return Files.createTempDirectory(ROOT.path(), prefix);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static TempRoot createRoot() {
    try {
      Path path = Files.createTempDirectory("fanfare-test");
      return new TempRoot(
          path, new ProcessBuilder("/bin/sh", "-c", CLEANUP_SCRIPT, path.toString()).start());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
