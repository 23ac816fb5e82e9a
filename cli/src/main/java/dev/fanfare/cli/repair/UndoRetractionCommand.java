package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.processor.repair.NamespaceClients;
import dev.fanfare.processor.repair.RepairLock;
import dev.fanfare.processor.repair.RetractOperation;
import dev.fanfare.store.OutcomeTotals;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code fanfare retract undo}. */
@Command(
    name = "undo",
    description =
        "Remove a filter and rebuild with its events. Possible until the next compaction.",
    footer = "  fanfare retract undo 2")
final class UndoRetractionCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "ID", description = "The id that `fanfare retract list` shows.")
  private String id = "";

  @Option(
      names = "--accept-loss",
      description =
          "Continue if the log has lost records. Their events are removed from all results.")
  private boolean acceptLoss;

  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() throws InterruptedException {
    RetractCommand.checkNoParentFlags(spec);
    OutcomeTotals totals;
    try (NamespaceClients clients = serverOptions.openClients();
        RecomputationProgressPrinter progress =
            new RecomputationProgressPrinter(spec.commandLine().getErr());
        RepairLock lock = RepairLock.acquire(clients.store(), "retract undo")) {
      totals = new RetractOperation(clients, progress).removeFilter(id, acceptLoss, lock);
    }
    spec.commandLine()
        .getOut()
        .println("Restored, and switched over: " + TotalsFormatter.format(totals) + ".");
    return ExitCode.OK;
  }
}
