package dev.fanfare.embedded;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Resolves executable names as a shell does. */
public final class ExecutableFinder {
  private ExecutableFinder() {}

  /**
   * Returns the executable at {@code name} if that contains a slash, otherwise the first match on
   * PATH.
   */
  public static Optional<Path> findExecutable(String name) {
    String searchPath = name.contains("/") ? "" : System.getenv().getOrDefault("PATH", "");
    return Arrays.stream(searchPath.split(File.pathSeparator, -1))
        .map(directory -> Path.of(directory).resolve(name).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }
}
