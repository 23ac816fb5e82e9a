package dev.fanfare.cli.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.cli.terminal.TerminalEscaper;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.processor.repair.ExportOperation;
import dev.fanfare.processor.repair.NamespaceClients;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fanfare export}. */
@Command(
    name = "export",
    description = {
      "Print each accepted event once as JSON Lines, with its time and seed filled in.",
      "It recomputes to determine which were accepted, so Redis needs memory for a second copy."
    },
    footer = {"  fanfare export > events.jsonl", "  fanfare export --user ann"})
public final class ExportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--user",
      paramLabel = "USER",
      description =
          "Only the events whose `user` is USER, and the edits and deletes of USER's posts.")
  private @Nullable String user;

  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() throws InterruptedException {
    PrintWriter err = spec.commandLine().getErr();
    JsonLinesWriter writer = new JsonLinesWriter(spec.commandLine().getOut(), err);
    try (NamespaceClients clients = serverOptions.openClients();
        RecomputationProgressPrinter progress = new RecomputationProgressPrinter(err)) {
      ExportOperation.exportEvents(clients, user, writer, progress);
    }
    if (spec.commandLine().getOut().checkError()) {
      throw new Unusable(
          "the export is incomplete: writing to standard output failed; is the disk full?");
    }
    return writer.hasOmittedEvents ? ExitCode.PARTIALLY_REJECTED : ExitCode.OK;
  }

  private static final class JsonLinesWriter implements ExportOperation.ExportListener {
    private final PrintWriter out;
    private final PrintWriter err;
    private volatile boolean hasOmittedEvents;

    JsonLinesWriter(PrintWriter out, PrintWriter err) {
      this.out = out;
      this.err = err;
    }

    @Override
    public void onEvent(byte[] json) {
      // One write per line, so that lines from concurrent shards do not interleave.
      out.write(TerminalEscaper.escape(new String(json, UTF_8)) + "\n");
    }

    @Override
    public void onOmitted(RecordOrigin origin, Refusal rejection) {
      hasOmittedEvents = true;
      err.println(
          "Omitted "
              + origin.formatPosition()
              + ": with its time filled in, "
              + rejection.getMessage());
    }
  }
}
