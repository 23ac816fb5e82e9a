package dev.fanfare.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.events.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.io.TempDir;

/** The base class of tests that write a file and replay it with --dry-run. */
public abstract class DryRunTestBase {
  @TempDir public Path tempDirectory;

  public String writeFile(String name, byte[] content) throws IOException {
    Path file = tempDirectory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, content).toString();
  }

  public String writeFile(String name, String content) throws IOException {
    return writeFile(name, content.getBytes(UTF_8));
  }

  public CommandResult replayContent(String content, String... flags) throws IOException {
    return replayContent(content.getBytes(UTF_8), flags);
  }

  public CommandResult replayContent(byte[] content, String... flags) throws IOException {
    return runDryRun(
        Stream.concat(Stream.of(writeFile("log", content)), Stream.of(flags))
            .toArray(String[]::new));
  }

  public static CommandResult runDryRun(String... arguments) {
    return CommandResult.run(
        Stream.concat(Stream.of("replay", "--dry-run"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  /** Returns the value of {@code field} in each printed event. */
  public static List<String> extractField(String field, CommandResult call) {
    return call.out()
        .lines()
        .map(line -> String.valueOf(Json.read(line.getBytes(UTF_8), Map.class).get(field)))
        .toList();
  }

  public static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
