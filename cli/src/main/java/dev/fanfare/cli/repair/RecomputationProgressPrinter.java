package dev.fanfare.cli.repair;

import dev.fanfare.cli.terminal.ProgressBar;
import dev.fanfare.processor.repair.RecomputationListener;
import dev.fanfare.store.Heartbeat;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.status.StatusQuery;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Objects;

/** Shows the progress of a repair command. Closing erases it. */
final class RecomputationProgressPrinter implements RecomputationListener, AutoCloseable {
  private final ProgressBar bar;
  private String currentStep = "";

  RecomputationProgressPrinter(PrintWriter err) {
    bar = new ProgressBar(err, ProgressBar.hasTerminal(), System::nanoTime);
  }

  @Override
  public synchronized void onProgress(StatusQuery.PipelineStatus status) {
    OutcomeTotals totals = Objects.requireNonNull(status.totals());
    Heartbeat.Lag lag = status.lag();
    long eventCount =
        totals.applied() + totals.duplicates() + totals.waiting() + totals.countRejected();
    showStep(
        "Recomputing",
        eventCount,
        lag == null ? 0 : eventCount + lag.events(),
        status.ready() ? "" : " (" + status.reason() + ")");
  }

  @Override
  public synchronized void onScanProgress(String step, long doneCount, long totalCount) {
    showStep(step, doneCount, totalCount, "");
  }

  private void showStep(String step, long doneCount, long totalCount, String suffix) {
    if (!step.equals(currentStep)) {
      currentStep = step;
      bar.startStep();
    } else if (bar.tryStartUpdate()) {
      bar.showProgress(
          doneCount,
          totalCount,
          String.format(Locale.ROOT, "%s: %,d events%s", step, doneCount, suffix));
    }
  }

  @Override
  public synchronized void onStatusUnavailable() {
    if (bar.tryStartUpdate()) {
      bar.showLine("Waiting for Redis.");
    }
  }

  /** Erases the progress line before a result is printed. */
  synchronized void clearLine() {
    bar.clearLine();
  }

  @Override
  public void close() {
    clearLine();
  }
}
