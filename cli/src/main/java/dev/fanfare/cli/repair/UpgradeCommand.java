package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.processor.repair.NamespaceClients;
import dev.fanfare.processor.repair.UpgradeOperation;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code fanfare upgrade}. */
@Command(
    name = "upgrade",
    description = {
      "Move a namespace that Fanfare 0.1 wrote to the current formats. Safe to interrupt and to repeat.",
      "0.1's process and serve work until it switches over. Redis needs memory for both copies."
    },
    footer = "  fanfare upgrade --kafka kafka:9092 --redis redis://redis:6379")
public final class UpgradeCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() throws InterruptedException {
    try (NamespaceClients clients = serverOptions.openClients()) {
      runUpgrade(clients, spec.commandLine());
      return ExitCode.OK;
    }
  }

  /** Upgrades the namespace of {@code clients}, printing the progress and the result. */
  public static void runUpgrade(NamespaceClients clients, CommandLine commandLine)
      throws InterruptedException {
    commandLine
        .getOut()
        .println(
            UpgradeOperation.upgradeNamespace(
                    clients, new RecomputationProgressPrinter(commandLine.getErr()))
                .map(
                    totals ->
                        "Upgraded, and switched over: " + TotalsFormatter.format(totals) + ".")
                .orElse(
                    "The namespace "
                        + clients.log().getNamespace()
                        + " is already in the current formats."));
  }
}
