package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Setting;
import dev.fanfare.processor.repair.NamespaceClients;
import dev.fanfare.processor.repair.NamespaceCopyOperation;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code fanfare namespace copy}. */
@Command(
    name = "copy",
    description =
        "Copy the events, settings, secret, filters, erasures, draws and toolkit data to a new namespace.",
    footer = "  fanfare namespace copy wider --shards 32")
final class CopyNamespaceCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "NEW", description = "The namespace to create.")
  private String targetName = "";

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "The shard count of NEW. Default: that of the source.")
  private @Nullable String shardCount;

  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() throws InterruptedException {
    long recordCount;
    try (NamespaceClients clients = serverOptions.openClients();
        RecomputationProgressPrinter progress =
            new RecomputationProgressPrinter(spec.commandLine().getErr())) {
      recordCount =
          NamespaceCopyOperation.copyNamespace(
              clients,
              new Namespace(targetName),
              shardCount == null ? Map.of() : Map.of(Setting.SHARDS, shardCount),
              progress);
    }
    spec.commandLine()
        .getOut()
        .printf(
            Locale.ROOT,
            "Copied %,d records. Start the processors with --namespace %s.%n",
            recordCount,
            targetName);
    return ExitCode.OK;
  }
}
