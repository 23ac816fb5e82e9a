package dev.fanfare.bench.rig;

import static dev.fanfare.bench.rig.BenchmarkAssertions.checkEqual;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.events.Json;
import dev.fanfare.testkit.http.ApiClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** An HTTP load that cycles through {@code paths}. wrk uses far less CPU than a Java client. */
public record WrkLoad(String method, List<String> paths, String body, int connectionCount) {
  /** The summary that wrk.lua prints. */
  public record WrkResult(long requests, long failures, double seconds, double p99Millis) {}

  /** Starts the load on {@code server}. The supplier waits for its end, and fails on any error. */
  public Supplier<WrkResult> start(
      BenchmarkEnvironment environment, ApiClient server, int seconds) {
    Path directory = environment.createTempDirectory("wrk");
    try (InputStream script =
        Objects.requireNonNull(WrkLoad.class.getResourceAsStream("wrk.lua"))) {
      Files.copy(script, directory.resolve("wrk.lua"));
      Files.write(directory.resolve("paths"), paths);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> command = new ArrayList<>(List.of("wrk", "-t1", "--timeout", "60s"));
    command.addAll(List.of("-c" + connectionCount, "-d" + seconds, "-s", directory + "/wrk.lua"));
    command.addAll(List.of(server.url(), "--", method, directory + "/paths", body));
    ChildProcess process = environment.startProcess("wrk", command, Map.of());
    return () -> {
      checkEqual("the exit status of wrk", 0, process.onExit().join());
      String output = process.readOutput();
      WrkResult result =
          Json.read(output.substring(output.lastIndexOf('{')).getBytes(UTF_8), WrkResult.class);
      checkEqual("the number of failed requests to " + paths.get(0), 0, result.failures());
      return result;
    };
  }
}
