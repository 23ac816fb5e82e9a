package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.cli.terminal.TablePrinter;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.RetractionFilter;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code fanfare retract list}. */
@Command(
    name = "list",
    description = "Show the stored filters, the newest last.",
    footer = "  fanfare retract list")
final class ListRetractionsCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() {
    RetractCommand.checkNoParentFlags(spec);
    try (EventLog log = serverOptions.openLog()) {
      List<RetractionFilter> filters = log.fetchManifest().removals().filters();
      if (filters.isEmpty()) {
        spec.commandLine().getOut().println("No filters.");
        return ExitCode.OK;
      }
      TablePrinter table = new TablePrinter("ID", "CREATED", "EVENTS", "CONDITIONS");
      for (RetractionFilter filter : filters) {
        table.addRow(
            filter.id(),
            Instant.ofEpochMilli(filter.createdMillis()),
            filter.matchCount(),
            filter.conditions().formatFlags());
      }
      table.print(spec.commandLine().getOut());
      return ExitCode.OK;
    }
  }
}
