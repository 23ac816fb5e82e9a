package dev.fanfare.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanfare.events.Unusable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** A child process that is terminated when this JVM exits, even by SIGKILL. */
public final class ChildProcess implements AutoCloseable {
  // The shell starts a watchdog on its standard input, then execs the command. Only this JVM has
  // the write end of that pipe open, so the watchdog reads EOF however the JVM exits.
  private static final String WATCHDOG_SCRIPT =
      "exec 3<&0; (read -r _ <&3; kill -9 $$) >/dev/null 2>&1 & exec \"$@\" </dev/null 3<&-";
  private static final int STOP_TIMEOUT_SECONDS = 30;
  private static final int POLL_INTERVAL_MILLIS = 10;

  private final String name;
  private final Process process;
  private final Path logFile;

  private ChildProcess(String name, Process process, Path logFile) {
    this.name = name;
    this.process = process;
    this.logFile = logFile;
  }

  /** Starts {@code command}. Its stdout and stderr overwrite {@code logFile}. */
  public static ChildProcess start(
      String name, List<String> command, Map<String, String> environment, Path logFile) {
    List<String> wrappedCommand = new ArrayList<>();
    // In its own session the child does not receive Ctrl-C, so the parent can stop it last.
    ExecutableFinder.findExecutable("setsid")
        .ifPresent(setsid -> wrappedCommand.add(setsid.toString()));
    wrappedCommand.addAll(List.of("/bin/sh", "-c", WATCHDOG_SCRIPT, name));
    wrappedCommand.addAll(command);
    ProcessBuilder builder =
        new ProcessBuilder(wrappedCommand)
            .redirectErrorStream(true)
            .redirectOutput(logFile.toFile());
    builder.environment().putAll(environment);
    try {
      return new ChildProcess(name, builder.start(), logFile);
    } catch (IOException e) {
      throw new Unusable("cannot start " + name + ": " + e.getMessage(), e);
    }
  }

  /**
   * Waits until the output contains {@code expectedText}. If the process exits or {@code timeout}
   * elapses first, kills it and throws {@link Unusable}.
   */
  public ChildProcess awaitOutput(String expectedText, Duration timeout) {
    long startNanos = System.nanoTime();
    while (!readOutput().contains(expectedText)) {
      if (!process.isAlive() || System.nanoTime() - startNanos > timeout.toNanos()) {
        kill();
        throw new Unusable(name + " did not start: " + describeLastOutput());
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(POLL_INTERVAL_MILLIS));
    }
    return this;
  }

  /** Returns the contents of the log file. */
  public String readOutput() {
    try {
      return new String(Files.readAllBytes(logFile), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the last line of output and the path of the log file, for an error message. */
  public String describeLastOutput() {
    return readOutput().strip().lines().reduce("no output", (a, b) -> b) + " (see " + logFile + ")";
  }

  public ProcessHandle getHandle() {
    return process.toHandle();
  }

  /** Returns a future that completes with the exit status. */
  public CompletableFuture<Integer> onExit() {
    return process.onExit().thenApply(Process::exitValue);
  }

  /** Sends SIGKILL and waits for the process to exit. */
  public void kill() {
    getHandle().destroyForcibly();
    onExit().join();
  }

  /** Sends SIGTERM, then SIGKILL if the process has not exited after STOP_TIMEOUT_SECONDS. */
  @Override
  public void close() {
    // Process.destroy would also close stdin, which makes the watchdog send SIGKILL immediately.
    getHandle().destroy();
    onExit().completeOnTimeout(-1, STOP_TIMEOUT_SECONDS, SECONDS).join();
    kill();
  }
}
