package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.options.SettingOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.processor.repair.NamespaceClients;
import dev.fanfare.processor.repair.RebuildOperation;
import dev.fanfare.store.OutcomeTotals;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fanfare rebuild}. */
@Command(
    name = "rebuild",
    description = {
      "Recompute Redis from the log while reads continue, then switch over. Safe to interrupt.",
      "Only the provided settings change. Redis needs memory for both copies."
    },
    footer = {"  fanfare rebuild", "  fanfare rebuild --zone Asia/Shanghai --voting-days 14"})
public final class RebuildCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--accept-loss",
      description =
          "Continue if the log has lost records. Their events are removed from all results.")
  private boolean acceptLoss;

  @Option(
      names = "--replace-view",
      description =
          "First delete the namespace's view in Redis if it was computed from another Kafka log.")
  private boolean replaceView;

  @Mixin private SettingOptions settingOptions;
  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() throws InterruptedException {
    try (NamespaceClients clients = serverOptions.openClients();
        RecomputationProgressPrinter progress =
            new RecomputationProgressPrinter(spec.commandLine().getErr())) {
      // A rebuild writes the current formats, so on 0.1's data it is an upgrade.
      if (clients.log().findFormatOneManifest().isPresent()) {
        UpgradeCommand.runUpgrade(clients, spec.commandLine());
        if (settingOptions.getProvidedSettings().isEmpty()) {
          return ExitCode.OK;
        }
      }
      if (replaceView) {
        if (acceptLoss) {
          RebuildOperation.replaceLostManifest(clients, settingOptions.getProvidedSettings());
        }
        RebuildOperation.deleteForeignView(clients);
      }
      OutcomeTotals totals =
          RebuildOperation.rebuildView(
              clients, settingOptions.getProvidedSettings(), acceptLoss, progress);
      progress.clearLine();
      spec.commandLine()
          .getOut()
          .println("Rebuilt, and switched over: " + TotalsFormatter.format(totals) + ".");
      return ExitCode.OK;
    }
  }
}
