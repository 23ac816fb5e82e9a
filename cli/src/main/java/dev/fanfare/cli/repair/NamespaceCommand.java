package dev.fanfare.cli.repair;

import picocli.CommandLine.Command;

/** {@code fanfare namespace}. */
@Command(
    name = "namespace",
    description = "List the namespaces, or copy or delete one.",
    subcommands = {
      ListNamespacesCommand.class,
      CopyNamespaceCommand.class,
      DeleteNamespaceCommand.class
    },
    footer = {"  fanfare namespace list", "  fanfare namespace delete --namespace test"})
public final class NamespaceCommand {}
