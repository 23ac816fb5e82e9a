package dev.fanfare.cli.terminal;

import java.io.Console;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.function.LongSupplier;

/**
 * Shows the progress of a command: redraws one line on a terminal, and otherwise logs a line
 * periodically.
 */
public final class ProgressBar {
  private static final int BAR_CHARS = 20;
  private static final int LINE_CHARS = 79;
  private static final Duration REDRAW_INTERVAL = Duration.ofMillis(200);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);

  private final PrintWriter err;
  private final boolean terminal;
  private final LongSupplier nanoClock;
  private long startNanos;
  private long lastUpdateNanos;
  private boolean drawn;

  public ProgressBar(PrintWriter err, boolean terminal, LongSupplier nanoClock) {
    this.err = err;
    this.terminal = terminal;
    this.nanoClock = nanoClock;
    startNanos = nanoClock.getAsLong();
    lastUpdateNanos = startNanos;
  }

  /**
   * Returns true if the process is attached to a terminal. Java 22 to 24 return a Console even
   * without one, so this calls {@code Console.isTerminal} where it exists.
   */
  @SuppressWarnings("SystemConsoleNull")
  public static boolean hasTerminal() {
    Console console = System.console();
    try {
      return console != null && (boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      return true;
    }
  }

  /** Restarts the elapsed time, from which the remaining time is estimated. */
  public void startStep() {
    startNanos = nanoClock.getAsLong();
  }

  /** Returns true, and starts the next interval, if the line is due for an update. */
  public boolean tryStartUpdate() {
    long now = nanoClock.getAsLong();
    boolean intervalElapsed =
        now - lastUpdateNanos >= (terminal ? REDRAW_INTERVAL : LOG_INTERVAL).toNanos();
    lastUpdateNanos = intervalElapsed ? now : lastUpdateNanos;
    return intervalElapsed;
  }

  /** Returns the time from the start of the step to the current update. */
  public double getElapsedSeconds() {
    return (lastUpdateNanos - startNanos) / 1e9;
  }

  /**
   * Shows a bar, {@code text} and the remaining time. Without a positive {@code doneCount} and
   * {@code totalCount}, shows only {@code text}.
   */
  public void showProgress(long doneCount, long totalCount, String text) {
    if (totalCount <= 0 || doneCount <= 0) {
      showLine(text);
      return;
    }
    // doneCount exceeds totalCount if the input grows while it is read.
    double fraction = Math.min(1, (double) doneCount / totalCount);
    int filled = (int) (fraction * BAR_CHARS);
    long remainingSeconds = Math.round(getElapsedSeconds() / fraction - getElapsedSeconds());
    String bar = "#".repeat(filled) + "-".repeat(BAR_CHARS - filled);
    showLine(
        String.format(
            Locale.ROOT,
            "[%s] %2d%% %s, %d:%02d left",
            bar,
            (int) (fraction * 100),
            text,
            remainingSeconds / 60,
            remainingSeconds % 60));
  }

  public void showLine(String text) {
    String line = TerminalEscaper.escape(text);
    if (terminal) {
      redrawLine(line.substring(0, Math.min(line.length(), LINE_CHARS)));
      drawn = true;
    } else {
      err.println(line);
    }
  }

  /** Erases the progress line before a result or an error is printed. */
  public void clearLine() {
    if (drawn) {
      redrawLine("");
      drawn = false;
    }
  }

  private void redrawLine(String line) {
    err.append('\r')
        .append(line)
        .append(" ".repeat(LINE_CHARS - line.length()))
        .append('\r')
        .flush();
  }
}
