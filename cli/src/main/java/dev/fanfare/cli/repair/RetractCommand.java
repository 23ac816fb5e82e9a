package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.cli.terminal.TablePrinter;
import dev.fanfare.log.RetractionConditions;
import dev.fanfare.log.RetractionFilter;
import dev.fanfare.log.ScannedRecord;
import dev.fanfare.processor.repair.NamespaceClients;
import dev.fanfare.processor.repair.RepairLock;
import dev.fanfare.processor.repair.RetractOperation;
import dev.fanfare.store.OutcomeTotals;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fanfare retract}. */
@Command(
    name = "retract",
    description = {
      "Count the logged events that match all conditions. With --yes, rebuild without them while reads continue.",
      "Events that arrive later never match. Safe to interrupt. Redis needs memory for both copies."
    },
    subcommands = {ListRetractionsCommand.class, UndoRetractionCommand.class},
    footer = {
      "  fanfare retract --user spammer",
      "  fanfare retract --type click --arrived-from 2026-03-01T14:00Z --arrived-until 2026-03-01T15:00Z --yes"
    })
public final class RetractCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private RetractionOptions retractionOptions;

  @Option(
      names = "--yes",
      description = "Store the filter and rebuild. Without it, nothing changes.")
  private boolean confirmed;

  @Option(
      names = "--accept-loss",
      description =
          "Continue if the log has lost records. Their events are removed from all results.")
  private boolean acceptLoss;

  @Mixin private ServerOptions serverOptions;

  /** Rejects flags before the name of {@code subcommand}, which would otherwise be ignored. */
  static void checkNoParentFlags(CommandSpec subcommand) {
    for (var option : subcommand.parent().commandLine().getParseResult().matchedOptions()) {
      if (!option.inherited()) {
        throw new IllegalArgumentException(
            option.longestName() + " is not valid before `" + subcommand.name() + "`");
      }
    }
  }

  @Override
  public Integer call() throws InterruptedException {
    retractionOptions.checkNotEmpty();
    PrintWriter out = spec.commandLine().getOut();
    try (NamespaceClients clients = serverOptions.openClients();
        RecomputationProgressPrinter progress =
            new RecomputationProgressPrinter(spec.commandLine().getErr());
        RepairLock lock =
            RepairLock.acquire(
                clients.store(),
                "retract",
                confirmed ? RepairLock.LockMode.CHANGE : RepairLock.LockMode.READ)) {
      RetractionConditions conditions =
          retractionOptions.toConditions(
              clients.log().fetchManifest().active().settings().getZone());
      RetractOperation operation = new RetractOperation(clients, progress);
      RetractOperation.RetractionPreview preview =
          operation.previewRetraction(conditions, retractionOptions.isPendingOnly());
      progress.clearLine();
      RetractionFilter filter = preview.filter();
      if (filter.matchCount() == 0) {
        out.println("0 events match. Nothing was changed.");
        return ExitCode.OK;
      }
      printPreview(preview, out);
      if (!confirmed) {
        out.println("Nothing was changed. Add --yes to retract them.");
        return ExitCode.OK;
      }
      OutcomeTotals totals = operation.addFilter(filter, acceptLoss, lock);
      progress.clearLine();
      out.println("Retracted, and switched over: " + TotalsFormatter.format(totals) + ".");
      out.println(
          "To restore them before the next compaction: fanfare retract undo " + filter.id());
      return ExitCode.OK;
    }
  }

  private static void printPreview(RetractOperation.RetractionPreview preview, PrintWriter out) {
    long matchCount = preview.filter().matchCount();
    StringJoiner counts = new StringJoiner(", ");
    preview
        .countsByType()
        .forEach((type, count) -> counts.add(String.format(Locale.ROOT, "%,d %s", count, type)));
    out.printf(
        Locale.ROOT,
        "%,d %s (%s). For example:%n",
        matchCount,
        matchCount == 1 ? "event matches" : "events match",
        counts);
    TablePrinter table = new TablePrinter("ARRIVED", "ORIGIN", "EVENT");
    for (ScannedRecord example : preview.examples()) {
      table.addRow(
          Instant.ofEpochMilli(example.location().arrivalMillis()),
          example.location().formatPosition(),
          TablePrinter.abbreviateText(new String(example.value(), StandardCharsets.UTF_8)));
    }
    table.print(out);
    out.flush();
  }
}
