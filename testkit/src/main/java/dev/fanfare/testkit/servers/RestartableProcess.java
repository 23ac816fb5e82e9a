package dev.fanfare.testkit.servers;

import dev.fanfare.embedded.ChildProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;

/** A process that a test can kill, suspend, and restart with the same ports and data directory. */
public class RestartableProcess implements AutoCloseable {
  private final Supplier<ChildProcess> launcher;
  private volatile ChildProcess process;

  /** Starts the process by calling {@code launcher}, which each restart calls again. */
  public RestartableProcess(Supplier<ChildProcess> launcher) {
    this.launcher = launcher;
    this.process = launcher.get();
  }

  /** Returns the most recently started process. */
  public ChildProcess getProcess() {
    return process;
  }

  public boolean isAlive() {
    return process.getHandle().isAlive();
  }

  /** Kills the process with SIGKILL. */
  public void kill() {
    process.kill();
  }

  /** Kills the process if it is running, then starts a new one. */
  public void restart() {
    kill();
    process = launcher.get();
  }

  public void suspend() {
    sendSignal("STOP");
  }

  public void resume() {
    sendSignal("CONT");
  }

  /** Sends the signal {@code name}, such as INT. */
  public void sendSignal(String name) {
    String command = "kill -" + name + " " + process.getHandle().pid();
    try {
      if (new ProcessBuilder("/bin/sh", "-c", command).start().onExit().join().exitValue() != 0) {
        throw new IllegalStateException(command + " failed: " + process.describeLastOutput());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    kill();
  }
}
