package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.cli.terminal.TerminalEscaper;
import dev.fanfare.processor.repair.GenerationVerifier;
import dev.fanfare.processor.repair.NamespaceClients;
import dev.fanfare.processor.repair.VerifyOperation;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code fanfare verify}. */
@Command(
    name = "verify",
    description = {
      "Recompute from the log and compare with Redis. Exit status 1 if they differ.",
      "It changes no result and may run under traffic. Redis needs memory for both copies."
    },
    footer = {"  fanfare verify", "  fanfare verify || fanfare rebuild"})
public final class VerifyCommand implements Callable<Integer> {
  private static final int MAX_PRINTED_DIFFERENCES = 50;

  @Spec private CommandSpec spec;
  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() throws InterruptedException {
    try (NamespaceClients clients = serverOptions.openClients();
        RecomputationProgressPrinter progress =
            new RecomputationProgressPrinter(spec.commandLine().getErr())) {
      var result = VerifyOperation.verifyView(clients, progress);
      progress.clearLine();
      return printResult(result);
    }
  }

  private int printResult(GenerationVerifier.VerificationResult result) {
    PrintWriter out = spec.commandLine().getOut();
    List<GenerationVerifier.ValueDifference> differences = result.differences();
    for (GenerationVerifier.ValueDifference difference :
        differences.subList(0, Math.min(MAX_PRINTED_DIFFERENCES, differences.size()))) {
      out.println(
          TerminalEscaper.escape(
              "%s: Redis has %s; the log gives %s"
                  .formatted(
                      difference.description(), difference.stored(), difference.computed())));
    }
    if (!result.unstable().isEmpty()) {
      out.println(
          TerminalEscaper.escape(
              "%d values changed too often to be compared, such as %s; verify again when they stop changing."
                  .formatted(result.unstable().size(), result.unstable().get(0))));
    }
    if (differences.isEmpty()) {
      out.printf(Locale.ROOT, "No differences in %,d keys.%n", result.keyCount());
      return ExitCode.OK;
    }
    out.printf(
        Locale.ROOT,
        "Differences: %s%,d. `fanfare rebuild` fixes them.%n",
        result.complete() ? "" : "at least ",
        differences.size());
    return ExitCode.FAILED;
  }
}
