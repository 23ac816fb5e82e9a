package dev.fanfare.cli.replay.input;

import dev.fanfare.events.Unusable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An input file or pipe from the command line.
 *
 * @param name the name in messages
 * @param path null for standard input
 * @param source the source name that is hashed into generated row ids
 * @param identity equal for two inputs that are treated as copies of one file
 * @param sizeBytes the file size, or -1 for a pipe, which can be read only once
 */
public record InputFile(
    String name, @Nullable Path path, String source, String identity, long sizeBytes) {
  private static final Pattern COMPRESSION_SUFFIX =
      Pattern.compile("(?i)\\.(gz|zstd?|bz2|xz|zip)$");

  /** Matches both logrotate suffix styles: {@code app.log.1} and {@code app.log-20240501}. */
  private static final Pattern ROTATION_SUFFIX =
      Pattern.compile("(?:\\.\\d+|(?<=\\.[A-Za-z]{1,8})-\\d{8,10})$");

  public static InputFile of(String name, @Nullable String source) {
    if (name.equals("-")) {
      return ofPipe("standard input", null, source);
    }
    try {
      Path path = Path.of(name);
      if (Files.isDirectory(path)) {
        throw new Unusable(name + " is a directory; specify the files in it");
      }
      if (!Files.isReadable(path)) {
        throw new Unusable(
            "cannot read " + name + (Files.exists(path) ? ": no permission" : ": no such file"));
      }
      if (!Files.isRegularFile(path)) {
        return ofPipe(name, path, source);
      }
      if (source != null) {
        return new InputFile(name, path, source, path.toRealPath().toString(), Files.size(path));
      }
      // macOS and Linux use different Unicode normalization forms in file names.
      String fileName = Normalizer.normalize(path.getFileName().toString(), Normalizer.Form.NFC);
      String uncompressedName = COMPRESSION_SUFFIX.matcher(fileName).replaceFirst("");
      return new InputFile(
          name,
          path,
          ROTATION_SUFFIX.matcher(uncompressedName).replaceFirst(""),
          uncompressedName,
          Files.size(path));
    } catch (InvalidPathException e) {
      throw new Unusable(
          "cannot encode the path " + name + " in this locale; set LC_ALL=C.UTF-8", e);
    } catch (IOException e) {
      throw new Unusable("cannot read " + name + ": " + e.getMessage(), e);
    }
  }

  private static InputFile ofPipe(String name, @Nullable Path path, @Nullable String source) {
    if (source == null) {
      throw new IllegalArgumentException(
          name + " needs --source NAME, so that a second replay generates the same row ids");
    }
    return new InputFile(name, path, source, name, -1);
  }

  public boolean isPipe() {
    return sizeBytes < 0;
  }

  InputStream openStream() throws IOException {
    return path == null ? System.in : new FileInputStream(path.toFile());
  }
}
