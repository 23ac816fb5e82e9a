package dev.fanfare.cli.replay;

import dev.fanfare.cli.terminal.ProgressBar;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.LongSupplier;

/** Reports the progress of a replay. */
final class ProgressReporter {
  private final ProgressBar bar;
  private final long totalBytes;
  private long bytesRead;

  /**
   * Creates a reporter that writes to {@code err}.
   *
   * @param totalBytes the total size of the input, or a negative value if it is unknown
   */
  ProgressReporter(PrintWriter err, boolean terminal, long totalBytes, LongSupplier nanoClock) {
    bar = new ProgressBar(err, terminal, nanoClock);
    this.totalBytes = totalBytes;
  }

  void addBytes(long count) {
    bytesRead += count;
  }

  void reportReading(long rowCount) {
    if (bar.tryStartUpdate()) {
      bar.showProgress(
          bytesRead,
          totalBytes,
          String.format(
              Locale.ROOT,
              "%,d rows, %,.0f a second",
              rowCount,
              rowCount / bar.getElapsedSeconds()));
    }
  }

  void reportWaiting(String reason) {
    if (bar.tryStartUpdate()) {
      bar.showLine("waiting: " + reason);
    }
  }

  /** Erases the progress line before the summary or an error is printed. */
  void clearLine() {
    bar.clearLine();
  }
}
