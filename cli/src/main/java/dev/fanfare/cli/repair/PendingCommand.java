package dev.fanfare.cli.repair;

import picocli.CommandLine.Command;

/** {@code fanfare pending}. */
@Command(
    name = "pending",
    description = "Show the events that wait for their post.",
    subcommands = ListPendingCommand.class,
    footer = "  fanfare pending list")
public final class PendingCommand {}
