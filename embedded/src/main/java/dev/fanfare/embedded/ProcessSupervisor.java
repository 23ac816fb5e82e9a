package dev.fanfare.embedded;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Restarts a child process whenever it exits, until closed. */
public final class ProcessSupervisor implements AutoCloseable {
  private static final Executor RESTART_DELAY_EXECUTOR =
      CompletableFuture.delayedExecutor(500, MILLISECONDS);

  private final Supplier<ChildProcess> processFactory;
  private final Consumer<Integer> onExit;
  private final Consumer<RuntimeException> onFailure;
  private ChildProcess child;
  private boolean closed;

  /**
   * Starts the process, propagating any exception from {@code processFactory}.
   *
   * @param onExit receives the exit status before each restart
   * @param onFailure receives the exception of a failed restart, after which supervision stops
   */
  public ProcessSupervisor(
      Supplier<ChildProcess> processFactory,
      Consumer<Integer> onExit,
      Consumer<RuntimeException> onFailure) {
    this.processFactory = processFactory;
    this.onExit = onExit;
    this.onFailure = onFailure;
    child = processFactory.get();
    scheduleRestartOnExit();
  }

  private void scheduleRestartOnExit() {
    var unused = child.onExit().thenAcceptAsync(this::restartProcess, RESTART_DELAY_EXECUTOR);
  }

  private synchronized void restartProcess(int exitStatus) {
    if (closed) {
      return;
    }
    onExit.accept(exitStatus);
    try {
      child = processFactory.get();
      scheduleRestartOnExit();
    } catch (RuntimeException e) {
      onFailure.accept(e);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    child.close();
  }
}
