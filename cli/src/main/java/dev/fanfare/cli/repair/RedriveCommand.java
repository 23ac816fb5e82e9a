package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.log.DeadLetterRecord;
import dev.fanfare.processor.repair.NamespaceClients;
import dev.fanfare.processor.repair.RedriveOperation;
import dev.fanfare.store.OutcomeTotals;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code fanfare rejects redrive}. */
@Command(
    name = "redrive",
    description = {
      "Resend the rejected events whose code is retriable: time_in_future and out_of_range.",
      "An event and its redrives count once. Exit status 3 if some remain rejected."
    },
    footer = {"  fanfare rejects redrive", "  fanfare rejects redrive --code time_in_future"})
final class RedriveCommand implements Callable<Integer> {

  @Spec private CommandSpec spec;
  @Mixin private RejectionFilterOptions filterOptions;
  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    try (NamespaceClients clients = serverOptions.openClients()) {
      List<DeadLetterRecord> matching = filterOptions.readMatchingRejections(clients.log());
      List<DeadLetterRecord> retriable =
          matching.stream().filter(rejected -> rejected.code().isRetriable()).toList();
      OutcomeTotals totals = RedriveOperation.redriveEvents(clients, retriable);
      out.printf(
          Locale.ROOT, "Sent %,d again: %s.%n", retriable.size(), TotalsFormatter.format(totals));
      if (retriable.size() < matching.size()) {
        out.printf(
            Locale.ROOT,
            "%,d more are not retriable. Fix and replay them, or, for voting_closed and too_late, run `fanfare rebuild` with a longer setting.%n",
            matching.size() - retriable.size());
      }
      return totals.countRejected() > 0 || retriable.size() < matching.size()
          ? ExitCode.PARTIALLY_REJECTED
          : ExitCode.OK;
    }
  }
}
