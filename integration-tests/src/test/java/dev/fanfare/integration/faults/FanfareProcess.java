package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.Main;
import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.testkit.servers.JvmLauncher;
import dev.fanfare.testkit.servers.RestartableProcess;
import java.util.List;
import java.util.Map;

/** A {@code fanfare} command that runs in a child JVM. */
final class FanfareProcess extends RestartableProcess {
  static final int SIGKILL_EXIT_CODE = 128 + 9;

  private final String command;
  private final StringBuilder previousOutput = new StringBuilder();
  private boolean stopped;

  FanfareProcess(int heapMegabytes, Map<String, String> environment, List<String> arguments) {
    super(
        () ->
            JvmLauncher.start(
                List.of("-Xmx" + heapMegabytes + "m"), environment, Main.class, arguments));
    command = arguments.get(0);
  }

  /** Returns true if the current process has completed startup. */
  boolean hasStarted() {
    return getProcess().readOutput().contains("Fanfare is ");
  }

  /** Returns the prefix of this process's processor id in {@code status}. */
  String getProcessorIdPrefix() {
    return getProcess().getHandle().pid() + "@";
  }

  /** Kills the process with SIGKILL and starts a new one without waiting for it to be ready. */
  synchronized void killAndRestart() {
    ChildProcess killed = getProcess();
    restart();
    assertThat(killed.onExit().join())
        .as("the exit code of " + command)
        .isEqualTo(SIGKILL_EXIT_CODE);
  }

  /**
   * Restarts the process if it exited during startup because a server was unavailable, as a service
   * manager would. Fails if it exited after startup.
   */
  synchronized void restartIfStartupFailed() {
    if (!stopped && !isAlive()) {
      assertThat(hasStarted())
          .as(command + " exited after startup:\n" + getProcess().readOutput())
          .isFalse();
      restart();
    }
  }

  @Override
  public synchronized void restart() {
    kill();
    previousOutput.append(getProcess().readOutput());
    super.restart();
  }

  /** Stops the process with SIGTERM and returns its exit code. */
  int stop() {
    synchronized (this) {
      stopped = true;
    }
    getProcess().close();
    return getProcess().onExit().join();
  }

  /** Returns the output of the current process and of all previous ones. */
  synchronized String getOutput() {
    return previousOutput + getProcess().readOutput();
  }

  @Override
  public synchronized void close() {
    stopped = true;
    super.close();
  }
}
