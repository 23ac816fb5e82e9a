package dev.fanfare.cli.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.cli.terminal.TablePrinter;
import dev.fanfare.cli.terminal.TerminalEscaper;
import dev.fanfare.events.Json;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.RejectedRecord;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fanfare rejects list}. */
@Command(
    name = "list",
    description = "Show each rejected event once with its reason, the newest last.",
    footer = {
      "  fanfare rejects list --code voting_closed",
      "  fanfare rejects list --json | jq -r .event"
    })
final class ListRejectsCommand implements Callable<Integer> {
  private static final int MAX_EVENT_CHARS = 200;

  @Spec private CommandSpec spec;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Only the newest N. Default: 50, or all with --json.")
  private @Nullable Integer limit;

  @Option(names = "--json", description = "Print JSON Lines, without truncating events.")
  private boolean json;

  @Mixin private RejectionFilterOptions filterOptions;
  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() {
    int maxCount = Objects.requireNonNullElse(limit, json ? Integer.MAX_VALUE : 50);
    if (maxCount < 1) {
      throw new IllegalArgumentException("--limit must be 1 or more, not " + maxCount);
    }
    PrintWriter out = spec.commandLine().getOut();
    try (EventLog log = serverOptions.openLog()) {
      List<RejectedRecord> matching = filterOptions.readAllMatchingRejections(log);
      List<RejectedRecord> shown =
          matching.subList(Math.max(0, matching.size() - maxCount), matching.size());
      if (json) {
        shown.forEach(
            rejected ->
                out.println(TerminalEscaper.escape(new String(Json.write(rejected), UTF_8))));
      } else if (matching.isEmpty()) {
        out.println("No refusals.");
      } else {
        printTable(shown, out);
        out.printf(Locale.ROOT, "%,d of %,d refusals.%n", shown.size(), matching.size());
      }
      return ExitCode.OK;
    }
  }

  private static void printTable(List<RejectedRecord> rejects, PrintWriter out) {
    TablePrinter table = new TablePrinter("ARRIVED", "ORIGIN", "CODE", "MESSAGE", "EVENT");
    for (RejectedRecord rejected : rejects) {
      String event = rejected.event();
      table.addRow(
          Instant.ofEpochMilli(rejected.arrivalMillis()),
          rejected.formatOrigin(),
          rejected.code(),
          rejected.message(),
          event.length() > MAX_EVENT_CHARS ? event.substring(0, MAX_EVENT_CHARS) + "..." : event);
    }
    table.print(out);
  }
}
