package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.NamespaceTopics;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code fanfare namespace list}. */
@Command(
    name = "list",
    description = "Print the namespaces in Kafka, one per line.",
    footer = "  fanfare namespace list")
final class ListNamespacesCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() {
    try (EventLog log = serverOptions.openLog()) {
      new NamespaceTopics(log).listNamespaces().forEach(spec.commandLine().getOut()::println);
      return ExitCode.OK;
    }
  }
}
