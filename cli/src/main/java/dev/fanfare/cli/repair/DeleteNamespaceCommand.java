package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.log.NamespaceTopics;
import dev.fanfare.processor.repair.NamespaceClients;
import dev.fanfare.processor.repair.NamespaceDeletion;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fanfare namespace delete}. */
@Command(
    name = "delete",
    description =
        "Delete a namespace's topics and Redis keys, toolkit data included. Stop its processors first.",
    footer = "  fanfare namespace delete --namespace test --yes")
final class DeleteNamespaceCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--yes",
      description = "Delete it permanently. Without it, only print what it contains.")
  private boolean confirmed;

  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() throws InterruptedException {
    PrintWriter out = spec.commandLine().getOut();
    try (NamespaceClients clients = serverOptions.openClients()) {
      NamespaceTopics namespaceTopics = new NamespaceTopics(clients.log());
      NamespaceDeletion deletion = new NamespaceDeletion(clients);
      List<String> topics = namespaceTopics.listTopics();
      out.printf(
          Locale.ROOT,
          "The namespace %s has %,d records in %d topics, and %,d Redis keys.%n",
          clients.log().getNamespace(),
          namespaceTopics.countRecords(topics),
          topics.size(),
          deletion.countKeys());
      if (!confirmed) {
        throw new IllegalArgumentException(
            "nothing was deleted; add --yes to delete the namespace permanently");
      }
      deletion.deleteNamespace();
      out.println("Deleted.");
      return ExitCode.OK;
    }
  }
}
