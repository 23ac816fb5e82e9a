package dev.fanfare.embedded;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanfare.events.Unusable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts Redis or Valkey as a child process. */
public final class EmbeddedRedis {
  /** Server options that fsync each write before replying. */
  public static final List<String> DURABLE_OPTIONS =
      List.of("--appendonly", "yes", "--appendfsync", "always");

  // Loading a large append-only file takes minutes. A failed server exits, which ends the wait.
  private static final Duration STARTUP_TIMEOUT = Duration.ofHours(1);

  private EmbeddedRedis() {}

  /** Resolves {@code requested} or, if it is null, redis-server or valkey-server on PATH. */
  public static Path findExecutable(@Nullable String requested) {
    if (requested != null) {
      return ExecutableFinder.findExecutable(requested)
          .orElseThrow(
              () -> new Unusable("--redis-server " + requested + " is not an executable file"));
    }
    return ExecutableFinder.findExecutable("redis-server")
        .or(() -> ExecutableFinder.findExecutable("valkey-server"))
        .orElseThrow(
            () ->
                new Unusable(
                    "neither redis-server nor valkey-server is on PATH; install one (7.0 or later),"
                        + " or specify a running Redis with --redis"));
  }

  /**
   * Starts the server, and waits until it has loaded {@code dataDirectory} and accepts commands.
   */
  public static ChildProcess start(
      Path executable, Path dataDirectory, int port, List<String> options) {
    Path absoluteDirectory = dataDirectory.toAbsolutePath();
    List<String> command = new ArrayList<>();
    command.addAll(List.of(executable.toString(), "--dir", absoluteDirectory.toString()));
    command.addAll(List.of("--bind", Ports.LOOPBACK, "--port", Integer.toString(port)));
    command.addAll(List.of("--save", "", "--maxmemory-policy", "noeviction"));
    // Frees a large rollup in a background thread when it expires.
    command.addAll(List.of("--lazyfree-lazy-expire", "yes"));
    command.addAll(options);
    try {
      Files.createDirectories(absoluteDirectory);
      Path pidFile = absoluteDirectory.resolve("owner");
      killOrphanedServer(pidFile);
      Ports.requireFreePort(Ports.LOOPBACK, port, "--redis-port");
      AppendOnlyFiles.truncateZeroTails(absoluteDirectory);
      // Redis fails to start if the inherited locale is not installed.
      ChildProcess child =
          ChildProcess.start(
              "Redis", command, Map.of("LC_ALL", "C"), absoluteDirectory.resolve("redis.log"));
      Files.writeString(pidFile, formatProcessIdentity(child.getHandle()));
      return child.awaitOutput("Ready to accept connections", STARTUP_TIMEOUT);
    } catch (IOException e) {
      throw new Unusable(
          "cannot write to the Redis data directory " + absoluteDirectory + ": " + e, e);
    }
  }

  public static String formatUri(int port) {
    return "redis://" + Ports.LOOPBACK + ":" + port;
  }

  /**
   * Kills the server recorded in {@code pidFile}. A server survives if its watchdog was killed
   * together with the JVM, and would still write to the data directory.
   */
  private static void killOrphanedServer(Path pidFile) throws IOException {
    if (Files.exists(pidFile)) {
      String recorded = Files.readString(pidFile);
      ProcessHandle.allProcesses()
          .filter(process -> recorded.startsWith(process.pid() + " "))
          .filter(process -> recorded.equals(formatProcessIdentity(process)))
          // A zombie process has no command and no open files.
          .filter(process -> process.info().command().isPresent())
          .forEach(
              process -> {
                process.destroyForcibly();
                process.onExit().completeOnTimeout(process, 5, SECONDS).join();
              });
    }
  }

  /** Returns the PID and start time, so that a reused PID does not match. */
  private static String formatProcessIdentity(ProcessHandle process) {
    return process.pid() + " " + process.info().startInstant().map(String::valueOf).orElse("");
  }
}
